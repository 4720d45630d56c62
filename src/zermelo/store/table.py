"""A solved game: its tiers, and each position's value and distance."""

import bisect
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from zermelo.keys.codec import Codec
from zermelo.model.rules import Rules
from zermelo.model.types import Arc, Position
from zermelo.runtime.work import pieces
from zermelo.store.folding import not_foldable, unfolded_one
from zermelo.store.search_tree import ABSENT
from zermelo.store.tier import Columns, MoverCounts, Tier
from zermelo.store.values.base import Entry, Values


@dataclass
class Table:
    codec: Codec
    values: Values
    tiers: list[Tier]
    # In a graph whose players alternate, each node is stored twice. People are shown the first
    # half, where the first player is to move, and this is its size.
    listed: int | None = None
    payoffs_are_wins: bool = False  # with chance: ends pay 1 and -1, and nothing else but 0
    rules: Rules | None = None  # which give the moves of the positions that are folded
    has_rewards: bool = False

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
        return self.values.is_exact

    @property
    def has_chance(self) -> bool:
        return self.values.has_chance

    @property
    def has_distances(self) -> bool:
        """That mean something to a user. Otherwise that column serves only against cycles."""
        return not (self.has_chance or self.has_rewards)

    @property
    def is_scored(self) -> bool:
        """Whether it matters by how much a game without chance is won."""
        return self.has_rewards or self.values.ascending not in ([0], [-1, 0, 1])

    def widest_gap(self) -> float:
        gaps = (
            float((tier.columns["upper"][at] - tier.columns["lower"][at]).max())
            for tier in self.tiers
            for at in pieces(len(tier.columns["upper"]), 1 << 20)
        )
        return 0.0 if self.is_exact else max(gaps)

    def locate(self, arc: Arc) -> tuple[Tier, int]:
        """The tier that the arc leads to, and the row there, or ABSENT."""
        key = self.codec.key(arc.representative)
        holder = self.tiers[self.tier_number(arc.tier)]
        return holder, ABSENT if key is None else holder.index.row(key)

    @property
    def is_folded(self) -> bool:
        return any(tier.stored is not None for tier in self.tiers)

    def entry(self, arc: Arc, may_be_folded: bool = True) -> Entry | None:
        """The entry of the position that the arc stands for, or None if it is not here."""
        holder, row = self.locate(arc)
        if row == ABSENT:
            return None
        columns: Any = holder.columns
        if holder.stored is not None and (row := holder.stored.row(row)) == ABSENT:
            if not may_be_folded:
                return None
            columns, row = self._unfolded(arc.representative), 0
        first, second = self.values.columns
        return self.values.entry(columns[first][row], columns[second][row], arc.sign)

    def _unfolded(self, p: Position) -> Columns:
        assert self.rules
        with self.rules.lock:
            arcs = self.rules.arcs(p, expansion := self.rules.expand(p))
        entries = [entry for arc in arcs if (entry := self.entry(arc, may_be_folded=False))]
        if len(entries) < len(arcs) or any(expansion.rewards):
            raise not_foldable()
        pairs = [(float(entry.lower), -float(entry.upper)) for entry in entries]
        return unfolded_one(expansion.turn, pairs)
