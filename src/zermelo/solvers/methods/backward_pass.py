"""Stepping a tier again on the way back, and finding where its arcs lead."""

from collections.abc import Callable, Iterable
from typing import NoReturn, TypeVar

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import positions_of
from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.solvers.methods.scoring import ScoringCycleError
from zermelo.steppers.batch import Batch
from zermelo.store.bitmap import Bitmap
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.store.values.ends import Ends
from zermelo.store.values.ranks import Ranks, arc_scores
from zermelo.store.values.scores import UNKNOWN
from zermelo.store.workspace import Workspace

R = TypeVar("R")

_WAVE = 256  # batches for each thread


class BackwardPass:
    def __init__(self, space: Workspace, table: Table, ends: Ends) -> None:
        self.space, self.stepper, self.work = space, space.stepper, space.work
        self.table, self.ends, self.lookup = table, ends, Lookup(table, space.work, expects=True)
        self.batch_size = self.stepper.batch_size

    def prepare(self, tier: Tier) -> None:
        self.lookup.prepare(self.table.tier_number(tier.low))
        self.batch_size = self.work.batch_size(self.stepper.batch_size)

    def refuse_cycle(self, tier: Tier, rows: Iterable[int]) -> NoReturn:
        keys = np.concatenate([tier.index.read(slice(row, row + 1)) for row in rows])
        raise ScoringCycleError(positions_of(self.table.codec, keys))

    def visit(self, tier: Tier, function: Callable[[slice, Batch, list[Found]], R]) -> list[R]:
        """Call a function with each batch of a tier, and with where its arcs lead."""

        def checked(rows: slice, batch: Batch, founds: list[Found]) -> R:
            self._check(tier, lambda: tier.index.read(rows), batch, slice(None), founds)
            return function(rows, batch, founds)

        self.prepare(tier)
        batches = self.work.shared_out(len(tier.index), self.batch_size)
        return self.lookup.visit(
            tier, batches, lambda rows: self.stepper.step(tier.index.read(rows)), checked
        )

    def visit_exits(
        self,
        tier: Tier,
        add: Callable[[slice, Keys, Batch, Array, Array], None],
        start: int = 0,
        pause: Callable[[int], None] = lambda row: None,
        number: Callable[[Batch], Array] | None = None,
    ) -> None:
        """`add` gets each batch from a row on, with its keys and its `exits`.

        Now and then `pause` is called while no thread works, with the row that has been reached.
        """

        def visit(at: slice) -> None:
            rows = slice(start + at.start, start + at.stop)
            keys = tier.index.read(rows)
            add(rows, keys, *self.exits(tier, keys, number))
            self.work.advance(rows.stop - rows.start)

        self.prepare(tier)
        self.work.earlier += start
        self.work.advance(start)
        batches = self.work.shared_out(len(tier.index) - start, self.batch_size)
        for wave in pieces(len(batches), _WAVE * self.work.threads):
            self.work.map(visit, batches[wave])
            pause(start + batches[wave][-1].stop)
        if tier is self.table.tiers[0]:
            self.lookup.close()

    def exits(
        self, tier: Tier, keys: Keys, number: Callable[[Batch], Array] | None = None
    ) -> tuple[Batch, Array, Array]:
        """Step some keys of a tier with cycles and no chance, once it is prepared.

        One array has the row of each arc that stays in the tier, and -1 for the others. The other
        has each position's payoff or its best move out of the tier, as a score, or else UNKNOWN.
        In a dense table, `number` may make the first array, with numbers of its own.
        """
        batch, values = self.stepper.step(keys), self.table.values
        assert isinstance(values, Ranks)
        if isinstance(tier.index, Bitmap):  # most arcs stay, and a bitmap finds them at once
            targets = number(batch) if number else tier.index.open(self.work).rows(batch.keys)
            exits, scores = np.flatnonzero(targets == ABSENT), np.full(len(targets), UNKNOWN)
            founds = list(self.lookup.find(batch.keys.take(exits, axis=0), batch.tier.take(exits)))
            self._check(tier, lambda: keys, batch, exits, founds)
            scores[exits] = arc_scores(founds, len(exits))
            return batch, targets, values.best(batch, scores, self.ends)
        founds = list(self.lookup.find(batch.keys, batch.tier))
        self._check(tier, lambda: keys, batch, slice(None), founds)
        if len(founds) == 1 and founds[0].tier is tier:
            return batch, founds[0].rows, values.of_ends(batch, self.ends)
        targets = np.full(len(batch.keys), -1)
        for found in founds:
            if found.tier is tier:
                targets[found.places] = found.rows
        return batch, targets, values.best(batch, arc_scores(founds, len(targets), tier), self.ends)

    def _check(
        self,
        tier: Tier,
        keys: Callable[[], Keys],
        batch: Batch,
        arcs: slice | Array,
        founds: list[Found],
    ) -> None:
        """Each `places` counts among these arcs of the batch."""
        for found in founds:
            number = self.table.tier_number(found.tier.low)
            may_stay = found.tier is tier and number in tier.leads_to
            if found.rows.min() == ABSENT or not (found.columns or may_stay):
                lost = np.arange(len(batch.keys))[arcs][found.places][found.rows.argmin()]
                raise self.stepper.fault(keys(), batch, lost)
            tier.leads_to.add(number)
