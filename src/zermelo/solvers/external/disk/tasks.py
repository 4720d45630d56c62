"""The tasks, and the pieces that they write. A task's pieces depend only on what names them.

keys     the positions of a tier, or of a range of its keys, and what they lead to
runs     the positions that those have moves to, by tier; kept until those tiers are found
values   the columns of a tier, or of a range of its rows
plan     how a tier was cut into ranges
table    which pieces of keys make up each tier, and every payoff
layout   what the keys mean
state    the last checkpoint within a large tier; kept until that tier's task is done
part     keys or arcs that such a task has put by
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from zermelo.runtime.work import pieces

SHORTEST_PART, _LONGEST_PART, _FEWEST_PARTS = 1 << 19, 1 << 24, 8  # of a tier's rows


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


DOUBT = f"plan-{digest('doubt')}"  # a piece that says only that a worker's rules may have differed


class Find(NamedTuple):
    """Find the positions of the tiers from `low` to `high`, with keys from `start` up to `stop`."""

    low: int
    high: int
    start: int | None = None
    stop: int | None = None
    sources: tuple[str, ...] = ()  # the runs that lead here

    @property
    def name(self) -> str:
        return f"keys-{digest(*self[:4])}"

    @property
    def runs(self) -> str:
        return f"runs-{digest(*self[:4])}"

    @property
    def is_whole(self) -> bool:
        return self.start is self.stop is None

    @property
    def is_one_tier(self) -> bool:
        return self.is_whole and self.low == self.high


ROOTS = Find(1, 0)  # an empty range of tiers, which leads to the positions to solve from


class Solve(NamedTuple):
    """Solve some rows of a tier."""

    number: int
    low: int
    start: int
    stop: int

    @property
    def name(self) -> str:
        return f"values-{digest(*self[1:])}"


def solving(number: int, low: int, size: int, has_cycles: bool) -> list[Solve]:
    length = min(max(-(-size // _FEWEST_PARTS), SHORTEST_PART), _LONGEST_PART)
    return [
        Solve(number, low, at.start, at.stop) for at in pieces(size, size if has_cycles else length)
    ]


class Call(NamedTuple):
    """Some of the jobs that a workspace has cut a task into."""

    task: Find | Solve
    function: Callable[[Any, Any], Any]
    jobs: Sequence[Any]
