"""Tic-tac-toe: take turns to mark a cell. The first to fill a row, column or diagonal wins."""

from collections.abc import Iterator

import zermelo

EMPTY, X, O = 0, 1, 2  # noqa: E741
MARKS = ".XO"
COLUMNS = "abcdefghijk"

Board = tuple[int, ...]  # row by row


class TicTacToe(zermelo.Symmetries, zermelo.Presentation, zermelo.Commentary, zermelo.Game):
    """Fill a row, a column or a diagonal of a square board. X moves first."""

    version = 1

    def __init__(self, size: int = 3) -> None:
        if not 1 <= size <= 11:
            raise ValueError(f"size must be from 1 to 11, not {size}")
        self.size = size
        rows = [[row * size + column for column in range(size)] for row in range(size)]
        diagonals = [[rows[i][i] for i in range(size)], [rows[i][-1 - i] for i in range(size)]]
        self.lines = rows + [list(column) for column in zip(*rows)] + diagonals
        self.names = [f"{COLUMNS[c]}{size - r}" for r in range(size) for c in range(size)]
        self.symmetries = []
        for _ in range(4):
            rows = [list(column) for column in zip(*rows[::-1])]  # a quarter turn
            self.symmetries.append([cell for row in rows for cell in row])
            self.symmetries.append([cell for row in rows for cell in row[::-1]])

    def start(self) -> Board:
        return (EMPTY,) * self.size**2

    def turn(self, board: Board) -> int:
        return self.tier(board) % 2

    def tier(self, board: Board) -> int:
        return len(board) - board.count(EMPTY)

    def payoff(self, board: Board) -> int | None:
        if self.has_line(board, X):
            return 1
        if self.has_line(board, O):
            return -1
        return None if EMPTY in board else 0

    def has_line(self, board: Board, mark: int) -> bool:
        return any(all(board[cell] == mark for cell in line) for line in self.lines)

    def moves(self, board: Board) -> Iterator[tuple[str, Board]]:
        mark = O if self.turn(board) else X
        for cell, content in enumerate(board):
            if content == EMPTY:
                yield self.names[cell], board[:cell] + (mark,) + board[cell + 1 :]

    def canonical(self, board: Board) -> Board:
        return max(self.images(board))

    def images(self, board: Board) -> Iterator[Board]:
        for cells in self.symmetries:
            yield tuple([board[cell] for cell in cells])

    def show(self, board: Board) -> str:
        cells = "".join(MARKS[content] for content in board)
        return "/".join(cells[i : i + self.size] for i in range(0, len(cells), self.size))

    def draw(self, board: Board) -> str:
        rows = self.show(board).split("/")
        lines = [f"{self.size - i:2} {' '.join(row)}" for i, row in enumerate(rows)]
        return "\n".join([*lines, "   " + " ".join(COLUMNS[: self.size])])

    def sides(self) -> tuple[str, str]:
        return "X", "O"

    def picture(self, board: Board) -> zermelo.Picture:
        return zermelo.Picture(self.show(board).split("/"))

    def parse(self, text: str) -> Board:
        rows = text.upper().replace(" ", "").split("/")
        if len(rows) != self.size or any(len(row) != self.size for row in rows):
            raise ValueError(f"write {self.size} rows of {self.size} cells, joined by /")
        if strange := set("".join(rows)) - set(MARKS):
            raise ValueError(f"a cell is X, O or a dot, not {min(strange)!r}")
        board = tuple(MARKS.index(cell) for row in rows for cell in row)
        if board.count(X) - board.count(O) not in (0, 1):
            raise ValueError("X moves first, so X has as many marks as O, or one more")
        if self.has_line(board, O if self.turn(board) else X):
            raise ValueError("a move was made after the game was won")
        return board
