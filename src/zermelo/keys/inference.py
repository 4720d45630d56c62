"""Grow a shape until it holds the values that a game turns out to have."""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from types import WrapperDescriptorType
from typing import Any

import numpy as np

from zermelo.keys import shapes
from zermelo.keys.shapes import NOTHING, Either, Number, Record, Row, Shape, Symbols
from zermelo.model import records
from zermelo.model.text import with_article

_MOST_WORDS = 24  # with more distinct strings than this in one field, they are rows of letters
_MAY_BE_EQUAL = tuple, str, (int, np.integer, np.bool_)  # two classes of one may have equal values


class UnpackableError(Exception):
    """Positions of this kind cannot be packed into keys. The message says why."""


def shape_of(value: Any) -> Shape:
    cls: type = type(value)
    if shapes.is_integer(cls):
        return _numbers(cls, int(value), int(value))
    if isinstance(value, enum.Enum) and _has_own_equality(cls):
        raise UnpackableError(f"the enum {cls.__name__} has an __eq__ of its own. Take it out")
    if isinstance(value, enum.Enum) and not isinstance(value, enum.Flag) and len(type(value)) < 17:
        return Symbols(tuple(type(value)))
    if shapes.is_symbol(value):
        return Symbols((value,))
    if records.is_plain(cls):
        if extra := records.other_attributes(value):
            problem = f"holds {min(extra)}, which is not a field. Make it a property"
            raise UnpackableError(f"{with_article(cls.__name__)} {problem}")
        return Record(cls, tuple(map(shape_of, shapes.parts(value))))
    raise UnpackableError(
        f"a position holds {with_article(cls.__name__)}. Positions compile when they are ints, "
        "bools, strings, enums or None, or tuples, named tuples or frozen dataclasses of those"
    )


def join(a: Shape, b: Shape) -> Shape:
    """A shape that holds both."""
    if a == b:
        return a
    options = list(_options(a))
    for new in _options(b):
        for place, old in enumerate(options):
            if (both := _join_alike(old, new)) is not None:
                options[place] = both
                break
        else:
            options.append(new)
    options = _spell_out_words(options)
    _refuse_mixed_classes(options)
    return options[0] if len(options) == 1 else Either(tuple(options))


def level_cells(shape: Shape) -> Shape:
    """Give the small cells of a board one shape: what one has held, any may come to hold."""
    if isinstance(shape, Record):
        fields = tuple(map(level_cells, shape.fields))
        # A bool beside an int is no cell of the same board, and must not come back as an int.
        is_board = len({number.cls for number in numbers_in(shape)}) < 2
        if shape.cls in (tuple, str) and len(fields) > 2 and is_board:
            try:
                cell = reduce(join, fields)
            except UnpackableError:
                return Record(shape.cls, fields)
            if cell.bits <= max(field.bits for field in fields) + 1 and _is_small(cell):
                # A guess at a field's class could clash with the one that it turns out to have.
                fields = tuple(cell if _kinds(f) == _kinds(cell) else f for f in fields)
        return Record(shape.cls, fields)
    return shape


def numbers_in(shape: Shape) -> Iterator[Number]:
    if isinstance(shape, Number):
        yield shape
    for inner in _inside(shape):
        yield from numbers_in(inner)


def with_slack(old: Shape, new: Shape) -> Shape:
    """`new`, with room to spare where it has outgrown `old`, since it is likely to go on."""
    if isinstance(old, Number) and isinstance(new, Number) and new.cls is int:
        spare = new.bits // 2
        low = new.low << spare if new.low < old.low else new.low
        high = ((new.high + 1) << spare) - 1 if new.high > old.high else new.high
        return replace(new, low=low, high=high)
    if isinstance(old, Record) and isinstance(new, Record) and len(old.fields) == len(new.fields):
        return Record(new.cls, tuple(map(with_slack, old.fields, new.fields)))
    if isinstance(old, Row) and isinstance(new, Row):
        longest = new.longest + (new.longest // 4 if new.longest > old.longest else 0)
        return Row(new.cls, with_slack(old.item, new.item), longest)
    if isinstance(old, Either) and isinstance(new, Either) and len(old.options) == len(new.options):
        return Either(tuple(map(with_slack, old.options, new.options)))
    return new


def _has_own_equality(cls: type) -> bool:
    is_built_in = isinstance(cls.__eq__, WrapperDescriptorType)
    return not is_built_in and not records.generated_for(cls, "__eq__")


def _numbers(cls: type, low: int, high: int) -> Number:
    """The range rounded out to whole bits, from 0 unless it is negative."""
    if cls in (bool, np.bool_):
        return Number(cls, 0, 1)
    low = -(1 << (~low).bit_length()) if low < 0 else 0
    high = low + (1 << (max(high, 0) - low).bit_length()) - 1
    return Number(cls, low, high if cls is int else min(high, int(np.iinfo(cls).max)))


def _options(shape: Shape) -> tuple[Shape, ...]:
    return shape.options if isinstance(shape, Either) else (shape,)


def _join_alike(a: Shape, b: Shape) -> Shape | None:
    if isinstance(a, Number) and isinstance(b, Number):
        cls = a.cls if a.cls is b.cls else int
        if not (shapes.stands_for(cls, a.cls) and shapes.stands_for(cls, b.cls)):
            raise UnpackableError(
                f"one field of a position is sometimes {with_article(a.cls.__name__)} and "
                f"sometimes {with_article(b.cls.__name__)}, whose arithmetic differs. "
                "Put int(...) round it"
            )
        mixed = a.mixed or b.mixed or a.cls is not b.cls
        return Number(cls, min(a.low, b.low), max(a.high, b.high), mixed)
    if isinstance(a, Symbols) and isinstance(b, Symbols):
        return Symbols(a.values + tuple(value for value in b.values if a.encode(value) is None))
    if not (isinstance(a, Record | Row) and isinstance(b, Record | Row) and a.cls is b.cls):
        return None
    if isinstance(a, Record) and isinstance(b, Record) and len(a.fields) == len(b.fields):
        return Record(a.cls, tuple(map(join, a.fields, b.fields)))
    items = [item for s in (a, b) for item in _inside(s)]
    longest = max(len(s.fields) if isinstance(s, Record) else s.longest for s in (a, b))
    return Row(a.cls, reduce(join, [NOTHING, *items]), longest)


def _spell_out_words(options: list[Shape]) -> list[Shape]:
    """Strings are symbols while they are few. Once they are many, they are all spelt out."""
    symbols = next((o for o in options if isinstance(o, Symbols)), Symbols(()))
    words = [value for value in symbols.values if type(value) is str]
    spelt: list[Shape] = [o for o in options if isinstance(o, Record | Row) and o.cls is str]
    if not words or not (spelt or sum(len(word) > 1 for word in words) > _MOST_WORDS):
        return options
    kept = [o for o in options if o is not symbols and o not in spelt]
    if others := tuple(value for value in symbols.values if type(value) is not str):
        kept.append(Symbols(others))
    spelt += [Record(str, tuple(Symbols((letter,)) for letter in word)) for word in words]
    return [*kept, reduce(join, spelt)]


def _refuse_mixed_classes(options: list[Shape]) -> None:
    """Two values that are equal are one position, so they must not have two keys."""
    for base in _MAY_BE_EQUAL:
        names = sorted(cls.__name__ for cls in _classes(options) if issubclass(cls, base))
        if len(names) > 1:
            raise UnpackableError(
                f"one field of a position is sometimes {with_article(names[0])} and sometimes "
                f"{with_article(names[1])}. Use one of them throughout"
            )


def _classes(options: Sequence[Shape]) -> set[type]:
    classes = {o.cls for o in options if isinstance(o, Number | Record | Row)}
    return classes | {type(v) for o in options if isinstance(o, Symbols) for v in o.values}


def _kinds(shape: Shape) -> set[tuple[Any, ...]]:
    """Each class in it that rules out others, after the path to where it is held."""
    options = _options(shape)
    kinds: set[tuple[Any, ...]] = {(c,) for c in _classes(options) if issubclass(c, _MAY_BE_EQUAL)}
    for option in options:
        for place, inner in enumerate(_inside(option)):
            kinds |= {(type(option), place, *kind) for kind in _kinds(inner)}
    return kinds


def _inside(shape: Shape) -> tuple[Shape, ...]:
    match shape:
        case Record():
            return shape.fields
        case Row():
            return (shape.item,)
        case Either():
            return shape.options
    return ()


def _is_small(shape: Shape) -> bool:
    if isinstance(shape, Record):
        return all(map(_is_small, shape.fields))
    return shape.bits <= 4
