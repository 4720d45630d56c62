"""The CSV table of a solution: its columns, its cells, and writing it."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from zermelo.formats.files import DiskFullError
from zermelo.formats.outputs import TABLE
from zermelo.runtime.work import Work
from zermelo.store.table import Table

COLUMNS = ("position", "player", "value", "distance", "move")
CHANCE_COLUMNS = ("lower", "upper", "lower_rank", "upper_rank")

# Quotes before a formula count as part of it, so that "'=1" and "=1" get different cells.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_ROWS_A_WRITE = 256

Row = tuple[str, ...]


def to_cell(text: str) -> str:
    """The text, with a ' before it if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def as_field(text: str) -> str:
    """A cell as it is written. The csv module takes longer over a row than all the rest does."""
    cell = to_cell(text)
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def from_cell(cell: str) -> str:
    """The text that `to_cell` was given."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def write_rows(path: Path, table: Table, rows: Iterator[Row], work: Work) -> None:
    work.begin("writing the table", len(table))
    try:
        with TABLE.writing(path) as file:
            file.write(f"{','.join(COLUMNS + CHANCE_COLUMNS * table.has_chance)}\r\n".encode())
            while some := list(islice(rows, _ROWS_A_WRITE)):
                text = "\r\n".join(map(",".join, some)) + "\r\n"
                file.write(text.encode(errors="backslashreplace"))
                work.advance(len(some))
    except DiskFullError as error:
        raise DiskFullError(
            f"{error} It stopped after {work.positions:,} of {len(table):,} rows. "
            "Make room, or write the table to another disk."
        ) from error
