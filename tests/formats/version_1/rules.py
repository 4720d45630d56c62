"""The rules of the samples beside this file. Their hashes are stored there: change nothing."""

import enum
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import zermelo

PAYOFFS = (0.1, Fraction(-1, 3), Decimal("2.50"), -(10**30), 7, 0)


class Side(enum.Enum):
    LEFT = "l"
    RIGHT = "r"


class Spot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Walker:
    side: Side
    last: Spot | None
    trail: tuple
    wide: int


class Walk(zermelo.Game):
    """Its positions need every shape and several words, and it pays every kind of number."""

    def start(self):
        return Walker(Side.LEFT, None, (), 1)

    def turn(self, p):
        return int(p.side is Side.RIGHT)

    def payoff(self, p):
        return PAYOFFS[sum(p.trail) % 6] if len(p.trail) == 4 else None

    def moves(self, p):
        other = Side.LEFT if p.side is Side.RIGHT else Side.RIGHT
        for n in (-1, 0, 2):
            yield n, Walker(other, Spot(n, len(p.trail)), (*p.trail, n), p.wide << 20)


class Stones(zermelo.Game):
    """Take 1, 3 or 4. The mover loses where the heap is 0 or 2, modulo 7."""

    def __init__(self, heap):
        self.heap = heap

    def start(self):
        return self.heap, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        for take in (1, 3, 4):
            if take <= p[0]:
                yield take, (p[0] - take, 1 - p[1])

    def stuck(self, p):
        return self.loss(p)


class Letters(zermelo.Game):
    """Take one letter or two in a row. Its positions cannot be packed."""

    def start(self):
        return frozenset("abcdé"), 1 << 300, 0

    def turn(self, p):
        return p[2]

    def moves(self, p):
        left = sorted(p[0])
        for taken in [*left, *map("".join, zip(left, left[1:]))]:  # noqa: RUF007
            yield taken, (p[0] - set(taken), p[1] >> 50, 1 - p[2])

    def stuck(self, p):
        return self.loss(p)


class Chase(zermelo.DenseTables, zermelo.Game):
    """Two tokens step 1 or 3 ahead on a ring, or leap 5 while leaps last. Land on the other."""

    def start(self):
        return 0, 7, 0, 2

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        return self.loss(p) if p[0] == p[1] else None

    def moves(self, p):
        own, other, turn, leaps = p
        for step in (1, 3):
            yield step, (other, (own + step) % 13, 1 - turn, leaps)
        if leaps:
            yield 5, (other, (own + 5) % 13, 1 - turn, leaps - 1)

    def tier(self, p):
        return 2 - p[3]

    def tables(self):
        return {0: 338, 1: 338, 2: 338}

    def slot(self, p):
        return (p[0] * 13 + p[1]) * 2 + p[2]

    def position_at(self, tier, slot):
        return slot // 26, slot // 2 % 13, slot % 2, 2 - tier
