"""Stepping a tier again on the way back, and finding where its arcs lead."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from zermelo.keys.boxing import GOES_ON
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate.sorting import Reached
from zermelo.steppers.batch import Batch, Stepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table, Tier
from zermelo.store.values import Values

R = TypeVar("R")


class BackwardPass:
    def __init__(self, stepper: Stepper, reached: Reached, work: Work) -> None:
        work.require(400 * len(reached.boxes))
        self.stepper, self._work = stepper, work
        self._boxes = np.array(sorted(reached.boxes), np.int64)
        self.payoffs = [stepper.boxes.payoff(box) for box in self._boxes.tolist()]
        self.table = Table(stepper.codec, Values(self.payoffs), reached.tiers)
        self.lookup = Lookup(self.table, work)

    def visit(self, tier: Tier, function: Callable[[slice, Batch, list[Found]], R]) -> list[R]:
        """Call a function with each batch of a tier, and with where its arcs lead."""

        def checked(rows: slice, batch: Batch, founds: list[Found]) -> R:
            return function(rows, batch, self._checked(tier, rows, batch, slice(None), founds))

        batches = self._work.shared_out(len(tier.index), self.stepper.batch_size)
        return self.lookup.visit(tier, batches, partial(self.step, tier), checked)

    def step(self, tier: Tier, rows: slice) -> Batch:
        return self.stepper.step(tier.index.read(rows))

    def find(self, tier: Tier, rows: slice, batch: Batch, arcs: Array) -> list[Found]:
        """Where some of a batch's arcs lead. Each `places` counts among those arcs."""
        founds = list(self.lookup.find(batch.keys[arcs], batch.tier[arcs]))
        return self._checked(tier, rows, batch, arcs, founds)

    def _checked(
        self, tier: Tier, rows: slice, batch: Batch, arcs: slice | Array, founds: list[Found]
    ) -> list[Found]:
        for found in founds:
            number = self.table.tier_number(found.tier.low)
            may_stay = found.tier is tier and number in tier.leads_to
            if found.rows.min() == ABSENT or not (found.columns or may_stay):
                if isinstance(self.stepper, DenseStepper):
                    lost = np.arange(len(batch.keys))[arcs][found.places][found.rows.argmin()]
                    raise self.stepper.fault(tier.index.read(rows), batch, lost)
                raise _unsteady()
            tier.leads_to.add(number)
        return founds

    def ends(self, batch: Batch) -> tuple[Array, Array]:
        """Which positions are ends, and the place of each one's payoff in `payoffs`."""
        ends, places = np.empty((2, len(batch.payoff)), np.int64)
        if (count := _find_ends(batch.payoff, self._boxes, ends, places)) < 0:
            raise _unsteady()
        return ends[:count], places[:count]


@kernel
def _find_ends(payoffs: Array, boxes: Array, ends: Array, places: Array) -> int:
    """Returns how many there are, or -1 if one's box is not among the sorted `boxes`."""
    payoffs, boxes, ends, places = unwrapped((payoffs, boxes, ends, places))
    count = 0
    for i in range(len(payoffs)):
        ends[count] = i
        count += payoffs[i] != GOES_ON
    for end in range(count):
        box, place, left = payoffs[ends[end]], 0, len(boxes)
        while left > 1:
            place += (left >> 1) * (boxes[place + (left >> 1)] <= box)
            left -= left >> 1
        if not left or boxes[place] != box:
            return -1
        places[end] = place
    return count


def _unsteady() -> ZermeloError:
    return ZermeloError(
        "The rules gave two different answers for one position. They must depend on the "
        "position alone: no random numbers, and no state that changes."
    )
