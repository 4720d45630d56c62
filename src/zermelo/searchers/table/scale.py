"""Scores, for a search that cannot know every payoff beforehand.

A score is a pair of ints, which is greater when the first player likes it better.

    value      as an ordinal: its nearest float, as an int that sorts and negates as the float does
    distance   doubled, and signed: negative for a win, positive for a loss, and 0 for a draw

A *cut* has an odd distance, so it lies between scores. A search asks if a position is above one.
"""

import math
import struct
import sys
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from zermelo.keys.boxing import INT_LIMIT, INT_ZERO, LISTED, Boxes
from zermelo.model.types import Payoff, negated
from zermelo.runtime.jit import Array, inline

Score: TypeAlias = tuple[int, int]

INFINITY = 0x7FF << 52  # as an ordinal
SOMEDAY = 1 << 28  # the distance of a win that is sure to come, but not by any known ply
NEVER = 1 << 29  # a distance beyond that one
ZERO = (0, 0)


@inline
def opposite(score: Score, sign: int) -> Score:
    return sign * score[0], sign * score[1]


@inline
def exceeds(score: Score, other: Score) -> bool:
    return (score[0] > other[0]) | ((score[0] == other[0]) & (score[1] > other[1]))


@inline
def delayed(score: Score, plies: int) -> Score:
    return score[0], score[1] - 2 * plies * ((score[0] > 0) - (score[0] < 0))


@inline
def is_float(box: int) -> bool:
    return not LISTED <= box < 0


@inline
def ordinal_of_box(box: int, listed: Array) -> int:
    bits = box
    if abs(box - INT_ZERO) < INT_LIMIT:
        bits = int(np.float64(box - INT_ZERO).view(np.int64))
    elif not is_float(box):
        return int(listed[box - LISTED])
    return bits if bits >= 0 else -(bits & 0x7FFFFFFFFFFFFFFF)


def ordinal_of(value: Payoff) -> int:
    """Only 0 has the ordinal 0, and only infinity an infinite one."""
    size = abs(Fraction(value))
    nearest = max(float(min(size, Fraction(sys.float_info.max))), math.ulp(0) * bool(size))
    ordinal: int = struct.unpack("q", struct.pack("d", nearest))[0]
    return -ordinal if value < 0 else ordinal


def float_at(ordinal: int) -> float:
    size: float = struct.unpack("d", struct.pack("q", abs(ordinal)))[0]
    return -size if ordinal < 0 else size


def distance_of(score: Score) -> int:
    return abs(score[1]) // 2


class Scale:
    """Gives the exact payoffs back.

    Rounding keeps their order, so the ordinal that a search finds is the true value's. It stands
    for one payoff, unless the search has met two that round alike.
    """

    def __init__(self, boxes: Boxes, known: list[Payoff]) -> None:
        self._boxes, self._listed = boxes, np.zeros(0, np.int64)
        self._exact: dict[int, set[Payoff]] = {}
        self.met_floats = False
        self._add(known)

    def inherit(self, earlier: "Scale") -> None:
        earlier.listed()
        self._exact, self.met_floats = earlier._exact, earlier.met_floats

    def met(self) -> list[Payoff]:
        """The sizes of the payoffs that are not plain, for another search that takes its scores."""
        self.listed()
        return [size for sizes in self._exact.values() for size in sizes]

    def meet(self, payoffs: list[Payoff], floats: bool) -> None:
        self._add(payoffs)
        self.met_floats |= floats

    def listed(self) -> Array:
        """The ordinals of the boxes from LISTED on."""
        ordinals = self._listed
        if len(ordinals) < len(self._boxes.listed):
            new = self._add(self._boxes.listed[len(ordinals) :])
            self._listed = ordinals = np.append(ordinals, new)
        return ordinals

    def payoff(self, ordinal: int) -> Payoff | None:
        """None if the ordinal might stand for two."""
        plain: Payoff = float_at(abs(ordinal))
        if is_small_int := plain < INT_LIMIT and plain == int(plain):
            plain = int(plain)
        met = self._exact.get(abs(ordinal), set())
        found = met | {plain} if is_small_int or self.met_floats or not met else met
        if len(found) > 1:
            return None
        (size,) = found
        return negated(size) if ordinal < 0 else size

    def bound(self, ordinal: int, outwards: int) -> Payoff:
        payoff = self.payoff(ordinal)
        return float_at(ordinal + outwards) if payoff is None else payoff

    def nearest(self, ordinal: int) -> Payoff:
        return self.bound(ordinal, 0)

    def _add(self, payoffs: list[Payoff]) -> list[int]:
        ordinals = [ordinal_of(payoff) for payoff in payoffs]
        for ordinal, payoff in zip(ordinals, payoffs):
            self._exact.setdefault(abs(ordinal), set()).add(max(payoff, negated(payoff)))
        return ordinals
