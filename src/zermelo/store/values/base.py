"""What all types of value have in common."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from zermelo.keys.boxing import Boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.numbers import plus
from zermelo.model.types import Payoff, negated
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import Columns, MoverCounts, Tier
from zermelo.store.values.ends import Ends


class Entry(NamedTuple):
    """What is stored of one position. The bounds are equal unless they were found in floats."""

    lower: Payoff
    upper: Payoff
    distance: int

    def after_paying(self, reward: Payoff) -> "Entry":
        """As seen from before a move. A distance counts only while the value keeps its sign."""
        if not reward:
            return self
        lower, upper = plus(self.lower, reward), plus(self.upper, reward)
        keeps_sign = lower and self.lower and (lower > 0) == (self.lower > 0)
        return Entry(lower, upper, self.distance if keeps_sign else 0)


class Values:
    """The exact values that a table mentions, each with a *code*, which is its rank from 0.

    Codes are ordered as the values are, and negating one negates the other. Unless a subclass says
    otherwise, a position has a code and a distance. The distance is 0 where the value is.
    """

    has_chance, is_exact = False, True
    columns = ("codes", "distances")
    bounds = ("codes", "codes")  # the columns that hold the least and the most that a value can be

    def __init__(self, payoffs: Iterable[Payoff]) -> None:
        self._payoffs = payoffs = list(payoffs)
        # Of equal payoffs, such as 1 and 1.0, the same one is kept in whatever order they come.
        ranked = sorted(payoffs, key=lambda p: (not isinstance(p, int), type(p).__name__))
        given: dict[Payoff, Payoff] = {}
        for payoff in (*ranked, 0, *map(negated, ranked)):
            given.setdefault(payoff, payoff or payoff + 0)  # -0.0 + 0 is 0.0
        self._take(sorted(given.values()))

    @classmethod
    def in_order(cls, ascending: list[Payoff]) -> Self:
        values = cls(())
        values._take(ascending)
        return values

    def _take(self, ascending: list[Payoff]) -> None:
        self.ascending = ascending
        self.greatest_code = len(self.ascending) // 2
        self._codes = {p: place - self.greatest_code for place, p in enumerate(self.ascending)}

    @property
    def dtype(self) -> np.dtype[np.signedinteger]:
        return np.min_scalar_type(-self.greatest_code - 1)

    def code(self, value: Payoff) -> int | None:
        return self._codes.get(value)

    def value(self, code: int) -> Payoff:
        return self.ascending[code + self.greatest_code]

    def entry(self, first: Any, second: Any, sign: int) -> Entry:
        """From a row of the two columns. `sign` is -1 if the sides were swapped."""
        value = self.value(sign * int(first))
        return Entry(value, value, int(second))

    def signed(self, columns: Columns, sign: Array) -> Columns:
        """The columns as they are with the sides swapped, wherever the sign is -1."""
        return {**columns, "codes": columns["codes"] * sign}

    def across(self, batch: Batch, theirs: Columns, boxes: Boxes) -> Columns:
        """What each arc is worth, from the columns of its target."""
        return self.signed(theirs, batch.sign)

    def floats(self, lower: Array, upper: Array) -> Array:
        """The values that these items of the `bounds` columns stand for."""
        values: Array = self._floats[lower.astype(np.int64) + self.greatest_code]
        return values

    @cached_property
    def _floats(self) -> Array:
        try:
            return np.array([float(value) for value in self.ascending])
        except OverflowError:
            raise ZermeloError("A payoff is too large for a float. Scale them down.") from None

    def make_room(self, later: Iterable[Tier]) -> None:
        """It is told, before a tier is solved, of those that it leads to."""

    def new_columns(self, size: int, longest: int, work: Work) -> Columns:
        """For so many positions, none of which has a greater distance than `longest`."""
        kinds = self.column_types(longest)
        work.require(size * sum(kind.itemsize for kind in kinds))
        return {name: np.zeros(size, kind) for name, kind in zip(self.columns, kinds)}

    def column_types(self, longest: int) -> tuple[np.dtype[Any], ...]:
        return self.dtype, np.min_scalar_type(longest)

    def back_up(self, batch: Batch, founds: list[Found], ends: Ends, own: Columns) -> None:
        """The recurrence: fill in the rows of a batch, whose arcs all lead to solved positions.

        These values must have been made from `ends.payoffs`.
        """
        raise NotImplementedError

    def counts(self, columns: Columns, turns: Array) -> MoverCounts:
        return MoverCounts(0, 0, 0)

    def fill(self, tier: Tier, columns: Columns, counts: Iterable[MoverCounts] = ()) -> None:
        """Give a tier its finished columns. `counts` are those of its parts."""
        tier.columns.update(columns)
