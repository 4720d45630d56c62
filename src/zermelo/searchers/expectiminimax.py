"""Expectiminimax to a depth, a whole ply at a time, so that each position is stepped once a ply."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE, FIRST, LARGEST_WITH_CHANCE, Payoff
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.batch import Batch, with_rewards
from zermelo.steppers.stepper import Stepper

_ROUNDING = 2.0**-51  # of one product, sum or quotient, with room to spare
_BYTES_AN_ARC = 120


class _Ply(NamedTuple):
    turn: Array
    is_end: Array
    static: Array  # the payoff, or else the estimate
    first: Array
    targets: Array  # places in the next ply
    sign: Array
    weight: Array
    reward: Array


class Plies:
    """The positions at each distance from some roots. `deepen` raises NoKeyError."""

    def __init__(self, stepper: Stepper, roots: Keys, work: Work) -> None:
        self._stepper, self._work, self._frontier = stepper, work, roots
        self._plies: list[_Ply] = []
        self.nodes = 0

    def __len__(self) -> int:
        return len(self._plies)

    @property
    def is_complete(self) -> bool:
        return not len(self._frontier)

    @property
    def leaves(self) -> int:
        return sum(int(p.is_end.sum()) for p in self._plies[:-1]) + len(self._plies[-1].turn)

    @property
    def arcs(self) -> int:
        return sum(len(ply.targets) for ply in self._plies)

    def deepen(self, check: Callable[[], None]) -> None:
        """Step one more ply. If `check` raises, nothing has changed."""
        stepper, work = self._stepper, self._work

        def step(piece: slice) -> Batch:
            check()
            batch = Batch._make(column.copy() for column in stepper.step(self._frontier[piece]))
            work.advance(len(batch.turn))
            return batch

        parts = work.map(step, pieces(len(self._frontier), stepper.batch_size))
        work.require(_BYTES_AN_ARC * sum(len(part.sign) for part in parts))
        batch = Batch._make(map(np.concatenate, zip(*map(with_rewards, parts))))
        degrees = np.concatenate([np.diff(part.first) for part in parts])
        frontier = arrays.sorted_distinct(batch.keys.copy())
        targets = arrays.comparable(frontier).searchsorted(arrays.comparable(batch.keys))
        is_end = batch.payoff != GOES_ON
        static = _floats(np.where(is_end, batch.payoff, batch.hints[:, 0]), stepper.boxes)
        by_chance = np.repeat(batch.turn == CHANCE, degrees)
        weight = np.zeros(len(targets))
        weight[by_chance] = _floats(batch.weight[by_chance], stepper.boxes)
        first = np.concatenate([[0], np.cumsum(degrees)])
        arcs = targets, batch.sign, weight, stepper.boxes.floats(batch.reward)
        self._plies.append(_Ply(batch.turn, is_end, static, first, *arcs))
        self._frontier, self.nodes = frontier, self.nodes + len(is_end)

    def values(self, floor: float, ceiling: float) -> Array:
        """For each root a row: its estimate, and bounds given those at the horizon."""
        rows = np.zeros((0, 3))
        for ply in reversed(self._plies):
            below, rows = rows, ply.static.repeat(3).reshape(-1, 3)
            if ply is self._plies[-1]:
                rows[~ply.is_end, 1:] = floor, ceiling
            elif len(inner := np.flatnonzero(~ply.is_end)):
                arcs = paying(signed(below[ply.targets], ply.sign), ply.reward)
                rows[inner] = backed_up(ply.turn[inner], ply.first[inner], arcs, ply.weight)
            inexact = ply.is_end & (ply.static != 0)  # a payoff may have been rounded
            rows[inexact, 1:] = np.nextafter(rows[inexact, 1:], [-np.inf, np.inf])
        return rows


def signed(rows: Array, sign: Array) -> Array:
    """Where an arc swaps the players, negate its row, so that its bounds change places."""
    return np.where(sign[:, None] < 0, -rows[:, [0, 2, 1]], rows)


def paying(rows: Array, rewards: Array) -> Array:
    """Add each arc's reward to its row. The bounds are rounded outwards."""
    if len(arcs := np.flatnonzero(rewards)):
        paid = rewards[arcs, None]
        error = _ROUNDING * (abs(rows[arcs, 1:]) + abs(paid))
        rows[arcs] += paid
        rows[arcs, 1:] += error * [-1, 1]
    return rows


def backed_up(turn: Array, first: Array, arcs: Array, weight: Array) -> Array:
    """Each position's row, from those of its arcs. The bounds are rounded outwards."""
    highest, lowest = np.maximum.reduceat(arcs, first), np.minimum.reduceat(arcs, first)
    with np.errstate(invalid="ignore"):  # where no chance moves, the weights are 0
        total = np.add.reduceat(weight, first)[:, None]
        mean = np.add.reduceat(arcs * weight[:, None], first) / total
        terms = np.diff(first, append=len(arcs))[:, None]
        error = (terms + 3) * _ROUNDING * np.maximum(highest, -lowest)
        mean[:, 1:] += error[:, 1:] * [-1, 1]
    return np.where(
        turn[:, None] == CHANCE, mean, np.where(turn[:, None] == FIRST, highest, lowest)
    )


def _floats(boxes: Array, book: Boxes) -> Array:
    distinct, places = np.unique(boxes, return_inverse=True)
    return np.array([as_float(book.payoff(box)) for box in distinct.tolist()])[places]


def as_float(number: Payoff) -> float:
    if number and not 1 / LARGEST_WITH_CHANCE <= abs(Fraction(number)) <= LARGEST_WITH_CHANCE:
        raise ZermeloError(
            "With chance, each payoff, estimate and weight must be 0 or of a size from "
            f"{1 / LARGEST_WITH_CHANCE:g} to {LARGEST_WITH_CHANCE:g}. Scale them."
        )
    return float(number)
