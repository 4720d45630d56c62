"""Columns of moves that would go unchecked: a table is never passed with one of those in it."""

import re
from collections import Counter
from collections.abc import Container

from zermelo.formats.sheets import Sheet
from zermelo.formats.table_reader import TableRow
from zermelo.model.errors import quoted

_ABOUT_MOVES = re.compile(r"(?<![a-z])(?:move|action|best|optimal|strategy|policy|play)s?(?![a-z])")
_ABOUT_OTHERS = re.compile(
    r"last|prev|worst|legal|count|num|(?<!move.)to.?(?:move|play)|left|value|score"
)
_BY_LUCK = 5  # a column of so few numbers may be legal moves by accident


class OtherColumns:
    """Watches the columns with headings that are not ours, for one that holds moves."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._headings = {
            place: word or f"column{place + 1}"
            for place, word in enumerate(sheet.header)
            if place not in sheet.columns.values() and (word or place)  # but for the rows' numbers
            if "move" not in sheet.columns or "best" in word or "optimal" in word
            if not _ABOUT_OTHERS.search(word)
        }
        self._filled: Counter[int] = Counter()
        self._legal: Counter[int] = Counter()
        self._words: set[int] = set()  # the columns with a move that is not a number
        self._counts = {place for place, word in self._headings.items() if word == "moves"}

    def __bool__(self) -> bool:
        return bool(self._headings)

    def add(self, row: TableRow, moves: Container[str]) -> None:
        """For a row where a player has these moves."""
        for place in self._headings:
            if cell := row.cells[place].strip():
                self._filled[place] += 1
                self._legal[place] += cell in moves
                if not cell.isdigit():
                    self._counts.discard(place)
                    if cell in moves:
                        self._words.add(place)

    def refuse_moves(self) -> None:
        for place, word in self._headings.items():
            filled, legal = self._filled[place], self._legal[place]
            is_sure = place in self._words or legal == filled > _BY_LUCK
            is_named = _ABOUT_MOVES.search(word) and place not in self._counts
            if filled and (is_named or (is_sure and 2 * legal > filled)):
                raise self._sheet.fault(
                    self._sheet.header_line,
                    f"the column {quoted(word)} seems to hold moves. If they are best moves, call "
                    'it "move" to have them checked. If not, take the column away.',
                )
