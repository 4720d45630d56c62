"""Connect Four: take turns to drop a stone into a column. The first with four in a line wins.

A position is one int. Each column has a bit for each row and one to spare. From the bottom, it
holds a 1 for each of the first player's stones and a 0 for each of the second's, then a 1 that
marks where the next stone would land:

    4  9 14 19        . . . .        0 0 0 0
    3  8 13 18        . . . .        0 0 0 0
    2  7 12 17        . . . .        0 1 0 0
    1  6 11 16        . O . .        0 0 1 0
    0  5 10 15        . X X .        1 1 1 1
     the bits         a board       its position
"""

from collections.abc import Iterator

import zermelo


class ConnectFour(
    zermelo.Symmetries, zermelo.SearchHooks, zermelo.Presentation, zermelo.Commentary, zermelo.Game
):
    """Drop stones into columns to make four in a line. A move is a column, counted from 1."""

    version = 1

    def __init__(self, width: int = 7, height: int = 6) -> None:
        if min(width, height) < 1 or width * (height + 1) > 256:
            raise ValueError(
                f"width and height must be at least 1, and width * (height + 1) at most 256, "
                f"not {width} and {height}"
            )
        self.width, self.height = width, height
        self.stride = height + 1
        self.column = (1 << self.stride) - 1
        self.bottom = sum(1 << column * self.stride for column in range(width))
        self.cells = self.bottom * ((1 << height) - 1)
        # The top row, and every second one below it.
        self._reply_rows = self.bottom * sum(1 << row for row in range(height - 1, -1, -2))
        # Shifts that double in length, each with the cells that it keeps within their column.
        shifts = [1 << step for step in range((height - 1).bit_length())]
        self.falls = [(shift, self.bottom * ((1 << height - shift) - 1)) for shift in shifts]

    def start(self) -> int:
        return self.bottom

    def stones(self, p: int) -> int:
        """The occupied cells: all that lie below a set bit of their column."""
        below = p >> 1 & self.cells
        for shift, within in self.falls:
            below |= below >> shift & within
        return below

    def tier(self, p: int) -> int:
        return self.stones(p).bit_count()

    def turn(self, p: int) -> int:
        return self.tier(p) % 2

    def has_four(self, stones: int) -> bool:
        fours = 0
        for step in (1, self.stride, self.stride - 1, self.stride + 1):
            pairs = stones & stones >> step
            fours |= pairs & pairs >> 2 * step
        return fours != 0

    def payoff(self, p: int) -> int | None:
        stones = self.stones(p)
        if self.has_four(stones & p if self.turn(p) else stones & ~p):
            return self.loss(p)
        return 0 if stones == self.cells else None

    def moves(self, p: int) -> Iterator[tuple[int, int]]:
        landings, turn = (self.stones(p) + self.bottom) & self.cells, self.turn(p)
        while landings:
            landing = landings & -landings
            landings ^= landing
            yield self._column_of(landing), self._drop(p, landing, turn)

    def _column_of(self, cell: int) -> int:
        return (cell.bit_length() - 1) // self.stride + 1

    def _drop(self, p: int, landing: int, turn: int) -> int:
        """The mark moves up, and leaves behind it a 0 for the second player or a 1."""
        return p + (landing if turn else 2 * landing)

    def canonical(self, p: int) -> int:
        return min(p, self._mirrored(p))

    def images(self, p: int) -> tuple[int, int]:
        return p, self._mirrored(p)

    def _mirrored(self, p: int) -> int:
        mirrored = 0
        for column in range(self.width):
            mirrored = mirrored << self.stride | p >> column * self.stride & self.column
        return mirrored

    def limits(self) -> tuple[int, int]:
        return 0, self.bottom * self.column

    # For search.

    def _threats(self, stones: int) -> int:
        """The cells where one more stone would make four."""
        cells = (stones & stones << 1 & stones << 2) << 1
        for step in (self.stride, self.stride - 1, self.stride + 1):
            pairs = stones & stones >> step
            threes, split = pairs & stones >> 2 * step, stones >> 3 * step
            cells |= threes >> step | threes << 3 * step
            cells |= (pairs & split) << 2 * step | (stones & pairs >> 2 * step) << step
        return cells & self.cells

    def _tactics(self, stones: int, own: int) -> tuple[int, int, int]:
        """The opponent's threats, the landings that win, and those that do not lose at once."""
        landings = (stones + self.bottom) & self.cells
        dangers = self._threats(stones ^ own) & ~stones
        forced = landings & dangers
        safe = 0 if forced & forced - 1 else (forced or landings) & ~(dangers >> 1)
        return dangers, landings & self._threats(own), safe

    def candidates(self, p: int) -> Iterator[tuple[int, int, int]]:
        """A win, or else the safe moves: forks, then those with most threats, then the central."""
        stones, turn = self.stones(p), self.turn(p)
        own = stones & ~p if turn else stones & p
        dangers, wins, safe = self._tactics(stones, own)
        landings = wins & -wins or safe
        while landings:
            landing = landings & -landings
            landings ^= landing
            threats = self._threats(own | landing) & ~stones & ~(dangers << 1)
            urgent = threats & (stones | landing) + self.bottom
            is_fork = urgent & (urgent - 1 | threats >> 1) != 0
            column, merit = self._column_of(landing), threats.bit_count() + 8 * is_fork
            priority = 2 * self.width * merit - abs(2 * column - self.width - 1)
            yield column, self._drop(p, landing, turn), priority

    def bounds(self, p: int) -> tuple[tuple[int, int], tuple[int, int]]:
        stones, win = self.stones(p), self.win(p)
        own = stones & p if win > 0 else stones & ~p
        dangers, wins, safe = self._tactics(stones, own)
        left = (self.cells & ~stones).bit_count()
        worst, best = (-win if left >= 4 else 0, 4), (win if left >= 3 else 0, 3)
        if wins:
            worst = best = win, 1
        elif not safe:
            worst = best = -win, 2
        else:
            filled, replies = self._follow_up(stones, dangers)
            plies = filled.bit_count()
            if plies % 2 == 0 and not self.has_four(own | filled & ~replies):
                best = (-win, plies) if self.has_four(stones ^ own | replies) else (0, 0)
        return (worst, best) if win > 0 else (best, worst)

    def _follow_up(self, stones: int, dangers: int) -> tuple[int, int]:
        """The cells that may yet be filled if the opponent follows up, and those it is sure of.

        It replies to each move with the cell above, and so gets every second cell of a column, up
        to the top or to a threat of its own. Where that leaves a landing over, it replies with
        another such landing, so the plan needs an even number of cells. If the number is odd, it
        takes the other rows in one column, where they lead to a threat.
        """
        empty = self.cells & ~stones
        covered = empty & ~(stones + self.bottom)
        odd = dangers & covered & ~self._reply_rows if empty.bit_count() % 2 else 0
        replies = covered & (self._reply_rows ^ self.stones((odd & -odd) << 1))
        ends = replies & dangers | self.bottom << self.height
        filled = empty & (ends ^ ends - self.bottom)  # up to each column's lowest end
        return filled, filled & replies

    def evaluate(self, p: int) -> float:
        """Short of a win, the first player's lead in threats."""
        stones = self.stones(p)
        first, second = (self._threats(stones & side) & ~stones for side in (p, ~p))
        return (first.bit_count() - second.bit_count()) / 256

    def show(self, p: int) -> str:
        """The rows from the top, joined by /. X is the first player."""
        stones = self.stones(p)

        def cell(column: int, row: int) -> str:
            bit = 1 << column * self.stride + row
            return "." if not stones & bit else "X" if p & bit else "O"

        rows = reversed(range(self.height))
        return "/".join("".join(cell(c, row) for c in range(self.width)) for row in rows)

    def draw(self, p: int) -> str:
        rows = [*self.show(p).split("/"), range(1, self.width + 1)]
        room = len(str(self.width)) + 1
        return "\n".join("".join(f"{cell:>{room}}" for cell in row) for row in rows)

    def sides(self) -> tuple[str, str]:
        return "Red", "Yellow"

    def picture(self, p: int) -> zermelo.Picture:
        """Each cell is named after its column, so a click anywhere in it drops a stone."""
        names = [[str(column) for column in range(1, self.width + 1)]] * self.height
        pieces = {"X": "red", "O": "yellow"}
        caption = "Red is the first player."
        rows = self.show(p).split("/")
        return zermelo.Picture(rows, pieces=pieces, names=names, style="holes", caption=caption)

    def parse(self, text: str) -> int:
        """The text of `show`, or the columns played: 4453, or 4,4,10,3 on a wide board."""
        text = text.strip().upper()
        if any(cell in text for cell in "XO./") and not any(map(str.isdigit, text)):
            return self._parse_rows(text.replace(" ", "").split("/"))
        spaced = text.replace(",", " ").split()
        run_together = len(spaced) == 1 and self.width <= 9  # on a wide board, 11 is one column
        p = self.start()
        for ply, column in enumerate(spaced[0] if run_together else spaced, 1):
            if self.payoff(p) is not None:
                raise ValueError(f"move {ply} ({column}) comes after the end of the game")
            after = next((q for move, q in self.moves(p) if str(move) == column), None)
            if after is None:
                exists = column in map(str, range(1, self.width + 1))
                fault = "a full column" if exists else f"not a column from 1 to {self.width}"
                hint = ". Put commas between the columns" * (len(column) > 1 and not exists)
                raise ValueError(f"move {ply} ({column}) is {fault}{hint}")
            p = after
        return p

    def _parse_rows(self, rows: list[str]) -> int:
        if len(rows) != self.height or any(len(row) != self.width for row in rows):
            raise ValueError(f"write {self.height} rows of {self.width} cells, joined by /")
        p = 0
        for column in range(self.width):
            stack = "".join(row[column] for row in rows).lstrip(".")
            if set(stack) - set("XO"):
                raise ValueError(f"column {column + 1} must be dots above a stack of X and O")
            p |= int("1" + stack.replace("X", "1").replace("O", "0"), 2) << column * self.stride
        stones = self.stones(p)
        if (stones & p).bit_count() - (stones & ~p).bit_count() not in (0, 1):
            raise ValueError("X moves first, so X has as many stones as O, or one more")
        if self.has_four(stones & ~p if self.turn(p) else stones & p):
            raise ValueError("a move was made after the game was won")
        return p
