"""A board in a terminal."""

from typing import Any

from zermelo.model.boards.board import Board, Spot
from zermelo.model.text import printable


def as_text(record: dict[str, Any]) -> str:
    from rich.cells import cell_len

    board = Board(record)
    rows = [[""] * board.width for _ in range(board.height)]
    for spot in board.spots():
        rows[spot.y][spot.x] = printable(_shown(spot))
    rows += [list(map(printable, board.files))] * bool(board.files)
    if board.ranks:
        rows = [[rank, *row] for rank, row in zip([*board.ranks, ""], rows)]
    widths = [max(1, *map(cell_len, column)) for column in zip(*rows)]
    gap = " " if max(widths[bool(board.ranks) :]) < 3 else "  "
    padded = ([" " * (n - cell_len(cell)) + cell for cell, n in zip(row, widths)] for row in rows)
    lines = [gap.join(row).rstrip() for row in padded]
    return "\n".join([*lines, *[printable(board.caption)] * bool(board.caption)])


def _shown(spot: Spot) -> str:
    """A stone is shown as the game's own mark for it, if it has one."""
    text, colour = spot.piece
    if colour is None:
        return text.strip() or "."
    if spot.mark.partition(" ")[0] != colour:
        return spot.mark
    return f"({text})" if text else colour
