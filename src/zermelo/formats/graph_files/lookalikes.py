"""Refuse two nodes whose names were surely meant to be one. The second would be a dead end."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from zermelo.graphs.draft import Draft
from zermelo.model.errors import ZermeloError, quoted

_APART = "\0"  # between the names, which are changed all at once
_INVISIBLE = re.compile(
    "[\x01-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
_FLOAT = re.compile(r"\.0+(?=\0)")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0+")
_PADDING = re.compile(r"(?<=\0)\s++|(?<!\s)\s++(?:(?:#|//)(?!\d)[^\0]*)?(?=\0)")  # or a comment
_MARKUP = "*`'\"\u2018\u2019\u201c\u201d "
_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d])[ _]0*(?=\d)|(?<![\d.])0+(?=\d)")  # as in leaf_01
_MOST_COMPARED = 100_000  # pairs of names, in looking for a slip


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
    if whole.isascii() and whole.replace(_APART, "").isprintable():
        return
    seen = unicodedata.normalize("NFC", _INVISIBLE.sub("", whole))
    seen = re.sub(r"[^\S\t\n\r ]", " ", seen)
    if seen != whole:
        names = _split(whole)
        for one, other in _pairs(_split(seen)):
            if names[one] != names[other]:
                how = "by a character that cannot be seen, or by its Unicode form"
                raise _fault(
                    draft, one, other, f"{how}: {names[other][:100]!a} against {names[one][:100]!a}"
                )


def _refuse_floats(draft: Draft, names: list[str]) -> None:
    """In a tree whose nodes are named by their paths, 2.0 is the first child of 2."""
    places = {name: node for node, name in enumerate(names)}
    floats = {node: m[1] for node, name in enumerate(names) if (m := _WHOLE_FLOAT.fullmatch(name))}
    if not (twins := [(places[text], node) for node, text in floats.items() if text in places]):
        return
    sources, targets = draft.arcs[:2]
    to_floats = np.isin(targets, list(floats))
    arcs = set(zip(sources[to_floats].tolist(), targets[to_floats].tolist()))
    for twin in twins:
        if twin not in arcs or to_floats.all():
            how = (
                'as a float does from an int (in pandas, use astype("Int64") on a column with gaps)'
            )
            raise _fault(draft, *twin, how)


def _refuse_strays(draft: Draft, whole: str) -> None:
    """A dead end that is nearly the name of a node which nothing leads to."""
    dead, (sources, targets) = draft.dead_ends, draft.arcs[:2]
    orphans = np.bincount(targets, minlength=len(draft.names)) == 0
    unpadded = _PADDING.sub("", whole)
    if unpadded != whole:
        for one, other in _pairs(_split(unpadded)):
            if dead[one] != dead[other]:
                raise _fault(draft, one, other, "by spaces, or by a comment")
    orphans[draft.start] = False
    if not (orphans := orphans & ~dead).any():
        return
    nodes, names = np.flatnonzero(orphans | dead).tolist(), _split(whole)
    for pair in _pairs([_loosely(names[node]) for node in nodes]):
        end, orphan = sorted((nodes[place] for place in pair), key=orphans.__getitem__)
        if dead[end] and orphans[orphan] and end not in targets[sources == orphan]:
            raise _fault(draft, end, orphan, "in how it is written")
    ends = {names[node]: node for node in np.flatnonzero(dead).tolist()}
    for node in np.flatnonzero(orphans & (draft.degrees == 0))[: _MOST_COMPARED // len(ends)]:
        for close in difflib.get_close_matches(names[node], ends, 1, 0.75):
            how = "a little. One has a payoff but no arc to it, and the other is an end with none"
            raise _fault(draft, ends[close], node, how)


def _loosely(name: str) -> str:
    return _BEFORE_NUMBER.sub("", unicodedata.normalize("NFKC", name).casefold().strip(_MARKUP))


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
