"""The board. A set of squares is an int, with a bit to spare after every two rows:

    .  1  .  2  .  3  .  4        .  0  .  1  .  2  .  3
    5  .  6  .  7  .  8  .        4  .  5  .  6  .  7  .  (8)
    .  9  . 10  . 11  . 12        .  9  . 10  . 11  . 12
   13  . 14  . 15  . 16  .       13  . 14  . 15  . 16  .  (17)
    . 17  . 18  . 19  . 20        . 18  . 19  . 20  . 21
   21  . 22  . 23  . 24  .       22  . 23  . 24  . 25  .  (26)
    . 25  . 26  . 27  . 28        . 27  . 28  . 29  . 30
   29  . 30  . 31  . 32  .       31  . 32  . 33  . 34  .
        the squares                     their bits

So every diagonal step is a shift by 4 or 5, and one over the side lands on a spare bit. Black's
men go down the board and White's go up.
"""

from collections.abc import Iterator
from typing import NamedTuple

BLACK, WHITE = 0, 1
ARMY = 12  # the pieces that each side starts with


class Position(NamedTuple):
    black: int
    white: int
    kings: int  # of both colours
    turn: int


def square(number: int) -> int:
    return 1 << number - 1 + (number - 1) // 8


def number(square: int) -> int:
    return square.bit_length() - square.bit_length() // 9


def span(first: int, last: int) -> int:
    return sum(square(n) for n in range(first, last + 1))


BOARD = span(1, 32)
TOP_ROW, BOTTOM_ROW = span(1, 4), span(29, 32)
TOP_HALF, BOTTOM_HALF = span(1, 16), span(17, 32)
OPENING = Position(span(1, 12), span(21, 32), 0, BLACK)


def each(squares: int) -> Iterator[int]:
    while squares:
        lowest = squares & -squares
        squares ^= lowest
        yield lowest


def subsets(squares: int) -> Iterator[int]:
    subset = 0
    for _ in range(1 << squares.bit_count()):
        yield subset
        subset = subset - squares & squares


def neighbours(down: int, up: int) -> int:
    """One step down from some squares, or up from others. It may be off the board."""
    return down << 4 | down << 5 | up >> 4 | up >> 5


def beyond(down: int, up: int, hurdles: int) -> int:
    """Likewise two steps, over a hurdle."""
    below = (down << 4 & hurdles) << 4 | (down << 5 & hurdles) << 5
    return below | (up >> 4 & hurdles) >> 4 | (up >> 5 & hurdles) >> 5


def between(one: int, other: int) -> int:
    return 1 << (one.bit_length() + other.bit_length()) // 2 - 1


def rotated(squares: int) -> int:
    """As the opponent sees them. The 35 bits are reversed, by swapping ever smaller groups."""
    squares = squares >> 18 | (squares & 0x1FFFF) << 18
    squares = squares >> 9 & 0x3FC00FF | (squares & 0x3FC00FF) << 9
    for width, low in ((4, 0x0F), (2, 0x33), (1, 0x55)):
        lows = low * (1 | 1 << 9 | 1 << 18 | 1 << 27)
        squares = squares >> width & lows | (squares & lows) << width
    return squares
