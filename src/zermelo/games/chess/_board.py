"""The men and the board: where each can go, what it attacks, and which positions are legal.

A square is 8 * rank + file, from a1 = 0 to h8 = 63. A man is one int, and 0 is nobody:

    9 8 7     6      5 4 3   2 1 0
    kind    colour   rank    file

So an exclusive or mirrors a man or changes its colour, and sorting puts the stronger kinds first.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)
EVERY_MAN = range(KING + 1 << 7)
FILES, RANKS, COLOUR = 0o7, 0o70, 0o100  # the bits of a man

Men: TypeAlias = tuple[int, int, int]

STRAIGHT = (1, 0), (0, 1), (-1, 0), (0, -1)
DIAGONAL = (1, 1), (-1, 1), (-1, -1), (1, -1)
LEAPS = (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)
GAITS = {  # a piece's steps, as (files, ranks), and how many of one it may take
    KNIGHT: (LEAPS, 1),
    BISHOP: (DIAGONAL, 7),
    ROOK: (STRAIGHT, 7),
    QUEEN: (STRAIGHT + DIAGONAL, 7),
    KING: (STRAIGHT + DIAGONAL, 1),
}


class Position(NamedTuple):
    turn: int
    kings: tuple[int, int]  # White's and Black's
    men: Men  # the others, in descending order
    passant: int  # the square where a pawn can legally take en passant, or 0


def man_of(kind: int, colour: int, square: int = 0) -> int:
    return kind << 7 | colour << 6 | square


def kind_of(man: int) -> int:
    return man >> 7


def colour_of(man: int) -> int:
    return man >> 6 & 1


def square_of(man: int) -> int:
    return man & 63


def advance_of(man: int) -> int:
    """Its rank as its own side counts them, from 0."""
    return man >> 3 & 7 ^ 7 * colour_of(man)


def put(man: int, square: int) -> int:
    return man & ~63 | square


def in_order(a: int, b: int, c: int) -> Men:
    high, low = max(a, b), min(a, b)
    return max(high, c), max(low, min(high, c)), min(low, c)


def man_at(p: Position, square: int) -> int:
    found = 0
    for man in p.kings + p.men:
        found |= man if square_of(man) == square else 0
    return found


def movers(p: Position, colour: int) -> Iterator[int]:
    """One side's king and men. As a `while`, the caller's loop is compiled once, not four times."""
    man, (a, b, c) = p.kings[colour], p.men
    while man:
        if colour_of(man) == colour:
            yield man
        man, a, b, c = a, b, c, 0


def played(p: Position, man: int, arrival: int, victim: int) -> Position:
    """`man` has become `arrival`, `victim` has gone, and it is the other side's turn."""
    white, black = (arrival if king == man else king for king in p.kings)
    a, b, c = (arrival if other == man else 0 if other == victim else other for other in p.men)
    return Position(1 - p.turn, (white, black), in_order(a, b, c), 0)


def passer(p: Position) -> int:
    """The pawn that has just stepped over the en passant square."""
    return man_of(PAWN, 1 - p.turn, p.passant ^ 8)


def _ray(square: int, files: int, ranks: int, most: int) -> list[int]:
    rank, file = divmod(square, 8)
    steps = range(1, most + 1)
    return [
        square + n * (8 * ranks + files)
        for n in steps
        if 0 <= file + n * files < 8 and 0 <= rank + n * ranks < 8
    ]


def _rays(man: int) -> list[list[int]]:
    """The lines that a man could move along on an empty board, nearest square first."""
    if kind_of(man) == PAWN:
        forward, most = 1 - 2 * colour_of(man), 2 if advance_of(man) == 1 else 1
        gaits = [(0, forward, most), (-1, forward, 1), (1, forward, 1)]
    else:
        steps, most = GAITS.get(kind_of(man), ((), 0))
        gaits = [(files, ranks, most) for files, ranks in steps]
    return [ray for gait in gaits if (ray := _ray(square_of(man), *gait))]


class Board:
    def __init__(self) -> None:
        self.rays = [_rays(man) for man in EVERY_MAN]
        # The first step of a man towards each square that it bears on, and 0 for the others.
        self._heading = [[0] * 64 for _ in EVERY_MAN]
        for man, rays in enumerate(self.rays):
            for ray in rays:
                if kind_of(man) != PAWN or (ray[0] ^ man) & FILES:
                    for square in ray:
                        self._heading[man][square] = ray[0] - square_of(man)

    def attacks(self, p: Position, man: int, target: int) -> bool:
        heading = self._heading[man][target]
        return heading != 0 and not any(
            other != 0
            and self._heading[man][square_of(other)] == heading
            and (target - square_of(other)) * heading > 0
            for other in p.kings + p.men
        )

    def in_check(self, p: Position, colour: int) -> bool:
        king = square_of(p.kings[colour])
        return any(self.attacks(p, man, king) for man in movers(p, 1 - colour))

    def can_take_passant(self, p: Position) -> bool:
        return any(
            kind_of(man) == PAWN
            and self._heading[man][p.passant] != 0
            and not self.in_check(played(p, man, put(man, p.passant), passer(p)), p.turn)
            for man in movers(p, p.turn)
        )

    def could_have_passed(self, p: Position) -> bool:
        """Whether a pawn stands as it would after two steps over the en passant square."""
        pawn = passer(p)
        behind = man_at(p, p.passant) | man_at(p, 2 * p.passant - square_of(pawn) & 63)
        return advance_of(pawn) == 3 and pawn in p.men and not behind

    def is_legal(self, p: Position) -> bool:
        """Whether it is a position at all. It need not be one that a game could reach."""
        return (
            p.men == in_order(*p.men)
            and not _crowded(p)
            and not self.in_check(p, 1 - p.turn)
            and (not p.passant or (self.could_have_passed(p) and self.can_take_passant(p)))
        )


def _crowded(p: Position) -> bool:
    """Whether two men share a square."""
    men = p.kings + p.men
    return any(
        men[i] != 0 and square_of(men[i]) == square_of(men[j]) for i in range(5) for j in range(i)
    )
