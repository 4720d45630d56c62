"""Go: take turns to place a stone or to pass. Two passes in a row end the game.

Stones of one colour that touch form a group, and the empty points beside it are its liberties. A
move captures each enemy group that it leaves without any. It may not leave its own group without
any (suicide), nor bring back the board as it was before the opponent's last move (ko). Longer
repetitions are allowed, and endless play pays 0.

A player's area is their stones, and the empty points that reach only those. Black moves first, and
is paid Black's area less White's, less the komi.

A set of points is an int, with a bit for each:

    3  6 7 8
    2  3 4 5
    1  0 1 2
       a b c
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import zermelo

MOST_POINTS = 16
COLUMNS = "abcdefghjklmnopq"  # as on a real board, there is no i
PLAYERS = ("black", "white")
PASSES = ("", ", 1 pass", ", 2 passes")


class Position(NamedTuple):
    turn: int
    ko: int  # the set of points, one at most, where the mover may not take back at once
    mine: int  # the stones of the player whose turn it is
    theirs: int
    passes: int  # in a row


class Go(zermelo.Symmetries, zermelo.Presentation, zermelo.Commentary, zermelo.Game):
    """Go on a small board, with area scoring and basic ko. The payoff is Black's margin."""

    version = 1

    def __init__(self, width: int = 3, height: int = 3, komi: float = 0) -> None:
        if min(width, height) < 1:
            raise ValueError(f"width and height must be at least 1, not {width} and {height}")
        if width * height > MOST_POINTS:
            raise ValueError(
                f"{width}x{height} has roughly {_legal_boards(width, height)} legal boards. "
                f"Choose at most {MOST_POINTS} points, such as 4x4, which has 2.4e7"
            )
        if not -1000 <= komi <= 1000:
            raise ValueError(f"komi must be from -1000 to 1000, not {komi}")
        self.width, self.height = width, height
        self.komi = int(komi) if komi == int(komi) else komi
        self._board = (1 << width * height) - 1
        left = sum(1 << row * width for row in range(height))
        self._off_left, self._off_right = self._board ^ left, self._board ^ left << width - 1
        self._names = [f"{COLUMNS[c]}{r + 1}" for r in range(height) for c in range(width)]
        self._symmetries = _symmetries(width, height)

    def start(self) -> Position:
        return Position(0, 0, 0, 0, 0)

    def turn(self, p: Position) -> int:
        return p.turn

    def _empty(self, p: Position) -> int:
        return self._board ^ p.mine ^ p.theirs

    def _beside(self, points: int) -> int:
        across = (points & self._off_left) >> 1 | (points & self._off_right) << 1
        return (across | points >> self.width | points << self.width) & self._board

    def _cut_off(self, points: int, goals: int) -> int:
        """Those of the points from which no path through the others leads to a goal."""
        while goals := points & self._beside(goals):
            points ^= goals
        return points

    def _place(self, p: Position, point: int) -> Position:
        """The position after a stone is placed, and has made its captures."""
        captured = self._cut_off(p.theirs, self._empty(p) ^ point)
        theirs = p.theirs ^ captured
        # Only a lone stone that took one, and has no other liberty, can be taken straight back.
        is_ko = captured.bit_count() == 1 and self._beside(point) & ~theirs == captured
        return Position(1 - p.turn, captured if is_ko else 0, theirs, p.mine | point, 0)

    def moves(self, p: Position) -> Iterator[tuple[str, Position]]:
        points = self._empty(p) ^ p.ko
        while points:
            point = points & -points
            points ^= point
            after = self._place(p, point)
            if not self._cut_off(after.theirs, self._empty(after)):
                yield self._name(point), after
        yield "pass", Position(1 - p.turn, 0, p.theirs, p.mine, p.passes + 1)

    def payoff(self, p: Position) -> float | None:
        if p.passes < 2:
            return None
        mine = p.mine | self._cut_off(self._empty(p), p.theirs)
        theirs = p.theirs | self._cut_off(self._empty(p), p.mine)
        return self.win(p) * (mine.bit_count() - theirs.bit_count()) - self.komi

    def canonical(self, p: Position) -> Position:
        """The board may be turned and reflected. Without komi, the colours are alike too."""
        least = p.ko << 32 | p.mine << 16 | p.theirs
        for to in self._symmetries:
            ko, mine, theirs = _image(p.ko, to), _image(p.mine, to), _image(p.theirs, to)
            least = min(least, ko << 32 | mine << 16 | theirs)
        turn = p.turn if self.komi else 0
        return Position(turn, least >> 32, least >> 16 & 0xFFFF, least & 0xFFFF, p.passes)

    def images(self, p: Position) -> Iterator[Position]:
        for turn in range(2):
            if turn == p.turn or not self.komi:
                yield p._replace(turn=turn)
                for to in self._symmetries:
                    ko, mine, theirs = _image(p.ko, to), _image(p.mine, to), _image(p.theirs, to)
                    yield Position(turn, ko, mine, theirs, p.passes)

    def limits(self) -> tuple[Position, Position]:
        return self.start(), Position(1, self._board, self._board, self._board, 2)

    def evaluate(self, p: Position) -> float:
        """Black's lead in stones, less the komi."""
        return self.win(p) * (p.mine.bit_count() - p.theirs.bit_count()) - self.komi

    # For people.

    def _name(self, point: int) -> str:
        return self._names[point.bit_length() - 1]

    def _rows(self, p: Position) -> list[str]:
        """From the top. X is Black."""
        black, white = (p.theirs, p.mine) if p.turn else (p.mine, p.theirs)
        marks = "".join(".XO"[(black >> i & 1) + 2 * (white >> i & 1)] for i in range(MOST_POINTS))
        return [marks[r * self.width :][: self.width] for r in reversed(range(self.height))]

    def show(self, p: Position) -> str:
        """The rows, the player to move, and any ko or passes: .X./XO./O.. black, 1 pass."""
        ko = f", ko {self._name(p.ko)}" if p.ko else ""
        return f"{'/'.join(self._rows(p))} {PLAYERS[p.turn]}{ko}{PASSES[p.passes]}"

    def draw(self, p: Position) -> str:
        rows = [f"{self.height - i:2} {' '.join(row)}" for i, row in enumerate(self._rows(p))]
        return "\n".join([*rows, "   " + " ".join(COLUMNS[: self.width])])

    def sides(self) -> tuple[str, str]:
        return "Black", "White"

    def picture(self, p: Position) -> zermelo.Picture:
        rows, columns = range(self.height), range(self.width)
        lines = [((row, 0), (row, columns[-1])) for row in rows]
        lines += [((0, column), (rows[-1], column)) for column in columns]
        lacks_i = self.width > COLUMNS.index("j")  # and so has one row
        ko = f" There is a ko at {self._name(p.ko)}." if p.ko else ""
        passed = ("", " The last move was a pass.", " Both have passed.")[p.passes]
        return zermelo.Picture(
            self._rows(p),
            pieces={"X": "black", "O": "white"},
            names=[self._names] if lacks_i else None,
            lines=lines,
            caption=f"Black is the first player.{ko}{passed}",
        )

    def parse(self, text: str) -> Position:
        """The text of `show`, or the moves played: b2 a2 pass."""
        text = " ".join(text.lower().replace(",", " ").split())
        if re.match(r"[a-z]\d|pass|$", text):
            return self._parse_moves(text.split())
        found = re.fullmatch(
            r"([xo./ ]+)(black|white|b|w)(?: to (?:move|play))?"
            r"(?: ko (\w+))?(?: ([012]) pass(?:es)?)?",
            text,
        )
        if not found:
            raise ValueError(
                "write rows of X (black), O (white) and dots, joined by /, then who is to move, "
                f"as in '{self.show(self.start())}'. Add 'ko a1', '1 pass' or '2 passes' if need "
                "be. Or write the moves played: 'a1 pass'"
            )
        black, white = self._parse_rows(found[1].replace(" ", "").split("/"))
        turn = int(found[2].startswith("w"))
        mine, theirs = (white, black) if turn else (black, white)
        p = Position(turn, 0, mine, theirs, int(found[4] or 0))
        for player, stones in zip(PLAYERS, (black, white)):
            if dead := self._cut_off(stones, self._empty(p)):
                raise ValueError(f"the {player} group at {self._name(dead)} has no liberties")
        return self._with_ko(p, found[3]) if found[3] else p

    def _parse_rows(self, rows: list[str]) -> tuple[int, int]:
        if len(rows) != self.height or any(len(row) != self.width for row in rows):
            raise ValueError(f"write {self.height} rows of {self.width} points, joined by /")
        marks = "".join(reversed(rows))
        black, white = (sum(1 << i for i, m in enumerate(marks) if m == mark) for mark in "xo")
        return black, white

    def _with_ko(self, p: Position, name: str) -> Position:
        if p.passes:
            raise ValueError("a pass lifts the ko, so give a ko or passes, not both")
        point = self._point(name)
        if not point & self._empty(p) or not self._place(p, point).ko:
            raise ValueError(f"there is no ko at {name}: no lone stone can take one back there")
        return p._replace(ko=point)

    def _point(self, name: str) -> int:
        return 1 << self._names.index(name) if name in self._names else 0

    def _parse_moves(self, moves: list[str]) -> Position:
        p = self.start()
        for ply, move in enumerate(moves, 1):
            after = dict(self.moves(p)) if self.payoff(p) is None else {}
            if move not in after:
                raise ValueError(f"move {ply} ({move}) {self._why_illegal(p, self._point(move))}")
            p = after[move]
        return p

    def _why_illegal(self, p: Position, point: int) -> str:
        if self.payoff(p) is not None:
            return "comes after the end of the game"
        if not point:
            return f"is neither pass nor a point from a1 to {self._names[-1]}"
        if not point & self._empty(p):
            return "is on a stone"
        return "takes back a ko at once" if point == p.ko else "is suicide"


def _symmetries(width: int, height: int) -> list[list[int]]:
    """For each way to turn or reflect the board, the images of a set's low byte, then its high."""
    grid = [[row * width + column for column in range(width)] for row in range(height)]
    grids = [grid, [list(column) for column in zip(*grid)]] if width == height else [grid]
    orders = {
        tuple(point for row in rows[::down] for point in row[::across])
        for rows in grids
        for down in (1, -1)
        for across in (1, -1)
    }
    sets = [byte << shift for shift in (0, 8) for byte in range(256)]
    return [
        [sum(1 << to for at, to in enumerate(order) if points >> at & 1) for points in sets]
        for order in sorted(orders)[1:]  # the first changes nothing
    ]


def _image(points: int, images: list[int]) -> int:
    return images[points & 255] | images[256 + (points >> 8 & 255)]


def _legal_boards(width: int, height: int) -> str:
    """By Tromp and Farnebäck's formula, 0.85 * 0.9655 ** (m + n) * 2.9757 ** (m * n)."""
    logarithm = 473_594 * width * height - 15_232 * (width + height) - 70_250  # in millionths
    exponent, rest = divmod(logarithm, 10**6)
    return f"{10 ** (rest / 10**6):.1f}e{exponent}"
