"""Stepping a tier again on the way back, and finding where its arcs lead."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.batch import Batch
from zermelo.steppers.stepper import Stepper
from zermelo.store.bitmap import Bitmap
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.store.values.ends import Ends
from zermelo.store.values.ranks import Ranks, arc_scores
from zermelo.store.values.scores import UNKNOWN

R = TypeVar("R")


class BackwardPass:
    def __init__(self, stepper: Stepper, table: Table, ends: Ends, work: Work) -> None:
        self.stepper, self.table, self.ends, self.work = stepper, table, ends, work
        self.lookup = Lookup(table, work)

    def visit(self, tier: Tier, function: Callable[[slice, Batch, list[Found]], R]) -> list[R]:
        """Call a function with each batch of a tier, and with where its arcs lead."""

        def checked(rows: slice, batch: Batch, founds: list[Found]) -> R:
            return function(rows, batch, self._checked(tier, rows, batch, slice(None), founds))

        self.lookup.prepare(self.table.tier_number(tier.low))
        batches = self.work.shared_out(len(tier.index), self.stepper.batch_size)
        return self.lookup.visit(tier, batches, partial(self._step, tier), checked)

    def visit_exits(self, tier: Tier, add: Callable[[slice, Batch, Array, Array], None]) -> None:
        """Without chance. `add` gets each batch, with two arrays.

        One has the row of each arc that stays in the tier, and -1 for the others. The other has
        each position's payoff or its best move out of the tier, as a score, or else UNKNOWN.
        """
        values = self.table.values
        assert isinstance(values, Ranks)

        def finish(rows: slice, batch: Batch, targets: Array, scores: Array) -> None:
            add(rows, batch, targets, values.best(batch, scores, self.ends))
            self.work.advance(len(batch.turn))

        def by_lookup(rows: slice, batch: Batch, founds: list[Found]) -> None:
            targets = np.full(len(batch.keys), -1)
            for found in founds:
                if found.tier is tier:
                    targets[found.places] = found.rows
            finish(rows, batch, targets, arc_scores(founds, len(targets), tier))

        def in_bitmap(rows: slice) -> None:
            """Most arcs stay, and a bitmap finds them at once."""
            batch = self._step(tier, rows)
            targets = finder.rows(batch.keys)
            exits, scores = np.flatnonzero(targets < 0), np.full(len(targets), UNKNOWN)
            founds = list(self.lookup.find(batch.keys[exits], batch.tier[exits]))
            scores[exits] = arc_scores(self._checked(tier, rows, batch, exits, founds), len(exits))
            finish(rows, batch, targets, scores)

        if isinstance(tier.index, Bitmap):
            self.lookup.prepare(self.table.tier_number(tier.low))
            finder = tier.index.open(self.work)
            self.work.map(in_bitmap, pieces(len(tier.index), self.stepper.batch_size))
        else:
            self.visit(tier, by_lookup)
        if tier is self.table.tiers[0]:
            self.lookup.close()

    def _step(self, tier: Tier, rows: slice) -> Batch:
        return self.stepper.step(tier.index.read(rows))

    def _checked(
        self, tier: Tier, rows: slice, batch: Batch, arcs: slice | Array, founds: list[Found]
    ) -> list[Found]:
        """Each `places` counts among these arcs of the batch."""
        for found in founds:
            number = self.table.tier_number(found.tier.low)
            may_stay = found.tier is tier and number in tier.leads_to
            if found.rows.min() == ABSENT or not (found.columns or may_stay):
                lost = np.arange(len(batch.keys))[arcs][found.places][found.rows.argmin()]
                raise self.stepper.fault(tier.index.read(rows), batch, lost)
            tier.leads_to.add(number)
        return founds
