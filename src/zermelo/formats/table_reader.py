"""Read a table of values that anyone wrote."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.reading import MISSING
from zermelo.formats.sheets import Sheet, open_sheet
from zermelo.formats.table import CHANCE_COLUMNS, COLUMNS
from zermelo.runtime.work import Work

_READ = (*COLUMNS, *CHANCE_COLUMNS)
_NAMES = ("position", "value", "move")  # in any other column, NA can only mean an empty cell
_BEST = r"(?:best|optimal|optimum|opt|perfect|winning|correct|recommended|chosen)"
_BEST_MOVE = re.compile(rf"{_BEST}(?:moves?|actions?|play|reply|choice)|(?:move|action){_BEST}")


class TableRow(NamedTuple):
    """The cells as they are in the file. A column that is not there has empty ones."""

    line: int
    position: str
    player: str
    value: str
    distance: str
    move: str
    lower: str
    upper: str
    lower_rank: str
    upper_rank: str
    cells: list[str]  # all of them


def open_table(path: Path, work: Work) -> Sheet:
    return open_sheet(path, _column, ("position", "value"), work)


def _column(heading: str) -> str | None:
    """Spaces and punctuation do not count, so Best Move is best_move."""
    letters = re.sub(r"[\W_]", "", heading)
    if _BEST_MOVE.fullmatch(letters):
        return "move"
    return next((column for column in _READ if column.replace("_", "") == letters), None)


def other_columns(sheet: Sheet) -> dict[int, str]:
    """The headings that are not ours, by their places."""
    ours = sheet.columns.values()
    return {place: word for place, word in enumerate(sheet.header) if word and place not in ours}


def table_rows(sheet: Sheet, work: Work) -> Iterator[TableRow]:
    width = len(sheet.header)
    places = [sheet.columns.get(column, -1) for column in _READ]
    details = [place for column, place in sheet.columns.items() if column not in _NAMES]
    for cells in sheet.chunks(work):
        for line, row in zip(cells.lines.tolist(), cells.rows()):
            row += [""] * max(width + 1 - len(row), 1)
            for place in details:
                if row[place].strip() in MISSING:
                    row[place] = ""
            if "".join(wanted := [row[place] for place in places]).strip():
                yield TableRow._make((line, *wanted, row))
