"""The three boards: their points, lines and symmetries.

A set of points is an int. Each ring takes a byte, clockwise from its top left corner, so a few
shifts turn or reflect every ring at once:

     0--------1--------2
     |  8-----9----10  |        0-----1-----2
     |  | 16-17-18  |  |        |  8--9-10  |        0-1-2
     7-15-23    19-11--3        7-15    11--3        7-8-3
     |  | 22-21-20  |  |        | 14-13-12  |        6-5-4
     | 14----13----12  |        6-----5-----4
     6--------5--------4
          nine men                 six men         three men
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_CLOCKWISE = [(-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)]


class Position(NamedTuple):
    mover: int  # the points held by the player to move
    waiter: int  # and by the other
    unplaced: int  # the men in hand, both sides' together
    turn: int  # 0 for White


def each(points: int) -> Iterator[int]:
    """The points of a set, each as a set of one."""
    while points:
        point = points & -points
        points ^= point
        yield point


def each_or_none(points: int) -> Iterator[int]:
    """Like `each`, but an empty set gives 0, once."""
    while True:
        point = points & -points
        points ^= point
        yield point
        if not points:
            return


class Board:
    def __init__(self, men: int) -> None:
        rings = men // 3
        # Each point's file and rank, from 0.
        self.places = [
            (rings + x * radius, rings + y * radius)
            for radius in range(rings, 0, -1)
            for x, y in _CLOCKWISE
        ]
        lines = [
            [8 * ring + (corner + step) % 8 for step in range(3)]
            for ring in range(rings)
            for corner in (0, 2, 4, 6)
        ]
        if rings == 1:
            self.places.append((1, 1))
            lines += [[point, 8, point + 4] for point in range(4)]
        else:
            lines += [list(range(middle, 8 * rings, 8)) for middle in (1, 3, 5, 7)]
        self.width, self.size = 2 * rings + 1, len(self.places)
        self.points = (1 << self.size) - 1
        self.names = ["abcdefg"[file] + str(rank + 1) for file, rank in self.places]
        self.links = [link for line in lines for link in pairwise(line)]
        self.mills = [sum(1 << point for point in line) for line in lines if len(line) == 3]
        self._neighbours = [
            sum(1 << a + b - point for a, b in self.links if point in (a, b))
            for point in range(self.size)
        ]
        through = [[mill for mill in self.mills if mill >> i & 1] for i in range(self.size)]
        most = max(map(len, through))
        self._through = [tuple((mills * most)[:most]) for mills in through]  # of equal length

        both = 1 + (1 << self.size)  # a symmetry moves two sets that lie side by side
        corners = both * sum(1 << 8 * ring for ring in range(rings))  # the top left ones
        self._turning = corners * 0b11111100, corners * 0b11, both << 8 if rings == 1 else 0
        self._reflecting = [(corners << point, 8 - 2 * point) for point in (1, 2, 3)]
        self._outer, self._depth = both * 0xFF, 8 * (rings - 1)

    def neighbours(self, point: int) -> int:
        return self._neighbours[point.bit_length() - 1]

    def is_in_mill(self, point: int, men: int) -> bool:
        return any(men & mill == mill for mill in self._through[point.bit_length() - 1])

    def outside_mills(self, men: int) -> int:
        loose = men
        for mill in self.mills:
            loose &= ~mill if men & mill == mill else -1
        return loose

    def images(self, men: int) -> Iterator[int]:
        """What each symmetry makes of a set, or of two side by side. There are 16, or 8."""
        ahead, wrapped, centre = self._turning
        mirrored = men  # in the diagonal through points 0 and 4
        for lower, shift in self._reflecting:
            mirrored = _exchanged(mirrored, lower, shift)
        for side in (men, mirrored):
            inside_out = _exchanged(side, self._outer, self._depth)
            for image in (side, inside_out) if self._depth else (side,):
                yield image
                for _ in range(3):
                    image = image << 2 & ahead | image >> 6 & wrapped | image & centre
                    yield image


def _exchanged(bits: int, lower: int, shift: int) -> int:
    """The bits at `lower` change places with those `shift` above them."""
    differing = (bits >> shift ^ bits) & lower
    return bits ^ differing ^ differing << shift
