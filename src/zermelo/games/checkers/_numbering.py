"""Tiers and slots for the endgame tables.

A side's *force* is its men and its kings, as two digits. A tier holds the positions of two forces,
with Black to move: first those where Black has the greater force, then those where White has.
Within each part a slot has four digits, which say where Black's men, White's men, Black's kings
and White's kings stand. Only the slots where two men would share a square are empty.
"""

from collections.abc import Iterator
from math import comb

from zermelo.games.checkers._board import ARMY, BLACK, BOARD, BOTTOM_ROW, TOP_ROW, Position, each

BASE = ARMY + 1
CHOOSE = [[comb(n, k) for k in range(2 * ARMY + 1)] for n in range(33)]


def force(pieces: int, kings: int) -> int:
    return (pieces & ~kings).bit_count() * BASE + (pieces & kings).bit_count()


def tier_of(one: int, other: int) -> int:
    """The tier of two forces. A capture raises it, and so does a crowning."""
    men, kings = one // BASE + other // BASE, one % BASE + other % BASE
    progress = (2 * ARMY - men - kings) * 2 * BASE + kings
    return progress * BASE**2 + max(one, other)


def forces_in(tier: int) -> tuple[int, int]:
    """The greater force, and the lesser."""
    progress, greater = divmod(tier, BASE**2)
    captured, kings = divmod(progress, 2 * BASE)
    return greater, (2 * ARMY - captured - kings) * BASE + kings - greater


def placements(one: int, other: int) -> int:
    """The slots in each part of a tier."""
    (men, kings), (other_men, other_kings) = divmod(one, BASE), divmod(other, BASE)
    free = 32 - men - other_men
    ways = CHOOSE[28][men] * CHOOSE[28][other_men]
    return ways * CHOOSE[free][kings] * CHOOSE[free - kings][other_kings]


def tables(pieces: int) -> Iterator[tuple[int, int]]:
    """Each tier and its size. A side with no force is to move, and has just lost a piece."""
    forces = [(men * BASE + n - men, n) for n in range(BASE) for men in range(n + 1)]
    for greater, many in forces:
        for lesser, few in forces:
            if greater and lesser <= greater and many + max(few, 1) <= pieces:
                parts = 2 if 0 < lesser < greater else 1
                yield tier_of(greater, lesser), parts * placements(greater, lesser)


def rank(chosen: int, squares: int) -> int:
    """The place of `chosen` among the subsets of `squares` that have its size."""
    return sum(CHOOSE[(squares & s - 1).bit_count()][k] for k, s in enumerate(each(chosen), 1))


def unrank(place: int, count: int, squares: int) -> int:
    """The `count` squares that `rank` gives this place."""
    chosen = 0
    while count:
        highest = 1 << squares.bit_length() - 1
        squares ^= highest
        without = CHOOSE[squares.bit_count()][count]
        if place >= without:
            chosen, place, count = chosen | highest, place - without, count - 1
    return chosen


def slot(p: Position) -> int:
    number = int(0 < force(p.black, p.kings) < force(p.white, p.kings))

    def digit(chosen: int, squares: int) -> None:
        nonlocal number
        number = number * CHOOSE[squares.bit_count()][chosen.bit_count()] + rank(chosen, squares)

    free = BOARD & ~((p.black | p.white) & ~p.kings)
    digit(p.white & p.kings, free & ~p.black)
    digit(p.black & p.kings, free)
    digit(p.white & ~p.kings, BOARD ^ TOP_ROW)
    digit(p.black & ~p.kings, BOARD ^ BOTTOM_ROW)
    return number


def position_at(tier: int, number: int) -> Position | None:
    def digit(count: int, squares: int) -> int:
        nonlocal number
        number, place = divmod(number, CHOOSE[squares.bit_count()][count])
        return unrank(place, count, squares)

    black, white = forces_in(tier)
    if not white or number >= placements(black, white):
        black, white = white, black
    black_men = digit(black // BASE, BOARD ^ BOTTOM_ROW)
    white_men = digit(white // BASE, BOARD ^ TOP_ROW)
    if black_men & white_men:
        return None
    free = BOARD ^ black_men ^ white_men
    black_kings = digit(black % BASE, free)
    white_kings = digit(white % BASE, free ^ black_kings)
    kings = black_kings | white_kings
    return Position(black_men | black_kings, white_men | white_kings, kings, BLACK)
