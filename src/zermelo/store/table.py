"""A solved game: its tiers, and each position's value and distance."""

import bisect
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from zermelo.keys.codec import Codec
from zermelo.model.types import Arc, Payoff
from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.store.index import Index
from zermelo.store.search_tree import ABSENT
from zermelo.store.values import Values


class MoverCounts(NamedTuple):
    """Positions by the sign of their value for the player whose turn it is."""

    won: int
    drawn: int
    lost: int

    @classmethod
    def of(cls, codes: Array, turns: Array) -> "MoverCounts":
        """Only the lowest bit of a turn counts."""
        decided = won = 0
        for at in pieces(len(codes), 1 << 20):
            decided += int(np.count_nonzero(codes[at]))
            won += int(np.count_nonzero((codes[at] != 0) & ((codes[at] < 0) == turns[at] & 1)))
        return cls(won, len(codes) - decided, decided - won)


class Column(Protocol):
    """An item for each row: an array, or the same in a file. A slice of it is an array."""

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, at: Any, /) -> Any: ...


@dataclass
class Tier:
    """The positions whose `tier` is from `low` up to the next Tier's: small tiers are merged."""

    low: int
    index: Index
    leads_to: set[int] = field(default_factory=set)  # the Tiers that its moves reach, by number
    # "codes" and "distances" (0 where the value is 0; with chance, ranks), or "lower" and "upper".
    columns: dict[str, Column] = field(default_factory=dict)
    counts: MoverCounts = field(default=MoverCounts(0, 0, 0))
    longest: int = 0

    @property
    def codes(self) -> Column:
        return self.columns["codes"]

    @property
    def distances(self) -> Column:
        return self.columns["distances"]


class Entry(NamedTuple):
    """What is stored of one position. The bounds are equal unless they were found in floats."""

    lower: Payoff
    upper: Payoff
    distance: int


@dataclass
class Table:
    codec: Codec
    values: Values
    tiers: list[Tier]
    # In a graph whose players alternate, each node is stored twice. People are shown the first
    # half, where the first player is to move, and this is its size.
    listed: int | None = None
    has_chance: bool = False
    payoffs_are_wins: bool = False  # with chance: ends pay 1 and -1, and nothing else but 0

    def __len__(self) -> int:
        return sum(map(self.listed_in, self.tiers))

    def listed_in(self, tier: Tier) -> int:
        return len(tier.index) if self.listed is None else self.listed

    @cached_property
    def lows(self) -> list[int]:
        return [tier.low for tier in self.tiers]

    @property
    def counts(self) -> MoverCounts:
        if self.listed is not None:
            signs = np.sign(self.tiers[0].codes[: self.listed])
            return MoverCounts(*(int(np.count_nonzero(signs == sign)) for sign in (1, 0, -1)))
        return MoverCounts(*map(sum, zip(*(tier.counts for tier in self.tiers))))

    @property
    def longest(self) -> int:
        if self.listed is not None:
            return int(self.tiers[0].distances[: self.listed].max())
        return max(tier.longest for tier in self.tiers)

    def tier_number(self, tier: int) -> int:
        return max(bisect.bisect_right(self.lows, tier) - 1, 0)

    @property
    def is_exact(self) -> bool:
        return "codes" in self.tiers[0].columns

    def widest_gap(self) -> float:
        gaps = (
            float((tier.columns["upper"][at] - tier.columns["lower"][at]).max())
            for tier in self.tiers
            for at in pieces(len(tier.index), 1 << 20)
        )
        return 0.0 if self.is_exact else max(gaps)

    def locate(self, arc: Arc) -> tuple[Tier, int]:
        """The tier that the arc leads to, and the row there, or ABSENT."""
        key = self.codec.key(arc.representative)
        holder = self.tiers[self.tier_number(arc.tier)]
        return holder, ABSENT if key is None else holder.index.row(key)

    def entry(self, arc: Arc) -> Entry | None:
        """The entry of the position that the arc stands for, or None if it is not here."""
        holder, row = self.locate(arc)
        if row == ABSENT:
            return None
        if self.is_exact:
            value = self.values.value(arc.sign * int(holder.codes[row]))
            return Entry(value, value, int(holder.distances[row]))
        names = ("lower", "upper")[:: arc.sign]
        lower, upper = (arc.sign * float(holder.columns[name][row]) + 0.0 for name in names)
        return Entry(lower, upper, 0)
