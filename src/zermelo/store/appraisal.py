"""What the moves of a batch of solved positions are worth, and which are best.

`Solution.moves` puts one position's moves in the same order.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import Boxes
from zermelo.keys.codec import NoKeyError
from zermelo.model.errors import rules_changed
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, Arc
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.batch import Batch
from zermelo.steppers.for_codec import stepper_for
from zermelo.steppers.interpreted import InterpretedStepper
from zermelo.steppers.labels import Labels
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup, gathered
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table
from zermelo.store.tier import Columns, Tier


class Appraisal:
    """A batch, and arrays with an item for each arc, from the side of the player who moves.

    lower, upper  bounds on the value; in an exact table, both are its code
    distances     in an exact table; with chance, they are ranks
    keeps         whether no other move is proved better
    best          whether it guarantees the most, and then wins soonest or loses latest

    No outcome of chance keeps the value, or is best.
    """

    def __init__(
        self, table: Table, batch: Batch, founds: list[Found], boxes: Boxes, consequence: str = ""
    ) -> None:
        """`consequence` is for the message, if the rules have changed."""
        self.batch, self._table, self._founds = batch, table, founds
        if any((found.rows == ABSENT).any() for found in founds):
            raise rules_changed(consequence)
        worth = table.values.across(batch, gathered(founds, len(batch.keys), table), boxes)
        lower, upper = map(worth.__getitem__, table.values.bounds)
        self.lower, self.upper = lower, upper
        self.distances = worth.get("distances", np.zeros(len(lower), np.int64))
        keeps, best = np.zeros((2, len(lower)), np.uint8)
        _judge.exactly(batch.turn, batch.first, lower, upper, self.distances, keeps, best)
        self.keeps, self.best = keeps.view(bool), best.view(bool)

    @cached_property
    def numbers(self) -> Array:
        """Of the representative that each arc leads to, counting through all the tiers."""
        numbers, offsets = np.empty(len(self.lower), np.int64), _offsets(self._table)
        for found in self._founds:
            numbers[found.places] = found.rows.astype(np.int64) + offsets[found.tier.low]
        return numbers

    @cached_property
    def choices(self) -> tuple[Array, Array]:
        """The positions where a player moves, and the place there of the first best move."""
        first, good = self.batch.first, np.flatnonzero(self.best)
        rows = np.flatnonzero((np.diff(first) > 0) & (self.batch.turn != CHANCE))
        return rows, good[good.searchsorted(first[rows])] - first[rows]

    @cached_property
    def values(self) -> Array:
        """In floats, from the side of the player who moves."""
        return self._table.values.floats(self.lower, self.upper)

    def greatest(self, of_arcs: Array) -> Array:
        """For each arc, the greatest item among the arcs of its position."""
        degrees = np.diff(self.batch.first)
        if not len(of_arcs):
            return of_arcs
        most: Array = np.maximum.reduceat(of_arcs, self.batch.first[:-1][degrees > 0])
        return most.repeat(degrees[degrees > 0])


class Appraiser:
    """Makes the moves of solved positions again, and looks up where they lead."""

    def __init__(
        self, table: Table, rules: Rules, work: Work, consequence: str = "", in_order: bool = False
    ) -> None:
        """With `in_order`, ask `labels` about each position that is appraised and has a choice."""
        self.labels = Labels(rules, table.codec, work, consequence)
        rules = self.labels.rules if in_order else rules
        self._table, self._lookup, self._consequence = table, Lookup(table, work), consequence
        self._stepper = stepper_for(rules, table.codec, work)
        if in_order and self._stepper.shuffles_arcs:
            self._stepper = InterpretedStepper(rules, table.codec)
        self.labels.may_compile = self._stepper.ran_compiled
        self.batch_size, self.boxes = self._stepper.batch_size, self._stepper.boxes
        self._offsets, self.count = _offsets(table), sum(len(tier.index) for tier in table.tiers)

    def backwards(self) -> Iterator[Tier]:
        """The tiers, in the order that keeps the fewest open."""
        return self._lookup.backwards()

    def appraise(self, keys: Keys) -> Appraisal:
        """Its batch stays valid until the same thread appraises again."""
        batch = self._step(keys)
        founds = list(self._lookup.find(batch.keys, batch.tier))
        return Appraisal(self._table, batch, founds, self.boxes, self._consequence)

    def read(self, tier: Tier, rows: slice) -> Columns:
        return self._lookup.read(tier, rows)

    def read_keys(self, tier: Tier, keys: Keys) -> Columns:
        founds = self._lookup.find(keys, np.full(len(keys), tier.low))
        return gathered(list(founds), len(keys), self._table)

    def visit(self, tier: Tier, function: Callable[[slice, Appraisal], None]) -> None:
        """Call a function with each batch of one of the tiers that `backwards` gives."""

        def appraised(rows: slice, batch: Batch, founds: list[Found]) -> None:
            function(rows, Appraisal(self._table, batch, founds, self.boxes, self._consequence))

        batches = pieces(len(tier.index), self.batch_size)
        self._lookup.visit(tier, batches, lambda at: self._step(tier.index.read(at)), appraised)

    def _step(self, keys: Keys) -> Batch:
        try:
            return self._stepper.step(keys)
        except NoKeyError:
            raise rules_changed(self._consequence) from None

    def number(self, arc: Arc) -> int:
        tier, row = self._table.locate(arc)
        return self.offset(tier) + int(row)

    def offset(self, tier: Tier) -> int:
        """The number of its first position."""
        return self._offsets[tier.low]


def _offsets(table: Table) -> dict[int, int]:
    """How many positions come before each tier, by its `low`."""
    return dict(zip(table.lows, accumulate((len(tier.index) for tier in table.tiers), initial=0)))


@kernel
def _judge(
    turn: Array,
    first: Array,
    lower: Array,
    upper: Array,
    distances: Array,
    keeps: Array,
    best: Array,
) -> None:
    """Turn the bounds to the mover's side, and mark the moves. They may be one array."""
    for i in range(len(turn)):
        if first[i] == first[i + 1]:
            continue
        side = 1 if turn[i] == FIRST else -1
        value = min(side * lower[first[i]], side * upper[first[i]])
        for arc in range(first[i], first[i + 1]):
            low, high = side * lower[arc], side * upper[arc]
            lower[arc], upper[arc] = min(low, high), max(low, high)
            value = max(value, lower[arc])
        if turn[i] == CHANCE:
            continue
        haste, soonest = (1 if value > 0 else -1 if value < 0 else 0), 1 << 62
        for arc in range(first[i], first[i + 1]):
            if lower[arc] == value:
                soonest = min(soonest, haste * distances[arc])
        for arc in range(first[i], first[i + 1]):
            keeps[arc] = upper[arc] >= value
            best[arc] = lower[arc] == value and haste * distances[arc] == soonest
