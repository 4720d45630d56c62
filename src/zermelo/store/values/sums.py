"""The value of a game with rewards and no chance: all that is still to be paid.

Every payoff and reward is a whole number of one *unit*, so a value is too, and that number is its
code. Codes are of 64 bits where that is enough, and otherwise Python's own ints.

The distance serves only against cycles. It counts the plies until the end, or until the value no
longer favours the same player.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from zermelo.keys.boxing import GOES_ON, INT_LIMIT, INT_ZERO, Boxes, distinct_boxes
from zermelo.model.errors import ZermeloError, rules_changed
from zermelo.model.numbers import in_kind
from zermelo.model.types import FIRST, Payoff
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import Columns, MoverCounts, Tier
from zermelo.store.values.base import Values
from zermelo.store.values.ends import Ends

ROOMY = 1 << 61  # two codes smaller than this can be added in 64 bits
NOWHERE = -1  # as a distance: there is no value here yet


class Sums(Values):
    """`ascending` has just the payoffs and the rewards."""

    def _take(self, ascending: list[Payoff]) -> None:
        super()._take(ascending)
        self._units = math.lcm(*(Fraction(number).denominator for number in ascending))
        self._kinds = set(map(type, ascending))

    def code(self, value: Payoff) -> int | None:
        units = Fraction(value) * self._units
        return int(units) if units.denominator == 1 else None

    def value(self, code: int) -> Payoff:
        return code if self._kinds == {int} else in_kind(Fraction(code, self._units), self._kinds)

    def floats(self, lower: Array, upper: Array) -> Array:
        if lower.dtype != object and self._units < 2**53:
            return np.array(lower / self._units, float)
        try:
            return np.array([int(code) / self._units for code in lower.tolist()], float)
        except OverflowError:
            raise ZermeloError("A value is too large for a float. Scale them down.") from None

    def across(self, batch: Batch, theirs: Columns, boxes: Boxes) -> Columns:
        paid = np.zeros(len(batch.sign), np.int64)
        if len(distinct := distinct_boxes(batch.reward)):
            if None in (known := [self.code(boxes.payoff(box)) for box in distinct.tolist()]):
                raise rules_changed()
            places = np.where(
                np.isin(batch.reward, distinct), distinct.searchsorted(batch.reward), -1
            )
            paid = as_codes([*known, 0])[places]
        codes, paid = alike(theirs["codes"], paid)
        before, after = codes * batch.sign, codes * batch.sign + paid
        keeps_sign = ((before > 0) & (after > 0)) | ((before < 0) & (after < 0))
        return {"codes": after, "distances": theirs["distances"] * keeps_sign}

    def column_types(self, longest: int) -> tuple[np.dtype[Any], ...]:
        return self._paid.dtype if self._is_roomy else np.dtype(object), np.min_scalar_type(longest)

    def back_up(self, batch: Batch, founds: list[Found], ends: Ends, own: Columns) -> None:
        own["codes"][:], own["distances"][:] = self.best(
            batch, self.paid(batch, ends), founds, ends
        )

    def best(
        self,
        batch: Batch,
        paid: Array,
        founds: list[Found],
        ends: Ends,
        unsolved: Tier | None = None,
    ) -> tuple[Array, Array]:
        """Each position's payoff, or its best arc that leaves the unsolved tier, or NOWHERE."""
        kind = self.column_types(0)[0]
        theirs, plies = np.zeros(len(batch.sign), kind), np.full(len(batch.sign), NOWHERE)
        for found in founds:
            if found.tier is not unsolved:
                theirs[found.places], plies[found.places] = map(found.column, self.columns)
        codes, distances = np.zeros(len(batch.turn), kind), np.full(len(batch.turn), NOWHERE)
        at, places = ends.find(batch)
        codes[at], distances[at] = self._paid[places], 0
        _best_arcs.exactly(batch, paid, theirs, plies, codes, distances)
        return codes, distances

    def paid(self, batch: Batch, ends: Ends) -> Array:
        """The code of each arc's reward."""
        paid = np.zeros(len(batch.sign), self._paid.dtype)
        if self._units == 1 and self._is_roomy and _plain_ints(batch.reward, paid):
            return paid
        at, places = ends.find_boxes(batch.reward)
        paid[at] = self._paid[places]
        return paid

    def make_room(self, later: Iterable[Tier]) -> None:
        """Before a tier is solved: see whether 64 bits will do for the sums on its exits."""
        kinds = [tier.codes.dtype for tier in later if tier.columns]
        self._is_roomy = not any(kind.hasobject for kind in (self._paid.dtype, *kinds))

    @cached_property
    def _paid(self) -> Array:
        return as_codes([self.code(number) for number in self._payoffs])

    def counts(self, columns: Columns, turns: Array) -> MoverCounts:
        return MoverCounts.of(columns["codes"], turns)

    def fill(self, tier: Tier, columns: Columns, counts: Iterable[MoverCounts] = ()) -> None:
        codes, tier.longest = columns["codes"], int(columns["distances"].max())
        size = max(int(codes.max()), -int(codes.min()))
        tier.columns["codes"] = codes.astype(
            np.min_scalar_type(-size - 1) if size < ROOMY else object
        )
        tier.columns["distances"] = columns["distances"].astype(np.min_scalar_type(tier.longest))
        tier.counts = MoverCounts(*map(sum, zip(*counts)))


def as_codes(numbers: list[Any]) -> Array:
    return np.array(numbers, np.int64 if all(abs(n) < ROOMY for n in numbers) else object)


def alike(*arrays: Array) -> list[Array]:
    """Arrays of codes, in one type that has room for a sum of two."""
    kind = object if any(array.dtype.hasobject for array in arrays) else np.int64
    return [array.astype(kind, copy=False) for array in arrays]


@kernel
def _plain_ints(boxes: Array, numbers: Array) -> bool:
    """Says whether every box is an int's, or GOES_ON."""
    boxes, numbers, are_plain = unwrapped(boxes), unwrapped(numbers), True
    for i in range(len(boxes)):
        numbers[i] = 0 if boxes[i] == GOES_ON else boxes[i] - INT_ZERO
        are_plain &= abs(numbers[i]) < INT_LIMIT
    return are_plain


@kernel
def _best_arcs(
    batch: Batch, paid: Array, theirs: Array, plies: Array, codes: Array, distances: Array
) -> None:
    batch, paid, theirs, plies = unwrapped((batch, paid, theirs, plies))
    for i in range(len(codes)):
        best = codes[i], distances[i]
        for arc in range(batch.first[i], batch.first[i + 1]):
            if plies[arc] != NOWHERE:
                worth = earlier(theirs[arc] * batch.sign[arc], plies[arc], paid[arc])
                best = better(best, worth, batch.turn[i])
        codes[i], distances[i] = best


@inline
def earlier(code: int, distance: int, paid: int) -> tuple[int, int]:
    """A value and a distance, as they are before a move that pays so much."""
    total = code + paid
    keeps_sign = ((code > 0) & (total > 0)) | ((code < 0) & (total < 0))
    return total, (distance * keeps_sign + 1) * (total != 0)


@inline
def better(one: tuple[int, int], other: tuple[int, int], turn: int) -> tuple[int, int]:
    """For the mover, who wants a gain soon and a loss late. The first may be NOWHERE."""
    side = 1 if turn == FIRST else -1
    is_timelier = other[1] < one[1] if side * one[0] > 0 else other[1] > one[1]
    wins = (one[1] == NOWHERE) | (side * other[0] > side * one[0])
    wins |= (other[0] == one[0]) & is_timelier
    return other[0] if wins else one[0], other[1] if wins else one[1]
