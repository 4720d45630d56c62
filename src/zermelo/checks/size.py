"""Estimate how many distinct positions a game has, by capture and recapture.

A breadth-first search goes as far as it can afford. If it ends, the count is exact. If not, two
searches go on from there apart, and each expands only a random part of every layer. The share of
one's layer that the other has also met, at any depth, estimates the chance that such a position is
met at all. The layer stands for its size divided by that chance.

Positions that many lines lead to are met more often than others, so the estimate tends to be low.
"""

import copy
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zermelo.checks.report import Size
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array

Step = Callable[[Keys], Keys]  # from some positions' keys to those of all their successors

_EXACT_SHARE = 0.3  # of the arcs, for the search that leaves nothing out
_FEW_RECAPTURES = 3


class Effort(NamedTuple):
    arcs: int
    deadline: float  # by time.monotonic
    plies: int  # how long a game is likely to be
    branching: float


class HaltError(Exception):
    """A step cannot go on. What was found so far still counts."""


def estimate_size(step: Step, roots: Keys, effort: Effort) -> Size:
    one = _Search(step, roots)
    others: list[_Search] = []

    def affordable(arcs: float) -> bool:
        spent = one.arcs + sum(other.arcs for other in others)
        return spent < arcs and time.monotonic() < effort.deadline

    try:
        while len(one.frontier) and affordable(
            _EXACT_SHARE * effort.arcs - len(one.frontier) * effort.branching
        ):
            one.advance(len(one.frontier))
        if not len(one.frontier):
            return Size(len(one.seen), "exact")
        others.append(one.fork())
        plies = max(effort.plies - len(one.layers), 4)
        # A quarter of the arcs is kept back, in case the game is longer than it seemed.
        width = int(0.75 * (effort.arcs - one.arcs) / (2 * plies * effort.branching)) + 1
        while len(one.frontier) + len(others[0].frontier) and affordable(effort.arcs):
            one.advance(width)
            others[0].advance(width)
    except HaltError:
        pass
    return _recaptured(one, others[0]) if others else Size(len(one.seen), "floor")


class _Search:
    """Knows a position by a 64-bit digest of its key, which is the key if that is one word."""

    def __init__(self, step: Step, roots: Keys) -> None:
        self._step, self._random = step, np.random.default_rng(0)
        self.seen = np.zeros(0, np.uint64)  # sorted
        self.layers: list[Array] = []
        self.frontier: Keys = roots
        self.arcs, self.whole = 0, True
        self._meet(roots)

    def fork(self) -> "_Search":
        """A copy that makes other random choices from here on."""
        fork = copy.copy(self)
        fork._random, fork.layers, fork.arcs = np.random.default_rng(1), [*self.layers], 0
        return fork

    def advance(self, width: int) -> None:
        if len(self.frontier) > width:
            self.whole = False
            self.frontier = self.frontier[self._random.choice(len(self.frontier), width, False)]
        if len(self.frontier):
            successors = self._step(self.frontier)
            self.arcs += len(successors)
            self._meet(successors)

    def has_met(self, digests: Array) -> Array:
        if not len(self.seen):
            return np.zeros(len(digests), bool)
        places = np.minimum(np.searchsorted(self.seen, digests), len(self.seen) - 1)
        return np.asarray(self.seen[places] == digests)

    def _meet(self, keys: Keys) -> None:
        digests = _digests(keys)
        order = np.argsort(digests)
        digests = digests[order]
        new = ~self.has_met(digests)
        new[1:] &= digests[1:] != digests[:-1]
        self.frontier = keys[order[new]]
        self.layers.append(digests[new])
        self.seen = np.concatenate([self.seen, self.layers[-1]])
        self.seen.sort(kind="stable")  # which merges the two runs


def _digests(keys: Keys) -> Array:
    digests = keys[:, 0]
    for word in range(1, keys.shape[1]):
        for _ in range(2):
            digests = (digests ^ digests >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
        digests = digests + keys[:, word]
    return digests


def _recaptured(one: _Search, other: _Search) -> Size:
    finished = not len(one.frontier) + len(other.frontier)
    if one.whole and not len(one.frontier):
        return Size(len(one.seen), "exact")
    total = doubtful = 0.0
    for search, second_sample in ((one, other), (other, one)):
        for layer in search.layers:
            again = int(np.count_nonzero(second_sample.has_met(layer)))
            # Adding 1 to each count is Chapman's correction. It keeps the estimate finite.
            count = len(layer) * (len(layer) + 1) / (again + 1) / 2
            total += count
            doubtful += count * (again < _FEW_RECAPTURES)
    rounded = int(float(f"{max(total, len(one.seen)):.2g}"))  # more digits would be noise
    return Size(rounded, "estimate" if finished and doubtful < total / 2 else "floor")
