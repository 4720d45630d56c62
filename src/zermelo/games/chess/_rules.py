"""The rules of chess for up to five men, without castling or the 50-move rule."""

from collections.abc import Iterator
from functools import cache

import zermelo
from zermelo.games.chess import _notation as notation
from zermelo.games.chess._board import (
    BLACK,
    FILES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RANKS,
    WHITE,
    Board,
    Position,
    advance_of,
    colour_of,
    kind_of,
    man_at,
    man_of,
    movers,
    passer,
    played,
    put,
    square_of,
)
from zermelo.games.chess._tables import Numbering, images, lineups_from, placements

WORTH = 0, 100, 300, 300, 500, 900  # by kind, in hundredths of a pawn
HOMES = {
    "K": "e",
    "Q": "dcf",
    "R": "ahb",
    "B": "cfb",
    "N": "bgc",
    "P": "edf",
}  # files, at the start


@cache
def _shared() -> tuple[Board, Numbering]:
    return Board(), Numbering()


class Chess(
    zermelo.Symmetries, zermelo.DenseTables, zermelo.Presentation, zermelo.Commentary, zermelo.Game
):
    """A chess ending of up to five men, such as KQvKR. Positions are in FEN, and moves in UCI."""

    version = 1

    def __init__(self, material: str = "KRvK") -> None:
        self.material = notation.read_material(material)
        self._board, self._numbering = _shared()
        self._lineups = lineups_from(self.start().men)

    def start(self) -> Position:
        """The men are at home, but Black's keep off the files of White's, to avoid a trade."""
        men: list[int] = []
        for colour, side in enumerate(self.material.split("v")):
            for letter in side:
                rank = 8 * (letter == "P") ^ RANKS * colour
                homes = [rank + "abcdefgh".index(file) for file in HOMES[letter]]
                taken = [square_of(man) ^ flip for man in men for flip in (0, RANKS)]
                square = next((home for home in homes if home not in taken), homes[0])
                men.append(man_of(notation.LETTERS.index(letter), colour, square))
        return notation.position_of(men, WHITE)

    def turn(self, p: Position) -> int:
        return p.turn

    def moves(self, p: Position) -> Iterator[tuple[str, Position]]:
        for man in movers(p, p.turn):
            for square, victim in self._targets(p, man):
                arrival = put(man, square)
                promotes = kind_of(man) == PAWN and advance_of(arrival) == 7
                kind, weakest = (QUEEN, KNIGHT) if promotes else (kind_of(man), kind_of(man))
                while kind >= weakest:
                    arrival = man_of(kind, p.turn, square)
                    after = played(p, man, arrival, victim)
                    if not self._board.in_check(after, p.turn):
                        yield notation.uci(man, arrival), self._with_passant(after, man, square)
                    kind -= 1

    def _targets(self, p: Position, man: int) -> Iterator[tuple[int, int]]:
        """Each square that a man can go to, checks aside, and whom it takes there."""
        for ray in self._board.rays[man]:
            for square in ray:
                victim = blocker = man_at(p, square)
                allowed = not blocker or colour_of(blocker) != colour_of(man)
                if kind_of(man) == PAWN:  # it takes if it changes file, and only then
                    if p.passant and square == p.passant:
                        victim = passer(p)
                    allowed = allowed and (victim != 0) == ((square ^ man) & FILES != 0)
                if allowed:
                    yield square, victim
                if blocker:
                    break

    def _with_passant(self, after: Position, man: int, square: int) -> Position:
        if kind_of(man) == PAWN and abs(square - square_of(man)) == 16:
            passed = after._replace(passant=(square + square_of(man)) // 2)
            if self._board.can_take_passant(passed):
                return passed
        return after

    def stuck(self, p: Position) -> int:
        """Checkmate or stalemate."""
        return self.loss(p) if self._board.in_check(p, p.turn) else 0

    def positions(self) -> Iterator[Position]:
        for lineup in self._lineups:
            for p in placements(lineup):
                if self._board.is_legal(p):
                    yield p

    def canonical(self, p: Position) -> Position:
        return self._numbering.canonical(p)

    def images(self, p: Position) -> Iterator[Position]:
        return images(p)

    def tier(self, p: Position) -> int:
        return self._numbering.tier(p)

    def limits(self) -> tuple[Position, Position]:
        kings, queen = (man_of(KING, WHITE), man_of(KING, BLACK)), man_of(QUEEN, BLACK, 63)
        return (
            Position(WHITE, kings, (0, 0, 0), 0),
            Position(BLACK, (put(kings[0], 63), put(kings[1], 63)), (queen, queen, queen), 63),
        )

    def evaluate(self, p: Position) -> float:
        """White's lead in material, in advanced pawns and in a central king."""
        lead = 0
        for man in p.kings + p.men:
            if kind_of(man) == KING:
                worth = -2 * (abs(2 * (man & FILES) - 7) + abs(2 * advance_of(man) - 7))
            else:
                worth = WORTH[kind_of(man)] + (10 * advance_of(man) if kind_of(man) == PAWN else 0)
            lead += -worth if colour_of(man) else worth
        return lead / 4096

    # For dense tables.

    def tables(self) -> dict[int, int]:
        return self._numbering.tables(self._lineups)

    def slot(self, p: Position) -> int:
        return self._numbering.slot(p)

    def position_at(self, tier: int, slot: int) -> Position | None:
        p = self._numbering.placement(tier, slot)
        return p if self._board.is_legal(p) else None

    def unmoves(self, p: Position) -> Iterator[Position]:
        """Within a tier no pawn moves and nothing is taken, so each move can be played back."""
        if p.passant:
            return
        for man in movers(p, 1 - p.turn):
            if kind_of(man) != PAWN:
                for square, victim in self._targets(p, man):
                    before = played(p, man, put(man, square), 0)
                    if not victim and not self._board.in_check(before, p.turn):
                        yield before

    def table_for(self, p: Position) -> str:
        return f"material={notation.material_of(p)}"

    # For people.

    def show(self, p: Position) -> str:
        return notation.write_fen(notation.cells_of(p), p.turn, p.passant)

    def parse(self, text: str) -> Position:
        """A FEN. The word "moves" may follow it, and then moves in UCI or SAN."""
        fen, line = notation.fen_and_moves(text)
        return notation.after_moves(
            self, notation.read_fen(fen, self._board), line, notation.cells_of
        )

    def draw(self, p: Position) -> str:
        return notation.diagram(notation.cells_of(p))

    def picture(self, p: Position) -> zermelo.Picture:
        return zermelo.Picture(notation.figures(notation.cells_of(p)), style="chequered")

    def spell(self, p: Position, move: str) -> str:
        """In standard algebraic notation."""
        legal = dict(self.moves(p))
        after, sign = legal[move], ""
        if self._board.in_check(after, after.turn):
            sign = "+" if any(self.moves(after)) else "#"
        return notation.san(notation.cells_of(p), move, legal) + sign

    def sides(self) -> tuple[str, str]:
        return "White", "Black"

    def announce(self, p: Position, distance: int) -> str:
        """Only the winner's moves are counted."""
        return f"mates in {(distance + 1) // 2}"

    def ending(self, p: Position) -> str:
        return "checkmate" if self.stuck(p) else "stalemate"
