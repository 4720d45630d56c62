"""Scores, for a search that cannot know every payoff beforehand.

A score is a pair of ints, which is greater when the first player likes it better.

    value      as an ordinal: its nearest float, as an int that sorts and negates as the float does
    distance   doubled, and signed: negative for a win, positive for a loss, and 0 for a draw

A *cut* has an odd distance, so it lies between scores. A search asks if a position is above one.

With rewards the value is what is still to be paid, and the distance counts the plies to the next
move that scores. Sums are made in floats, and the search notes whether any was rounded.
"""

import math
import struct
import sys
import threading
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
FLOATS_MET, REWARDS_MET, SUMS_ROUNDED = 1, 2, 4  # flags

_lock = threading.Lock()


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
def added(one: int, other: int) -> tuple[int, bool]:
    """The ordinal of the sum of two, and whether it was rounded."""
    a, b = float_at(one), float_at(other)
    total = a + b
    bits = int(np.float64(total).view(np.int64))
    is_rounded = abs(one) != INFINITY and (total - a != b or total - b != a)
    return bits if bits >= 0 else -(bits & 0x7FFFFFFFFFFFFFFF), is_rounded


@inline
def float_at(ordinal: int) -> float:
    size = float(np.int64(abs(ordinal)).view(np.float64))
    return -size if ordinal < 0 else size


@inline
def cut_after(cut: Score, reward: int, sign: int) -> Score:
    """The cut for the position that a move leads to."""
    if not reward:
        return opposite(delayed(cut, -1), sign)
    is_enough = exceeds(delayed((cut[0], 0), 1), cut)  # to be paid just the cut's value
    return opposite((added(cut[0], -reward)[0], (2 * NEVER + 1) * (1 - 2 * is_enough)), sign)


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
        self.flags = 0
        self._add(known)

    def inherit(self, earlier: "Scale") -> None:
        earlier.listed()
        self._exact, self.flags = earlier._exact, earlier.flags

    def met(self) -> list[Payoff]:
        """The sizes of the payoffs that are not plain, for another search that takes its scores."""
        self.listed()
        return [size for sizes in self._exact.values() for size in sizes]

    def meet(self, payoffs: list[Payoff], flags: int) -> None:
        self._add(payoffs)
        if flags & ~self.flags:
            with _lock:
                self.flags |= flags

    def listed(self) -> Array:
        """The ordinals of the boxes from LISTED on."""
        ordinals = self._listed
        if len(ordinals) < len(self._boxes.listed):
            new = self._add(self._boxes.listed[len(ordinals) :])
            self._listed = ordinals = np.append(ordinals, new)
        return ordinals

    @property
    def is_rough(self) -> bool:
        """Whether rewards have been added up with rounding. Then nothing is proved."""
        if self.flags & (REWARDS_MET | SUMS_ROUNDED) == REWARDS_MET:
            self.listed()
            if any({float_at(size)} != numbers for size, numbers in list(self._exact.items())):
                self.meet([], SUMS_ROUNDED)
        return bool(self.flags & SUMS_ROUNDED)

    def payoff(self, ordinal: int) -> Payoff | None:
        """None if the ordinal might stand for two."""
        if self.is_rough:
            return None
        plain: Payoff = float_at(abs(ordinal))
        if is_small_int := plain < INT_LIMIT and plain == int(plain):
            plain = int(plain)
        met = self._exact.get(abs(ordinal), set())
        found = met | {plain} if is_small_int or self.flags & FLOATS_MET or not met else met
        if len(found) > 1:
            return None
        (size,) = found
        return negated(size) if ordinal < 0 else size

    def bound(self, ordinal: int, outwards: int) -> Payoff:
        if outwards and self.is_rough:
            return outwards * math.inf
        payoff = self.payoff(ordinal)
        return float_at(ordinal + outwards) if payoff is None else payoff

    def nearest(self, ordinal: int) -> Payoff:
        return self.bound(ordinal, 0)

    def _add(self, payoffs: list[Payoff]) -> list[int]:
        ordinals = [ordinal_of(payoff) for payoff in payoffs]
        for ordinal, payoff in zip(ordinals, payoffs):
            self._exact.setdefault(abs(ordinal), set()).add(max(payoff, negated(payoff)))
        return ordinals
