"""A CSV file as people save one: find its header and its separator, then give its rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zermelo.formats import reading
from zermelo.formats.cells import Cells, split
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work

MAX_TITLE_LINES = 1000
_HEAD = 1 << 20  # bytes in which to look for the header
_FENCE = "```"  # round a table that was copied from Markdown
_RULE = re.compile(r"[|:\s]*-[-|:+\s]*")  # under the header of such a table
_DECLARATION = re.compile(r'"?sep=([\t -~])"?[,;\t ]*\s*', re.IGNORECASE)


@dataclass
class Sheet:
    path: Path
    separator: str
    header: list[str]  # each heading, as `reading.heading` gives it
    header_line: int
    columns: dict[str, int]  # the place of each known column that is there
    body: Array  # UTF-8
    body_line: int

    def chunks(self, work: Work) -> Iterator[Cells]:
        """The rows, which can be read once."""
        body, self.body = self.body, np.zeros(0, np.uint8)
        for cells in split(body, self.separator, self.body_line, self.path, work):
            if (long := cells.filled > len(self.header)).any():
                row = int(long.argmax())
                start = quoted(list(cells.rows())[row][min(self.columns.values())])
                raise self.fault(
                    cells.lines[row],
                    f"the row of {start} has {cells.filled[row]} cells, but the header has "
                    f"{len(self.header)}. Put quotes round a cell with {self.separator!r} in it.",
                )
            yield cells

    def fault(self, line: int, problem: str) -> ZermeloError:
        return fault(str(self.path), line, problem)


def open_sheet(
    path: Path,
    known: Callable[[str], str | None],
    required: tuple[str, str],
    work: Work,
    advice: str = "",
) -> Sheet:
    """`known` gives the column for each heading. The header is the first row with `required`.

    `advice` ends the message if there is none.
    """
    data = _as_utf8(path, work)
    head = data[:_HEAD].tobytes().decode(errors="ignore")  # its last character may be cut
    if not head.strip() and len(data) <= _HEAD:
        raise ZermeloError(f"{path} is empty.")
    lines = io.StringIO(head, newline="").readlines()
    declared = _DECLARATION.fullmatch(lines[0])
    for above in range(min(len(lines), MAX_TITLE_LINES + 1)):
        for separator in (declared[1] if declared else "") + ",;\t|":
            header, height = _row(lines[above : above + 20], separator)
            found = [known(word) for word in header]
            if not all(column in found for column in required):
                continue
            columns = {column: place for place, column in enumerate(found) if column}
            if twice := [column for column in columns if found.count(column) > 1]:
                raise ZermeloError(
                    f"{path}:{above + 1}: there are two {twice[0]} columns. Keep one."
                )
            below = "".join(lines[above + height : above + height + 1])
            height += separator == "|" and bool(_RULE.fullmatch(below))
            skipped = len("".join(lines[: above + height]).encode())
            if above and lines[above - 1].startswith(_FENCE):
                data = np.frombuffer(
                    data.tobytes().rstrip().removesuffix(_FENCE.encode()), np.uint8
                )
            body = data[skipped:]
            return Sheet(path, separator, header, above + 1, columns, body, above + height + 1)
    line, first = next(((n, s) for n, s in enumerate(lines, 1) if s.strip()), (1, ""))
    raise ZermeloError(
        f"{path}:{line}: there is no header with the columns {' and '.join(required)}. The file "
        f'begins {quoted(first.strip())}. Put a row such as "{",".join(required)}" above the '
        f"others, with commas, semicolons or tabs between the cells.{advice}"
    )


def _as_utf8(path: Path, work: Work) -> Array:
    with suppress(OSError):  # reading it again says what is wrong
        if 0 < (size := path.stat().st_size) <= reading.MAX_FILE_BYTES:
            work.require(size)
            data = np.fromfile(path, np.uint8)
            if data.min(initial=1) > 0 and data.max(initial=0) < 128:  # ASCII needs no copy
                data.flags.writeable = False  # like the others, so that one kernel serves
                return data
            del data
            work.require(3 * size)
    return np.frombuffer(reading.read_text(path).encode(), np.uint8)


def _row(lines: list[str], separator: str) -> tuple[list[str], int]:
    """The headings in the first row, and the number of lines that it takes."""
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
        return [reading.heading(cell) for cell in next(reader)], reader.line_num
    except (csv.Error, ValueError):
        return [], 1
