"""Do the rules change a position that they were given?"""

import copy
import enum
import numbers
from contextlib import suppress
from typing import Any

from zermelo.checks.subject import Subject
from zermelo.model import records
from zermelo.model.blame import move_text
from zermelo.model.state import ATOMS
from zermelo.model.types import Position

_ADVICE = "Change a copy, and leave the position as it was."


def changes_argument(subject: Subject, p: Position) -> str | None:
    """This must be the first check to call the rules at `p`, or the change is already made."""
    if not is_mutable(p):
        return None
    for method in ("turn", "payoff"):
        if message := _changed_by(subject, method, p):
            return message
    if subject.rules.call("payoff", p) is None:
        if message := _changed_by(subject, "moves", p) or _takes_back(subject, p):
            return message
        after = [successor for _, successor in subject.expand_afresh(p).moves]
    else:
        after = []
    # Other checks are about to hand the successors to canonical.
    changes = (_changed_by(subject, "canonical", q) for q in [p, *after] if subject.rules.symmetric)
    return next(filter(None, changes), None)


def is_mutable(value: Any) -> bool:
    if type(value) in ATOMS:
        return False
    parts = value if isinstance(value, frozenset) else records.fields(value)
    if parts is None:
        return not isinstance(value, enum.Enum | numbers.Number)
    return not ATOMS.issuperset(map(type, parts)) and any(map(is_mutable, parts))


def is_unique(value: Any) -> bool:
    """Whether it is an object that is equal only to itself."""
    cls: Any = type(value)
    return cls.__eq__ is object.__eq__ and is_mutable(value)


class _Snapshot:
    """A position as its own == and hash see it. So it is free to cache things in itself."""

    def __init__(self, subject: Subject, p: Position) -> None:
        subject.budget.spend(8)
        self._position, self._hash, self._copy = p, hash(p), p
        if not is_unique(p):
            with suppress(Exception):  # not everything can be copied
                clone = copy.deepcopy(p)
                self._copy = clone if clone == p else p

    def is_stale(self) -> bool:
        return hash(self._position) != self._hash or bool(self._position != self._copy)


def _changed_by(subject: Subject, method: str, p: Position) -> str | None:
    place, snapshot = subject.at(method, p), _Snapshot(subject, p)
    if method == "moves":
        subject.rules.moves(p)
    else:
        subject.rules.call(method, p)
    if snapshot.is_stale():
        return f"{place} changes its argument, to {subject.describe(p)}. {_ADVICE}"
    return None


def _takes_back(subject: Subject, p: Position) -> str | None:
    """Making a move, yielding the board and unmaking the move leaves no trace in the argument."""
    place, fields, given = subject.at("moves", p), _fields(p), []
    for move, successor, *_ in subject.rules.stream("moves", p):
        if successor is p and _fields(p) != fields:
            return f"{place} changes its argument, and gives it as the next position. {_ADVICE}"
        given.append((move, _Snapshot(subject, successor)))
    for move, snapshot in given:
        if snapshot.is_stale():
            return (
                f"{place} changes the position of the move {move_text(move)} after giving it. "
                "Give each move a copy of its own."
            )
    return None


def _fields(p: Position) -> str:
    """What a unique object holds, since its == does not tell."""
    if not is_unique(p):
        return ""
    return repr({k: v for k, v in getattr(p, "__dict__", {}).items() if not k.startswith("_")})
