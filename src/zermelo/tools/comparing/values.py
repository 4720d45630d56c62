"""Whether the numbers in a row state a value: exactly, or with chance, nearly enough."""

from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from zermelo.formats.numerals import Numerals
from zermelo.formats.sheets import Sheet
from zermelo.formats.table_reader import TableRow
from zermelo.model.errors import quoted
from zermelo.model.text import value_text
from zermelo.model.types import Payoff
from zermelo.store.table import Table

_SIGNS = {
    **dict.fromkeys(("win", "won", "w"), 1),
    **dict.fromkeys(("draw", "drawn", "tie", "d"), 0),
    **dict.fromkeys(("loss", "lose", "lost", "l"), -1),
}
_ROUNDED_FROM = 4  # with chance, a value with this many decimals may have been rounded to them


class StatedValues:
    def __init__(self, sheet: Sheet, cells: Iterable[str], table: Table) -> None:
        """`cells` are the whole value column, which shows how the file writes its numbers."""
        self._sheet, self._table = sheet, table
        self.numerals = Numerals(cells, sheet.separator)
        self._number = lru_cache(4096)(self._read_number)
        self._slack = self._least_slack = max(table.widest_gap(), 1e-9) * table.has_chance

    def false_bounds(self, row: TableRow, value: Payoff) -> list[str]:
        """The columns that miss the value. Until the next row, cells may be out by their width."""
        self._slack = self._least_slack
        if not (self._table.has_chance and row.lower.strip() and row.upper.strip()):
            return []
        lower, upper = self.exactly(row, "lower"), self.exactly(row, "upper")
        excess = {"lower": lower - Fraction(value), "upper": Fraction(value) - upper}
        self._slack += max(float(upper - lower), 0)
        return [column for column in excess if excess[column] > self._least_slack]

    def exactly(self, row: TableRow, column: str) -> Fraction:
        return Fraction(self._cell(row, column))

    def is_positive(self, value: Payoff) -> bool:
        """Surely so: in floats, a draw may come out a little above 0."""
        return value > self._least_slack

    def ties(self, after: Payoff, value: Payoff) -> bool:
        """Like `keeps`, but whatever the row."""
        return after == value or abs(Fraction(after) - Fraction(value)) <= self._least_slack

    def keeps(self, after: Payoff, value: Payoff) -> bool:
        return after == value or abs(Fraction(after) - Fraction(value)) <= self._slack

    def states(self, row: TableRow, right: Payoff) -> bool:
        """Whether the row's value is this one."""
        if (sign := _SIGNS.get(row.value.strip().lower())) is not None:
            return sign == (right > 0) - (right < 0)
        given = self._cell(row, "value")
        if self._table.has_chance:
            digits = -int(given.as_tuple().exponent) if isinstance(given, Decimal) else 0
            rounding = Fraction(1, 2 * 10**digits) if digits >= _ROUNDED_FROM else 0
            return abs(Fraction(given) - Fraction(right)) <= self._slack + rounding
        if given == right:
            return True
        # Neither the float 0.1 nor a third is written exactly by its usual decimals.
        if isinstance(right, float) or (isinstance(right, Fraction) and type(given) is not int):
            with suppress(OverflowError):
                return not isinstance(given, Fraction) and float(given) == float(right) != 0
        return False

    def _cell(self, row: TableRow, column: str) -> Payoff:
        try:
            return self._number(text := getattr(row, column).strip())
        except ValueError as error:
            problem = f"{quoted(row.position)} has the {column} {quoted(text)}, which {error}."
            raise self._sheet.fault(row.line, problem) from None

    def _read_number(self, text: str) -> Payoff:
        try:
            return self.numerals.read(text)
        except ValueError:  # the rules may give a value past the limits on what is read
            for value in self._table.values.ascending:
                if value_text(value) == text:
                    return value
            raise
