"""Numbers for the ways to stand two sides' men on a board, up to symmetry.

The first side's men stand in their least image. A number is the place of that pattern among all
such, times the ways to stand the second side on the points left free, plus the rank of the way that
it does stand. So a number is wasted only where the first pattern is itself symmetric.
"""

from functools import cached_property, reduce
from math import comb
from typing import Any

from zermelo.games.mill._board import Board, each

_ROW = 16  # more than a side has men
_CHOOSE = [comb(points, men) for points in range(25) for men in range(_ROW)]


def choose(points: int, men: int) -> int:
    return _CHOOSE[points * _ROW + men]


def rank(men: int, among: int) -> int:
    """How many sets of as many points, all `among` these, are less than `men`."""
    return sum(choose((among & man - 1).bit_count(), n) for n, man in enumerate(each(men), 1))


def unrank(below: int, count: int, among: int) -> int:
    """The set of `count` points that has this rank."""
    men = 0
    while count:
        top = 1 << among.bit_length() - 1
        among ^= top
        without = choose(among.bit_count(), count)
        if below >= without:
            men, below, count = men | top, below - without, count - 1
    return men


class Numbering:
    """For up to `most` men on the first side. Sizes are known before any table is built."""

    def __init__(self, board: Board, most: int) -> None:
        self.board, self.most = board, most

    def size(self, first: int, second: int) -> int:
        """How many numbers there are, for so many men on each side."""
        return self._classes[first] * choose(self.board.size - first, second)

    def number(self, first: int, second: int) -> int:
        count, points = first.bit_count(), self.board.points
        place = int(self._tables[0][self._starts[count] + rank(first, points)])
        ways = choose(self.board.size - count, second.bit_count())
        return place * ways + rank(second, points ^ first)

    def men_at(self, number: int, first: int, second: int) -> tuple[int, int]:
        """The two sets that have this number, and so many men."""
        place, way = divmod(number, choose(self.board.size - first, second))
        pattern = int(self._tables[1][self._class_starts[first] + place])
        return pattern, unrank(way, second, self.board.points ^ pattern)

    @cached_property
    def _classes(self) -> list[int]:
        """For each count of men, the patterns up to symmetry, by Burnside's lemma."""
        points = list(each(self.board.points))
        symmetries = [dict(zip(points, images)) for images in zip(*map(self.board.images, points))]
        total = [0] * (self.most + 1)
        for unseen in symmetries:
            fixed = [1] + [0] * self.most  # a pattern that stays is a union of cycles
            while unseen:
                point, length = next(iter(unseen)), 0
                while point in unseen:
                    point, length = unseen.pop(point), length + 1
                fixed = [a + b for a, b in zip(fixed, [0] * length + fixed)]
            total = [a + b for a, b in zip(total, fixed)]
        return [count // len(symmetries) for count in total]

    @cached_property
    def _starts(self) -> list[int]:
        return [sum(comb(self.board.size, n) for n in range(men)) for men in range(self.most + 1)]

    @cached_property
    def _class_starts(self) -> list[int]:
        return [sum(self._classes[:men]) for men in range(self.most + 1)]

    @cached_property
    def _tables(self) -> tuple[Any, Any]:
        """By count of men: the place of each least pattern, at its rank; and those patterns."""
        import numpy as np

        places, least = [], []
        patterns = np.zeros(1, np.int64)  # all that have `count` men, in order
        for count in range(self.most + 1):
            images = self.board.images(patterns)  # type: ignore[arg-type]
            is_least = patterns == reduce(np.minimum, images)
            places.append(np.cumsum(is_least) - 1)
            least.append(patterns[is_least])
            if count < self.most:
                tops = range(self.board.size)
                patterns = np.concatenate([patterns[: comb(top, count)] | 1 << top for top in tops])
        return np.concatenate(places, dtype=np.int32), np.concatenate(least, dtype=np.int32)
