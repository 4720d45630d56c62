"""What the moves of a whole batch of solved positions are worth, with no Python for each."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.model.errors import ZermeloError, rules_changed
from zermelo.model.rules import Arc, Rules
from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch
from zermelo.steppers.fresh import fresh_stepper
from zermelo.store.lookup import Lookup
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table


class Appraisal(NamedTuple):
    """A batch, and an item for each of its arcs, from the side of the player who moves."""

    batch: Batch
    numbers: Array  # of the representative that it leads to, counting through all the tiers
    lower: Array  # bounds on the value; in an exact table, both are its code
    upper: Array
    haste: Array  # greater for a quicker win, and for a slower loss

    def greatest(self, of_arcs: Array) -> Array:
        """For each arc, the greatest item among the arcs of its position."""
        degrees = np.diff(self.batch.first)
        if not len(of_arcs):
            return of_arcs
        most: Array = np.maximum.reduceat(of_arcs, self.batch.first[:-1][degrees > 0])
        return most.repeat(degrees[degrees > 0])


class Appraiser:
    def __init__(self, table: Table, rules: Rules, work: Work) -> None:
        self._table, self._lookup = table, Lookup(table, work)
        self._stepper = fresh_stepper(rules, table.codec, work)
        self.batch_size = self._stepper.batch_size
        *offsets, self.count = accumulate((len(tier.index) for tier in table.tiers), initial=0)
        self._offsets = dict(zip(table.lows, offsets))
        try:
            self._floats = np.array([float(value) for value in table.values.ascending])
        except OverflowError:
            raise ZermeloError("A payoff is too large for a float. Scale them down.") from None

    def number(self, arc: Arc) -> int:
        tier, slot = self._table.locate(arc)
        return self._offsets[tier.low] + slot

    def values(self, lower: Array, upper: Array) -> Array:
        """The floats that these bounds, or codes, stand for."""
        if not self._table.is_exact:
            middles: Array = (lower + upper) / 2
            return middles
        values: Array = self._floats[lower.astype(np.int64) + self._table.values.greatest_code]
        return values

    def appraise(self, keys: Keys) -> Appraisal:
        try:
            batch = self._stepper.step(keys)
        except NoKeyError:
            raise rules_changed() from None
        sides = batch.sign * np.where(batch.turn == FIRST, 1, -1).repeat(np.diff(batch.first))
        numbers, haste = np.empty(len(sides), np.int64), np.zeros(len(sides))
        lower, upper = np.empty(len(sides)), np.empty(len(sides))
        for found in self._lookup.find(batch.keys, batch.tier):
            if (found.slots == ABSENT).any():
                raise rules_changed()
            at, side = found.places, sides[found.places]
            numbers[at] = found.slots.astype(np.int64) + self._offsets[found.tier.low]
            if self._table.is_exact:
                lower[at] = upper[at] = codes = found.column("codes") * side
                haste[at] = -np.sign(codes) * found.column("distances")
            else:
                ends = found.column("lower") * side, found.column("upper") * side
                lower[at], upper[at] = np.minimum(*ends), np.maximum(*ends)
        return Appraisal(batch, numbers, lower, upper, haste)
