"""Strings. A board of letters is a sequence like any other."""

import ast
import operator
from typing import Any

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases
from zermelo.compiler.core.values import NONE, Const, Opaque, Stream, Tuple, Value, children, parts
from zermelo.compiler.idioms.tools import give_up, with_keywords
from zermelo.compiler.operations import iteration, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.operators import TEXT
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.compiler.syntax.walk import evaluate, shortcut

_BY_LETTER = {"lower", "swapcase", "translate", "upper"}


@primitive((str, "any method"))
def any_method(c: Context, text: Value, name: Const, *arguments: Value, **named: Value) -> Value:
    method = with_keywords(getattr(str, name.obj), *named)
    if found := fold(c, method, [text, *arguments, *named.values()]):
        return found
    if name.obj in _BY_LETTER and not named:
        return c.call(Const(_by_letter), [text, Const(getattr(str, name.obj)), *arguments])
    reason = f"str.{name.obj}() is not compiled for text that is made at run time"
    if any(isinstance(part, Stream) for value in arguments for part in parts(value)):
        raise c.bail_out(reason, "Loop over its letters")
    return Opaque(reason, "Loop over its letters", c.place(), is_text=True)


def _by_letter(text: str, method: Any, *arguments: Any) -> Any:
    if any(letter > "\x7f" for letter in text):  # the case of some depends on their neighbours
        give_up("it changes letters that are not ASCII", "Look each one up in a dict")
    return "".join(method(letter, *arguments) for letter in text)


@primitive((str, "join"))
def join(c: Context, separator: Value, items: Value) -> Value:
    def plain(found: Value) -> Value:
        if any(isinstance(part, Opaque) for part in parts(found)):
            return TEXT
        return c.call(Const(_join), [separator, found])

    return cases(c, [iteration.collect(c, items)], plain)


def _join(separator: str, items: Any) -> Any:
    pieces = enumerate(map(_text, items))
    return spelt(letter for i, item in pieces for letter in (separator + item if i else item))


def _text(item: Any) -> str:
    assert isinstance(item, str)
    return item


@emits
def spelt(c: Context, letters: Value) -> Value:
    return cases(c, [iteration.collect(c, letters)], lambda found: sequences.make(c, found, str))


@rewrite((str, operator.mul))
def repeated(text: str, times: int) -> Any:
    return spelt(tuple(text) * times)


def _is_at(text: str, part: str, place: int) -> bool:
    assert isinstance(part, str)
    fits = 0 <= place <= len(text) - len(part)
    return fits and all(text[place + i] == letter for i, letter in enumerate(part))


def _from_start(text: str, place: int) -> int:
    place = operator.index(place)
    return place if place >= 0 else max(place + len(text), 0)


@rewrite((str, "startswith"))
def startswith(text: str, parts: Any, start: int = 0, /) -> bool:
    parts = parts if type(parts) is tuple else (parts,)
    return any(_is_at(text, part, _from_start(text, start)) for part in parts)


@rewrite((str, "endswith"))
def endswith(text: str, parts: Any, /) -> bool:
    parts = parts if type(parts) is tuple else (parts,)
    return any(_is_at(text, part, len(text) - len(part)) for part in parts)


@rewrite((str, "find"))
def find(text: str, part: str, start: int = 0, /) -> int:
    for place in range(_from_start(text, start), len(text) + 1):
        if _is_at(text, part, place):
            return place
    return -1


@rewrite((str, "rfind"))
def rfind(text: str, part: str, /) -> int:
    for place in range(len(text), -1, -1):
        if _is_at(text, part, place):
            return place
    return -1


@primitive((str, "index"))
def index(c: Context, *arguments: Value) -> Value:
    return fold(c, str.index, arguments) or c.call(Const(_index), arguments)


def _index(text: str, part: str, start: int = 0, /) -> int:
    if (place := find(text, part, start)) < 0:
        raise ValueError
    return place


@primitive((str, "split"))
@by_cases
def split(c: Context, text: Value, separator: Value = NONE) -> Value:
    """Where it is known which letters are separators, the words stay in registers."""
    if found := fold(c, str.split, [text, separator]):
        return c.call(Const(list), [found])
    letters = sequences.contents(c, text)
    gaps = [fold(c, _is_gap, [letter, separator]) for letter in children(letters)]
    is_short = (
        isinstance(separator, Const) and len(separator.obj or " ") == 1 and separator.obj != ""
    )
    if not (
        is_short and isinstance(letters, Tuple) and all(isinstance(gap, Const) for gap in gaps)
    ):
        return c.call(Const(_split), [text, separator])
    ends = [place for place, gap in enumerate(gaps) if gap == Const(True)]
    spans = zip([-1, *ends], [*ends, len(gaps)])
    words = [letters.items[start + 1 : stop] for start, stop in spans]
    kept = [sequences.make(c, word, str) for word in words if word or separator != NONE]
    return sequences.make(c, kept, list)


def _is_gap(letter: str, separator: str | None) -> bool:
    return letter.isspace() if separator is None else letter == separator


def _split(text: str, separator: str | None) -> list[str]:
    assert separator != ""
    words, start, place = [], 0, 0
    while place <= len(text):
        is_last = place == len(text)
        if is_last or (
            text[place].isspace() if separator is None else _is_at(text, separator, place)
        ):
            if separator is not None or place > start:
                words.append(text[start:place])
            start = place = place + (1 if separator is None else len(separator))
        else:
            place += 1
    return words


@rewrite((str, operator.contains))
def contains(text: str, part: str) -> bool:
    return find(text, part) >= 0


@rewrite((str, "count"))
def count(text: str, part: str) -> int:
    if len(part + "") == 1:
        return tuple(text).count(part)
    total = start = 0
    while (place := find(text, part, start)) >= 0:
        total, start = total + 1, place + max(len(part), 1)
    return total


@rewrite((str, "replace"))
def replace(text: str, old: str, new: str, most: int = -1, /) -> Any:
    most = operator.index(most)
    if len(old + "") == len(new + "") == 1 and most < 0:
        return spelt(new[0] if letter == old else letter for letter in text)
    if not old:
        give_up("str.replace() is given an empty string to replace", "Use join()")
    letters: list[str] = []
    start = 0
    while most and (place := find(text, old, start)) >= 0:
        letters.extend(text[start:place] + new)
        start, most = place + len(old), most - 1
    return spelt(letters) + text[start:]


@shortcut(ast.Call)
def _count_of_ones(c: Context, node: ast.Call) -> Value | None:
    """`bin(x).count("1")`"""
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("bin") as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ) if not isinstance(number, ast.Starred) and evaluate(c, name) == Const(bin):
            whole = c.call(Const(operator.index), [evaluate(c, number)])
            return c.call(Const(int.bit_count), [whole])
    return None
