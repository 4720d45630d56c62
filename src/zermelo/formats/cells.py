"""Split CSV text into cells, many rows at a time."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work

MAX_ROW_BYTES = 16 << 20
_SMALL_FILE = 256 << 10  # not worth compiling for
_SMALL_WINDOW, _LARGE_WINDOW = 16 << 10, 256 << 10
_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_FINE, _UNCLOSED, _AFTER_QUOTE = range(3)


class Cells(NamedTuple):
    """Rows that are not blank. Row r has the cells `first[r]` to `first[r + 1]`."""

    text: Array  # UTF-8, each cell followed by a zero byte. An empty cell is at 0.
    starts: Array  # of each cell, in `text`
    first: Array
    lines: Array  # where each row begins
    filled: Array  # each row's number of cells, less the blank ones at its end

    def column(self, place: int) -> Array:
        """Where each row's cell starts. A short row has an empty one."""
        cells = self.first[:-1] + place
        return np.where(cells < self.first[1:], self.starts.take(cells, mode="clip"), 0)

    def rows(self) -> Iterator[list[str]]:
        cells, first = self.text[1:].tobytes().decode().split("\0"), self.first.tolist()
        return (cells[start:stop] for start, stop in pairwise(first))


def split(data: Array, separator: str, line: int, path: Path, work: Work) -> Iterator[Cells]:
    """The rows of `data`, which begins on `line`. Each lot is overwritten by the next."""
    if large := len(data) > _SMALL_FILE:
        work.compile_kernels()
    size = usual = _LARGE_WINDOW if large else _SMALL_WINDOW
    out = Cells(*np.zeros((5, 0), np.int32))
    while len(data):
        window, last = data[:size], size >= len(data)
        if len(out.text) < (room := len(window) + 3):
            work.require(20 * size)
            out = Cells(np.zeros(room, np.uint8), *np.zeros((4, room), np.int32))
        used, written, rows, line, fault = _split(window, ord(separator), line, last, out)
        if rows:
            text, starts, first, lines, filled = out
            work.advance(rows)
            yield Cells(
                text[:written],
                starts[: first[rows]],
                first[: rows + 1],
                lines[:rows],
                filled[:rows],
            )
        if fault or (not used and size >= MAX_ROW_BYTES):
            problem = {
                _UNCLOSED: "a quote opens in this row and never closes",
                _AFTER_QUOTE: "a cell in this row goes on after its closing quote",
                _FINE: f"this row passes the limit of {MAX_ROW_BYTES >> 20} MiB",
            }[fault]
            raise ZermeloError(
                f'{path}:{line}: {problem}. A cell with a quote in it is written "like ""this""".'
            )
        data, size = data[used:], usual if used else 2 * size


@kernel
def _split(
    data: Array, separator: int, line: int, last: bool, out: Cells
) -> tuple[int, int, int, int, int]:
    """Take whole rows. Gives the bytes read and written, the rows, the next line and a fault."""
    text, starts, first, lines, filled = out
    size, used, written, rows = len(data), 0, 1, 0
    while used < size:
        at, to, cell, breaks, width = used, written, first[rows] + 0, 1, 0
        while True:
            starts[cell], blank = to, True
            cell += 1
            ahead = at
            while ahead < size and data[ahead] != separator and data[ahead] in (_SPACE, _TAB):
                ahead += 1
            quoted = ahead < size and data[ahead] == _QUOTE
            if quoted:
                at = ahead + 1
                while True:
                    if at == size:
                        return used, written, rows, line, _UNCLOSED if last else _FINE
                    byte = data[at]
                    at += 1
                    if byte == _QUOTE:
                        if at == size or data[at] != _QUOTE:
                            break
                        at += 1
                    elif byte == _CR or (byte == _LF and data[at - 2] != _CR):
                        breaks += 1
                    text[to], blank = byte, blank and byte <= _SPACE
                    to += 1
            while at < size:
                byte = data[at]
                if byte == separator or byte in (_LF, _CR):
                    break
                at += 1
                if not quoted:
                    text[to], blank = byte, blank and byte <= _SPACE
                    to += 1
                elif byte > _SPACE:
                    return used, written, rows, line, _AFTER_QUOTE
            text[to] = 0
            to += 1
            if not blank:
                width = cell - first[rows]
            if at == size or data[at] != separator:
                break
            at += 1
        if at + 1 >= size and not last:  # the row, or its line break, may go on
            break
        used = at + (2 if at + 1 < size and data[at] == _CR and data[at + 1] == _LF else 1)
        if width:
            lines[rows], filled[rows], first[rows + 1] = line, width, cell
            rows, written = rows + 1, to
        line += breaks
    return used, written, rows, line, _FINE
