"""Refuse two nodes whose names were surely meant to be one. The second would be a dead end."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from zermelo.graphs.draft import Draft
from zermelo.model.errors import ZermeloError, quoted
from zermelo.runtime.jit import Array

_APART = "\0"  # between the names, which are changed all at once
_INVISIBLE = re.compile(
    "[\x01-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
_FLOAT = re.compile(r"\.0+(?=\0)")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0+")
_PADDING = re.compile(r"(?<=\0)\s++|(?<!\s)\s++(?=\0)")
_COMMENT = re.compile(r" (?<!  ) *+(?:#|//)(?![\d#])[^\0]*[^\W\d]{2}[^\0]*")
_PADS = (" \0", "\0 ", "\t", "\n", "\r")
_TYPED = bytes((0, *range(32, 127)))
_WIDE = re.compile("[\uff01-\uff5e]")  # ASCII, as East Asian keyboards type it
_NARROW = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_ODD_SPACE = re.compile(r"[^\S\t\n\r ]")
# Dashes, and Cyrillic letters that look Latin; then quotes and Markdown's marks.
_LOOSE = str.maketrans(
    "\u2212\u2013\u2010\u0430\u0435\u043e\u0440\u0441\u0443\u0445",
    "---aeopcyx",
    "*`'\"\u2018\u2019\u201c\u201d",
)
_SPACE = re.compile(r"[ _](?<=[^\W\d].)(?=\d)| (?<=[ ,] )")  # as in leaf_1, or (1, 2)
_ZEROS = re.compile(r"0(?<![\d.]0)0*(?=\d)")  # as in leaf_01
_NUMERAL = re.compile(r"\0(\+\d+|[-+]?\d+(?:[.,]\d*(?:e[-+]?\d+)?|e[-+]?\d+))(?=\0)", re.ASCII)
_LISTED = re.compile(r"[;,| ]+")
_MOST_COMPARED = 100_000  # pairs of names, in looking for a typo


def refuse_lookalikes(draft: Draft) -> None:
    try:
        whole = _APART.join(draft.names)  # type: ignore[arg-type]
    except TypeError:  # networkx has any object for a node
        whole = _APART.join(map(str, draft.names))
    if whole.count(_APART) != len(draft.names) - 1:  # so a name is no text that anyone typed
        return
    whole = f"{_APART}{whole}{_APART}"
    _refuse_same_look(draft, whole)
    if _FLOAT.search(whole):
        _refuse_floats(draft, _split(whole))
    if draft.alternating and draft.dead_ends.any():  # anywhere else a dead end is refused
        _refuse_strays(draft, whole)


def _refuse_same_look(draft: Draft, whole: str) -> None:
    odd = whole.encode(errors="surrogatepass").translate(None, _TYPED).decode(errors="ignore")
    odd = "".join(set(odd))
    seen = _ODD_SPACE.sub(" ", whole) if _ODD_SPACE.search(odd) else whole
    seen = _INVISIBLE.sub("", seen) if _INVISIBLE.search(odd) else seen
    seen = unicodedata.normalize("NFC", seen.translate(_NARROW) if _WIDE.search(odd) else seen)
    if any(pad.strip(_APART) in seen and pad in seen for pad in _PADS):
        seen = _PADDING.sub("", seen)
    if seen != whole:
        names = _split(whole)
        for one, other in _pairs(_split(seen)):
            if names[one] != names[other] and not _are_boards(names[one], names[other]):
                how = "by a character that cannot be seen, or by its Unicode form"
                raise _fault(
                    draft, one, other, f"{how}: {names[other][:100]!a} against {names[one][:100]!a}"
                )


def _refuse_floats(draft: Draft, names: list[str]) -> None:
    """In a tree whose nodes are named by their paths, 2.0 is the first child of 2."""
    places = {name: node for node, name in enumerate(names)}
    floats = {node: m[1] for node, name in enumerate(names) if (m := _WHOLE_FLOAT.fullmatch(name))}
    if not (pairs := [(places[text], node) for node, text in floats.items() if text in places]):
        return
    sources, targets = draft.arcs[:2]
    to_floats = np.isin(targets, list(floats))
    arcs = set(zip(sources[to_floats].tolist(), targets[to_floats].tolist()))
    for pair in pairs:
        if pair not in arcs or to_floats.all():
            how = (
                'as a float does from an int (in pandas, use astype("Int64") on a column with gaps)'
            )
            raise _fault(draft, *pair, how)


def _refuse_strays(draft: Draft, whole: str) -> None:
    """A dead end that is nearly the name of another node."""
    dead, plain = draft.dead_ends, unicodedata.normalize("NFKC", whole)
    if "#" in plain or "/" in plain:
        plain = _COMMENT.sub("", plain)
    if plain != whole:
        for one, other in _pairs(_split(plain)):
            if dead[one] != dead[other]:
                raise _fault(draft, one, other, "by a comment, or by its Unicode form")
    entered = np.zeros(len(draft.names), bool)
    entered[draft.arcs.targets] = entered[draft.start] = True
    if (orphans := ~entered & ~dead).any():
        ends, lost = (
            {str(draft.names[node]): node for node in np.flatnonzero(mask).tolist()}
            for mask in (dead, orphans)
        )
        _refuse_respelt(draft, ends, lost)
        _refuse_lists(draft, ends, lost)
        _refuse_typos(draft, ends, orphans)


def _refuse_respelt(draft: Draft, ends: dict[str, int], orphans: dict[str, int]) -> None:
    """An orphan is a node that no arc leads to. So it may well be what a dead end was to be."""
    loose, (sources, targets) = dict(zip(_loosely(ends), ends.values())), draft.arcs[:2]
    for name, orphan in zip(_loosely(orphans), orphans.values()):
        if name in loose and loose[name] not in targets[sources == orphan]:
            if _are_boards(draft.names[loose[name]], draft.names[orphan]) or _is_notation(draft):
                return
            raise _fault(draft, loose[name], orphan, "in how it is written")


def _are_boards(one: object, other: object) -> bool:
    """On a board a space or a star may be a square, and its place counts."""
    one, other = (unicodedata.normalize("NFC", str(name)) for name in (one, other))
    return one != other and one.isprintable() and sorted(one) == sorted(other)


def _is_notation(draft: Draft) -> bool:
    """Whether such differences also part nodes that are both in use, as K and k do in chess."""
    used = np.intersect1d(*draft.arcs[:2]).tolist()
    return len(set(_loosely(str(draft.names[node]) for node in used))) < len(used)


def _refuse_lists(draft: Draft, ends: dict[str, int], orphans: dict[str, int]) -> None:
    if _LISTED.search("".join(ends)):
        for name, end in ends.items():
            if all(part in orphans for part in _LISTED.split(name)):
                problem = (
                    "looks like a list of several nodes. Write one arc for each move. If it is "
                    "one node, rename it."
                )
                raise draft.fault(draft.name_lines[end], end, problem)


def _refuse_typos(draft: Draft, ends: dict[str, int], orphans: Array) -> None:
    for node in np.flatnonzero(orphans & draft.ends)[: _MOST_COMPARED // len(ends)]:
        for close in difflib.get_close_matches(str(draft.names[node]), ends, 1, 0.75):
            how = "a little. One has a payoff but no arc to it, and the other is an end with none"
            raise _fault(draft, ends[close], node, how)


def _loosely(names: Iterable[str]) -> list[str]:
    whole = f"{_APART}{_APART.join(names)}{_APART}"
    if "\xc3" in whole:
        whole = _APART.join(map(_redecoded, whole.split(_APART)))
    whole = unicodedata.normalize("NFKC", whole).casefold().translate(_LOOSE)
    whole = _ZEROS.sub("", _SPACE.sub("", whole))
    if any(mark in whole for mark in "+.,e"):
        whole = _NUMERAL.sub(_as_number, whole)
    return _split(whole)


def _redecoded(name: str) -> str:
    """A file that is part UTF-8 and part Windows-1252 is read as the latter."""
    try:
        return name.encode("cp1252").decode()
    except UnicodeError:
        return name


def _as_number(numeral: re.Match[str]) -> str:
    """1,10 and 1,1 are more likely pairs than decimals."""
    if "," in (text := numeral[1].removesuffix(",0")):
        return numeral[0]
    return f"{_APART}{float(text)!r}".removesuffix(".0")


def _split(whole: str) -> list[str]:
    return whole.split(_APART)[1:-1]


def _pairs(keys: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each place whose key came before, with the first place that has it."""
    first: dict[str, int] = {}
    for place, key in enumerate(keys):
        if first.setdefault(key, place) != place:
            yield first[key], place


def _fault(draft: Draft, one: int, other: int, how: str) -> ZermeloError:
    line = draft.name_lines[one]
    where = f" on line {line}" if line else ""
    problem = (
        f"differs from {quoted(draft.names[one])}{where} only {how}. If they are one node, write "
        "them alike. If they are two, rename one."
    )
    return draft.fault(draft.name_lines[other], other, problem)
