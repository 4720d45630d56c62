"""Does a field grow for ever, as a history or a count of moves does in a game with a cycle?

Random play finds a cycle in the other fields. That is then played round many times. A count is
watched meanwhile, since the rules may end the game at a number that is still far off.
"""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice, pairwise
from typing import Any, Self, cast

from zermelo.model import records
from zermelo.model.errors import ZermeloError
from zermelo.model.fields import fields_of, with_fields
from zermelo.model.frozen.forms import Frozen
from zermelo.model.rules import Rules
from zermelo.model.types import Position

_PLAYOUTS, _PLIES, _SECONDS = 8, 60, 0.05
_ROUNDS_PLIES, _NESTED_PLIES = 300, 40
_SMALL = 64


def endless_field(rules: Rules) -> str | None:
    """The message, if there is one. A game that gives its `limits` has none."""
    rules = rules.unobserved().with_patience(_SECONDS)
    choose, deadline = random.Random(0).choice, time.monotonic() + _SECONDS
    for _ in range(0 if rules.defines("limits") else _PLAYOUTS):
        line = [rules.start]
        with suppress(ZermeloError):  # other checks word a fault in the rules
            while (
                len(line) < _PLIES
                and time.monotonic() < deadline
                and (moves := _moves(rules, line[-1]))
            ):
                line.append(choose(moves))
            if names := _growing_in_a_cycle(rules, line):
                return (
                    f"{rules.name}: {' and '.join(names)} grow{'s' * (len(names) == 1)} for ever, "
                    "while the rest of the position goes round in a cycle. So there is no end of "
                    "positions. Keep only what the rules read: endless play is a draw anyway."
                )
    return None


def _moves(rules: Rules, p: Position) -> list[Position]:
    return [successor for _, successor in rules.expand(p).moves]


def _growing_in_a_cycle(rules: Rules, line: list[Position]) -> list[str]:
    rows = list(map(fields_of, line))
    names = [name for name in rows[-1] if _rises([_size(row.get(name)) for row in rows])]
    if not names:
        return []

    def rest(p: Position) -> list[Any]:
        return [part for name, part in fields_of(p).items() if name not in names]

    rests = list(map(rest, line))
    for end in reversed(range(len(line))):
        if (start := rests.index(rests[end])) < end:
            grown = [n for n in names if _size(rows[end].get(n)) > _size(rows[start].get(n))]
            is_nested = any(type(rows[end][name]) is type(line[end]) for name in grown)
            plies = _NESTED_PLIES if is_nested else _ROUNDS_PLIES
            route = list(islice(cycle(rests[start + 1 : end + 1]), plies))
            is_new = line[end] != line[start]
            return (
                grown
                if grown and is_new and _goes_round(rules, line[end], grown, route, rest)
                else []
            )
    return []


def _goes_round(
    rules: Rules, p: Position, names: list[str], route: list[Any], rest: Callable[[Position], Any]
) -> bool:
    """And whether those fields are still growing at the end."""
    reads: list[object] = []
    counts = [name for name in names if type(fields_of(p)[name]) is int]
    p = with_fields(p, counts, lambda number: _Count(number, reads))
    halfway: dict[str, Any] = {}
    for ply, wanted in enumerate(route):
        found = [q for q in _moves(rules, p) if rest(q) == wanted]
        if reads or not found:
            return False
        p = found[0]
        halfway = fields_of(p) if ply == len(route) // 2 else halfway
    last = fields_of(p)
    is_watched = all(type(last.get(name)) is _Count for name in counts)
    return is_watched and all(_size(last.get(name)) > _size(halfway.get(name)) for name in names)


class _Count(int):
    """An int that notes any use by which the rules could tell a far greater one from it."""

    reads: list[object]

    def __new__(cls, number: int, reads: list[object]) -> Self:
        count = super().__new__(cls, number)
        count.reads = reads
        return count

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __add__(self, other: Any) -> Any:
        if type(other) is not int or not 0 <= other <= _SMALL:
            self.reads.append(other)
        return _Count(int(self) + other, self.reads) if type(other) is int else int(self) + other

    __radd__ = __add__
    __hash__ = int.__hash__


def _watch(name: str, is_harmless: Callable[[int, Any], bool]) -> None:
    def method(self: _Count, other: Any) -> Any:
        if not is_harmless(int(self), other):
            self.reads.append(other)
        return getattr(int, name)(self, other)

    setattr(_Count, name, method)


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _watch(f"__{_name}__", lambda own, other: isinstance(other, int) and int(other) <= own)
for _name in ("mod", "and"):  # as for whose turn it is
    _watch(f"__{_name}__", lambda own, other: isinstance(other, int) and 0 < int(other) <= _SMALL)
_ARITHMETIC = "sub mul floordiv truediv divmod pow lshift rshift or xor"
for _name in _ARITHMETIC.split():
    _watch(f"__{_name}__", lambda own, other: False)
    _watch(f"__r{_name}__", lambda own, other: False)


def _rises(sizes: list[int]) -> bool:
    return sizes[-1] > sizes[0] and all(a <= b for a, b in pairwise(sizes))


def _size(field: Any) -> int:
    """A count itself, or how much a container or a chain of objects holds."""
    if isinstance(field, int):
        return field
    if isinstance(field, Frozen):
        return 1 + len(field[1]) + sum(1 + _size(x) for x in field[2] if type(x) is type(field))
    inner, cls = records.fields(field), cast(type, type(field))
    if inner is not None and records.field_names(cls):
        return sum(1 + _size(part) for part in inner if type(part) is type(field)) + 1
    return len(field) if isinstance(field, tuple | str | frozenset) else 0
