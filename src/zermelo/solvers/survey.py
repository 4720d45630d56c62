"""Stepping a tier again on the way back, and finding where its arcs lead."""

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.tickets import GOES_ON
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.reach import Reached
from zermelo.steppers.batch import Batch, Stepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.lookup import Found, Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table, Tier
from zermelo.store.values import Values


class Survey:
    def __init__(self, stepper: Stepper, reached: Reached, work: Work) -> None:
        work.require(400 * len(reached.tickets))
        self.stepper = stepper
        self._tickets = np.array(sorted(reached.tickets), np.int64)
        self.payoffs = [stepper.tickets.payoff(ticket) for ticket in self._tickets.tolist()]
        self.table = Table(stepper.codec, Values(self.payoffs), reached.tiers)
        self.lookup = Lookup(self.table, work)

    def step(self, tier: Tier, slots: slice, may_stay: bool) -> tuple[Batch, list[Found]]:
        batch = self.stepper.step(keys := tier.index.read(slots))
        return batch, self.find(tier, keys, batch, slice(None), may_stay)

    def find(
        self, tier: Tier, keys: Keys, batch: Batch, arcs: slice | Array, may_stay: bool
    ) -> list[Found]:
        """Where some of a batch's arcs lead. Each `places` counts among those arcs."""
        founds = list(self.lookup.find(batch.keys[arcs], batch.tier[arcs]))
        for found in founds:
            if found.slots.min() == ABSENT or not (
                found.columns or (may_stay and found.tier is tier)
            ):
                if isinstance(self.stepper, DenseStepper):
                    lost = np.arange(len(batch.keys))[arcs][found.places][found.slots.argmin()]
                    raise self.stepper.fault(keys, batch, lost)
                raise _unsteady()
            tier.leads_to.add(self.table.tier_number(found.tier.low))
        return founds

    def ends(self, batch: Batch) -> tuple[Array, Array]:
        """Which positions are ends, and the place of each one's payoff in `payoffs`."""
        ends = np.flatnonzero(batch.payoff != GOES_ON)
        tickets = batch.payoff.take(ends)
        places = self._tickets.searchsorted(tickets)
        if len(ends) and places.max() == len(self._tickets):
            raise _unsteady()
        if (self._tickets[places] != tickets).any():
            raise _unsteady()
        return ends, places


def _unsteady() -> ZermeloError:
    return ZermeloError(
        "The rules gave two different answers for one position. They must depend on the "
        "position alone: no random numbers, and no state that changes."
    )
