"""One tier of a table: an index of its keys, and columns with a row for each key."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import Column, Index

Columns = dict[str, Array]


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


@dataclass
class Tier:
    """The positions whose `tier` is from `low` up to the next Tier's: small tiers are merged."""

    low: int
    index: Index
    # The tiers that its moves may reach. An enumerator gives the game's own numbers for them, and
    # the driver then changes those to places in the table.
    leads_to: set[int] = field(default_factory=set)
    columns: dict[str, Column] = field(default_factory=dict)  # as the table's Values name them
    counts: MoverCounts = field(default=MoverCounts(0, 0, 0))
    longest: int = 0
    # If some positions are folded: the rows that the columns do have. `Lookup.read` fills the gaps.
    stored: Bitmap | None = None

    @property
    def codes(self) -> Column:
        return self.columns["codes"]

    @property
    def distances(self) -> Column:
        return self.columns["distances"]
