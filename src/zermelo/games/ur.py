"""The Royal Game of Ur, by Irving Finkel's rules: race your pieces along a path and off its end.

     4*  3   2   1          14* 13      the first player's own squares
     5   6   7   8*  9  10  11  12      the shared row
     4*  3   2   1          14* 13      the second player's own

Toss four coins, and move one piece by the number of heads, if you can. A piece enters from 0, and
leaves by landing exactly on 15. It may not land on one of its own side. In the shared row it sends
an enemy back to 0, but an enemy on 8 is safe. A rosette (*) gives another roll.

A side is one int: bit n is set if it has a piece on square n, and the bits from 15 up count the
pieces that are home. A roll that leaves no choice is played at once.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import zermelo

HOME = 15
PATH = (1 << HOME) - 2
SHARED = (1 << 13) - (1 << 5)
SAFE = 1 << 8
ROSETTES = 1 << 4 | SAFE | 1 << 14
WAYS_TO_ROLL = (1, 4, 6, 4, 1)
PLAYERS = ("first", "second")
COLOURS = ("white", "black")
_BESIDE, _OWN = (None, None, None, None, 0, HOME), (4, 3, 2, 1, None, None, 14, 13)
# The picture's rows: their squares, and the players who use them.
PLAN = (_BESIDE, (0,)), (_OWN, (0,)), (range(5, 13), (0, 1)), (_OWN, (1,)), (_BESIDE, (1,))


class Position(NamedTuple):
    turn: int
    mine: int  # the side whose turn it is
    theirs: int
    roll: int  # 0 before the coins are tossed


class Ur(zermelo.Symmetries, zermelo.Presentation, zermelo.Commentary, zermelo.Game):
    """The Royal Game of Ur, by Finkel's rules. A move is the square to move from; 0 enters."""

    version = 1

    def __init__(self, pieces: int = 7) -> None:
        if not 1 <= pieces <= 7:
            raise ValueError(f"pieces must be from 1 to 7, not {pieces}")
        self.pieces = pieces
        self.all_home = pieces << HOME

    def start(self) -> Position:
        return Position(0, 0, 0, 0)

    def turn(self, p: Position) -> int:
        return p.turn

    def payoff(self, p: Position) -> int | None:
        return self.loss(p) if p.theirs == self.all_home else None

    def waiting(self, side: int) -> int:
        return self.pieces - (side >> HOME) - (side & PATH).bit_count()

    def movable(self, p: Position, roll: int) -> int:
        """A bit for each square from which a piece can move so far."""
        pieces = p.mine & PATH | (1 if self.waiting(p.mine) else 0)
        free = PATH & ~p.mine & ~(p.theirs & SAFE) | 1 << HOME
        return pieces & free >> roll if roll else 0

    def after(self, p: Position, piece: int, roll: int) -> Position:
        landing = piece << roll
        mine, theirs = p.mine - (piece & PATH) + landing, p.theirs & ~(landing & SHARED)
        if landing & ROSETTES:
            return Position(p.turn, mine, theirs, 0)
        return Position(1 - p.turn, theirs, mine, 0)

    def outcomes(self, p: Position) -> Iterator[tuple[int, Position, int]]:
        if not p.roll:
            for roll, ways in enumerate(WAYS_TO_ROLL):
                movable = self.movable(p, roll)
                if movable.bit_count() > 1:
                    yield roll, p._replace(roll=roll), ways
                else:  # with no piece to move, the turn just passes
                    yield roll, self.after(p, movable, roll), ways

    def moves(self, p: Position) -> Iterator[tuple[int, Position]]:
        movable = self.movable(p, p.roll)
        while movable:
            piece = movable & -movable
            movable ^= piece
            yield piece.bit_length() - 1, self.after(p, piece, p.roll)

    def canonical(self, p: Position) -> Position:
        """The sides are alike, and so are all wins."""
        return Position(0, 0 if p.theirs == self.all_home else p.mine, p.theirs, p.roll)

    def images(self, p: Position) -> tuple[Position, Position]:
        return p, p._replace(turn=1 - p.turn)

    def tier(self, p: Position) -> int:
        """Progress from square 13 on, where no piece can be sent back."""
        return 8 * self.pieces if p.theirs == self.all_home else (p.mine >> 13) + (p.theirs >> 13)

    def limits(self) -> tuple[Position, Position]:
        return self.start(), Position(1, self.all_home, self.all_home, 4)

    def show(self, p: Position) -> str:
        """The square of each of the first player's pieces, then the second's, and what is next."""

        def squares(side: int) -> str:
            on_path = [square for square in range(1, HOME) if side >> square & 1]
            return " ".join(map(str, [0] * self.waiting(side) + on_path + [HOME] * (side >> HOME)))

        first, second = (p.theirs, p.mine) if p.turn else (p.mine, p.theirs)
        task = f"move {p.roll}" if p.roll else "roll"
        return f"{squares(first)} v {squares(second)}, {PLAYERS[p.turn]} to {task}"

    def draw(self, p: Position) -> str:
        """The board as above, with X for the first player's pieces and O for the second's."""
        first, second = (p.theirs, p.mine) if p.turn else (p.mine, p.theirs)

        def cell(square: int, crosses: int, noughts: int) -> str:
            bit = 1 << square
            mark = (
                "X" if crosses & bit else "O" if noughts & bit else "*" if ROSETTES & bit else " "
            )
            return f"{square:2}[{mark}]"

        def own_row(side: int, crosses: int, noughts: int) -> str:
            cells = [
                cell(s, crosses, noughts) if s else " " * 5 for s in (4, 3, 2, 1, 0, 0, 14, 13)
            ]
            return f"{' '.join(cells)}    {self.waiting(side)} waiting, {side >> HOME} home"

        shared_row = " ".join(cell(square, first, second) for square in range(5, 13))
        return "\n".join([own_row(first, first, 0), shared_row, own_row(second, 0, second)])

    def sides(self) -> tuple[str, str]:
        return "White", "Black"

    def picture(self, p: Position) -> zermelo.Picture:
        """Pieces wait, and come home, beside the board. Only the mover's squares have names."""
        sides = (p.theirs, p.mine) if p.turn else (p.mine, p.theirs)

        def mark(square: int | None, players: tuple[int, ...]) -> str:
            if square is None:
                return " "
            for player in players:
                side, colour = sides[player], COLOURS[player]
                if square in (0, HOME):
                    count = side >> HOME if square else self.waiting(side)
                    return f"{colour} {count}" if count else "home" if square else "start"
                if side >> square & 1:
                    return colour
            return "\N{BLACK FLORETTE}" if ROSETTES >> square & 1 else "."

        roll = f" {COLOURS[p.turn].title()} has rolled {p.roll}." if p.roll else ""
        return zermelo.Picture(
            [[mark(square, players) for square in row] for row, players in PLAN],
            names=[
                [str(square) if p.turn in players and square is not None else "" for square in row]
                for row, players in PLAN
            ],
            shaded=[(1, 0), (1, 6), (2, 3), (3, 0), (3, 6)],
            caption=f"White is the first player.{roll}",
        )

    def explain(self, p: Position, roll: int) -> str | None:
        """A roll that leaves no choice is played at once, which would look like a jump."""
        if p.roll or (movable := self.movable(p, roll)).bit_count() > 1:
            return None
        rolls, square = f"{self.sides()[p.turn]} rolls {roll}", movable.bit_length() - 1
        if not movable:
            return f"{rolls} and cannot move, so the turn passes."
        origin = f"from {square}" if square else "a new piece"
        target = "home" if square + roll == HOME else f"to {square + roll}"
        return f"{rolls}, and can only move {origin} {target}."

    def parse(self, text: str) -> Position:
        words = " ".join(text.lower().replace(",", " ").split())
        found = re.fullmatch(r"([\d ]+)v([\d ]+)(first|second) to (?:roll|move ([1-4]))", words)
        if not found:
            raise ValueError(
                "write each player's squares, with 0 for a piece that waits and 15 for one that is "
                "home, then what is next: '1 8 v 0 15, first to roll', or 'second to move 3'"
            )
        sides = [self._parse_side(found[i + 1], player) for i, player in enumerate(PLAYERS)]
        turn = PLAYERS.index(found[3])
        p = Position(turn, sides[turn], sides[1 - turn], int(found[4] or 0))
        if both := p.mine & p.theirs & SHARED:
            raise ValueError(f"both players have a piece on square {both.bit_length() - 1}")
        if p.mine == self.all_home or (p.theirs == self.all_home and p.roll):
            raise ValueError("play went on after the game was won")
        if p.roll and self.movable(p, p.roll).bit_count() < 2:
            played = self.show(self.after(p, self.movable(p, p.roll), p.roll))
            raise ValueError(f"a roll of {p.roll} leaves no choice, and leads to '{played}'")
        return p

    def _parse_side(self, text: str, player: str) -> int:
        squares = [int(word) for word in text.split()]
        if len(squares) != self.pieces:
            raise ValueError(
                f"the {player} player needs a square for each piece: {self.pieces}, "
                f"not {len(squares)}. A piece that waits is on 0, and one that is home on 15"
            )
        for square in squares:
            if square > HOME:
                raise ValueError(f"a square is from 0 to {HOME}, not {square}")
            if 0 < square < HOME and squares.count(square) > 1:
                raise ValueError(f"the {player} player has two pieces on square {square}")
        return sum(1 << square for square in squares if square)
