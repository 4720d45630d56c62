"""Results go to standard output, and everything else to standard error."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TextIO

from zermelo.model.errors import ResourceError
from zermelo.model.text import printable, printable_lines

_WIDEST_COLUMN = 40  # a longer cell pushes on its own row alone

_reserved: TextIO | None = None


def reserve_stdout() -> None:
    """From now on, send to standard error whatever the rules print, by any means."""
    global _reserved
    if _reserved is None and sys.stdout:
        _reserved = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2 if sys.stderr else os.open(os.devnull, os.O_WRONLY), 1)
        sys.stdout = sys.stderr


def result(*lines: str) -> None:
    try:
        _write(_reserved or sys.stdout, "\n".join(map(printable, lines)))
    except OSError as failure:
        if failure.errno == errno.EPIPE:
            return  # the pipe is closed: its reader has all that it wants
        raise ResourceError(f"Cannot write to standard output. {failure.strerror}.") from failure


def json_result(record: Mapping[str, Any]) -> None:
    result(json.dumps(record, allow_nan=False))


def error(message: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, f"Error: {printable_lines(message)}")


def columns(rows: Iterable[Sequence[str]], align: str) -> list[str]:
    """The rows as lines, with their cells lined up. `align` has a < or a > for each column."""
    from rich.cells import cell_len

    cells = [[_encodable(printable(cell), sys.stdout) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*cells)]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    return ["  " + "  ".join(map(padded, row, widths, align)).rstrip() for row in cells]


def _encodable(text: str, stream: TextIO | None) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:  # it was closed before we began
        return
    try:
        stream.write(f"{_encodable(text, stream)}\n")
        stream.flush()
    except OSError:
        # Or Python would try to flush the rest at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
