"""Checkers, or English draughts, with tables of its endgames.

A man steps diagonally forwards, and a king in any diagonal direction. A piece captures by jumping
the same way over an enemy, to an empty square. A player who can capture must, and the piece jumps
on for as long as it can. A man that reaches the far row is crowned, which ends the move. Black
moves first, and whoever cannot move has lost.
"""

from collections.abc import Iterator

import zermelo
from zermelo.games.checkers import _notation, _numbering
from zermelo.games.checkers._board import (
    ARMY,
    BLACK,
    BOARD,
    BOTTOM_HALF,
    BOTTOM_ROW,
    OPENING,
    TOP_HALF,
    TOP_ROW,
    WHITE,
    Position,
    between,
    beyond,
    each,
    neighbours,
    rotated,
    subsets,
)

__all__ = ["Checkers"]

# By the number of pieces: the longest win of king against king, two kings against one in the double
# corner, and the longest win of all with four.
_STARTS = {2: "B:WK29:BK4", 3: "B:WK32:BK1,K5", 4: "B:W30,32:B1,23"}


class Checkers(
    zermelo.Symmetries, zermelo.DenseTables, zermelo.Presentation, zermelo.Commentary, zermelo.Game
):
    """English draughts: every position of at most so many pieces. Black is the first player."""

    version = 1

    def __init__(self, pieces: int = 4) -> None:
        if not 2 <= pieces <= 2 * ARMY:
            raise ValueError(f"pieces must be from 2 to {2 * ARMY}, not {pieces}")
        self.pieces = pieces

    def start(self) -> Position:
        return OPENING if self.pieces == 2 * ARMY else self.parse(_STARTS[min(self.pieces, 4)])

    def turn(self, p: Position) -> int:
        return p.turn

    def moves(self, p: Position) -> Iterator[tuple[str, Position]]:
        own, enemies = _sides(p)
        if _can_capture(p):
            for piece in each(own):
                for route, landing, taken in _jumps(p, piece, enemies):
                    yield _notation.jump(route), _after(p, piece, landing, taken)
        else:
            for piece in each(own):
                down, up = _headings(p, piece)
                for target in each(neighbours(down, up) & _empty(p)):
                    yield _notation.step(piece, target), _after(p, piece, target, 0)

    def stuck(self, p: Position) -> int:
        return self.loss(p)

    def canonical(self, p: Position) -> Position:
        """Black is to move, if need be after turning the board round and exchanging the colours."""
        return p if p.turn == BLACK else self.images(p)[1]

    def images(self, p: Position) -> tuple[Position, Position]:
        return p, Position(rotated(p.white), rotated(p.black), rotated(p.kings), 1 - p.turn)

    def positions(self) -> Iterator[Position]:
        for count in range(1, self.pieces + 1):
            for place in range(_numbering.CHOOSE[32][count]):
                occupied = _numbering.unrank(place, count, BOARD)
                for black in subsets(occupied):
                    white = occupied ^ black
                    if max(black.bit_count(), white.bit_count()) > ARMY:
                        continue
                    crowned = black & BOTTOM_ROW | white & TOP_ROW
                    for kings in subsets(occupied ^ crowned):
                        for turn in (BLACK, WHITE):
                            p = Position(black, white, kings | crowned, turn)
                            if _sides(p)[1] and _pieces_needed(p) <= self.pieces:
                                yield p

    def tier(self, p: Position) -> int:
        black, white = _numbering.force(p.black, p.kings), _numbering.force(p.white, p.kings)
        return _numbering.tier_of(black, white)

    def limits(self) -> tuple[Position, Position]:
        return Position(0, 0, 0, BLACK), Position(BOARD, BOARD, BOARD, WHITE)

    def evaluate(self, p: Position) -> float:
        """Black's lead in material, as a share of all that is left: who leads gains by trading."""

        def worth(pieces: int, far_half: int) -> int:
            men, kings = pieces & ~p.kings, pieces & p.kings
            return 10 * men.bit_count() + (men & far_half).bit_count() + 14 * kings.bit_count()

        black, white = worth(p.black, BOTTOM_HALF), worth(p.white, TOP_HALF)
        return (black - white) / (black + white + 10)

    def show(self, p: Position) -> str:
        """PDN's FEN: the side to move, White's squares and Black's. K marks a king."""
        return _notation.fen(p)

    def parse(self, text: str) -> Position:
        """The text of `show`, with ranges such as W21-32, or a game's moves in PDN."""
        return _notation.read(text, self.moves)

    def draw(self, p: Position) -> str:
        return _notation.diagram(p)

    def sides(self) -> tuple[str, str]:
        return "Black", "White"

    def picture(self, p: Position) -> zermelo.Picture:
        return _notation.picture(p)

    # For dense tables.

    def tables(self) -> dict[int, int]:
        return dict(sorted(_numbering.tables(self.pieces)))

    def slot(self, p: Position) -> int:
        return _numbering.slot(p)

    def position_at(self, tier: int, slot: int) -> Position | None:
        return _numbering.position_at(tier, slot)

    def unmoves(self, p: Position) -> Iterator[Position]:
        """A step taken back, unless a capture was there to be made instead."""
        for piece in each(_sides(p)[1]):
            up, down = _headings(p, piece)
            for origin in each(neighbours(down, up) & _empty(p)):
                before = _shifted(p, piece, origin)
                if not _can_capture(before):
                    yield before

    def table_for(self, p: Position) -> str:
        return f"pieces={_pieces_needed(p)}"


def _sides(p: Position) -> tuple[int, int]:
    """The mover's pieces, and the opponent's."""
    return (p.black, p.white) if p.turn == BLACK else (p.white, p.black)


def _empty(p: Position) -> int:
    return BOARD ^ p.black ^ p.white


def _headings(p: Position, pieces: int) -> tuple[int, int]:
    """Those of the pieces that may go down the board, and those that may go up."""
    return pieces & (p.black | p.kings), pieces & (p.white | p.kings)


def _can_capture(p: Position) -> bool:
    own, enemies = _sides(p)
    down, up = _headings(p, own)
    return beyond(down, up, enemies) & _empty(p) != 0


def _jumps(p: Position, piece: int, enemies: int) -> Iterator[tuple[int, int, int]]:
    """Each capture by this piece, carried to its end: the route, the last square, what it takes."""
    down, up = _headings(p, piece)
    empty = _empty(p) | piece  # a king may come back to the square that it left
    unfinished = [(_notation.extended(0, piece), piece, 0)]
    while unfinished:
        route, at, taken = unfinished.pop()
        landings = beyond(at if down else 0, at if up else 0, enemies ^ taken) & empty
        if taken and not landings:
            yield route, at, taken
        for to in each(landings):
            unfinished.append((_notation.extended(route, to), to, taken | between(at, to)))


def _shifted(p: Position, piece: int, target: int) -> Position:
    """With the piece on another square, and the other side to move."""

    def shift(pieces: int) -> int:
        return pieces ^ piece | target if pieces & piece else pieces

    return Position(shift(p.black), shift(p.white), shift(p.kings), 1 - p.turn)


def _after(p: Position, piece: int, target: int, taken: int) -> Position:
    black, white, kings, turn = _shifted(p, piece, target)
    kings |= black & BOTTOM_ROW | white & TOP_ROW
    return Position(black & ~taken, white & ~taken, kings & ~taken, turn)


def _pieces_needed(p: Position) -> int:
    """The least `pieces` whose tables hold `p`. A side with none left had one a move ago."""
    return max(p.black.bit_count(), 1) + max(p.white.bit_count(), 1)
