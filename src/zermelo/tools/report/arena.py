"""The whole game in flat arrays, with its best moves marked, to follow play through."""

import threading
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.model.types import CHANCE, Arc
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.table import Table, Tier

# At the peak, while the components are found and while each thread follows play.
_BYTES_A_NODE, _BYTES_A_NODE_A_THREAD, _BYTES_AN_ARC, _BYTES_A_WEIGHT = 80, 10, 24, 48
_MOST_NODES = 2**30 - 1


class Arena(NamedTuple):
    """A node is a representative. Where moves swap the sides, their mirror images follow."""

    start: int
    turn: Array
    first: Array  # node n has the arcs first[n] to first[n + 1]
    arcs: Array  # twice the target, as `components` takes them
    best: Array  # for each arc
    weight_places: Array  # for each arc that chance takes: a place in `weights`
    weights: list[Fraction]
    ends: Array  # nodes
    payoff_places: Array  # for each of `ends`: a place in `payoffs`
    payoffs: list[Fraction]


class _Part(NamedTuple):
    turn: Array
    degrees: Array
    arcs: Array  # 2 * target + swapped
    best: Array
    weight: Array  # boxes
    payoff: Array  # boxes, of the ends alone


class ArenaBuilder:
    """Keeps the batches that it is given, until it is clear that they will not fit."""

    def __init__(self, table: Table, work: Work) -> None:
        sizes = [len(tier.index) for tier in table.tiers]
        self._offsets = dict(zip(map(id, table.tiers), accumulate(sizes, initial=0)))
        self._table, self._size, self._room = table, sum(sizes), work.spare()
        self._bytes = self._size * (_BYTES_A_NODE + _BYTES_A_NODE_A_THREAD * work.threads)
        self._copies = 1
        self._parts: dict[int, _Part] = {}
        self._lock = threading.Lock()

    @property
    def fits(self) -> bool:
        return self._copies * self._bytes <= self._room and self._copies * self._size <= _MOST_NODES

    def add(self, tier: Tier, rows: slice, batch: Batch, founds: list[Found], best: Array) -> None:
        if not self.fits:
            return
        arcs, degrees = (batch.sign < 0).astype(np.int32), np.diff(batch.first).astype(np.int32)
        swaps = bool(arcs.any())
        for found in founds:
            arcs[found.places] += 2 * (found.rows + np.int64(self._offsets[id(found.tier)]))
        payoff = batch.payoff[degrees == 0]
        part = _Part(batch.turn.copy(), degrees, arcs, best, batch.weight.copy(), payoff)
        with self._lock:
            self._parts[self._offsets[id(tier)] + rows.start] = part
            self._bytes += _BYTES_AN_ARC * len(arcs) + _BYTES_A_WEIGHT * len(part.weight)
            self._copies = max(self._copies, 1 + swaps)
            if not self.fits:
                self._parts.clear()

    def build(self, start: Arc, boxes: Boxes) -> Arena | None:
        """None if it does not fit. `start` leads to the first position."""
        self._copies = max(self._copies, 1 + (start.sign < 0))
        if not self.fits:
            return None
        columns = zip(*(self._parts.pop(at) for at in sorted(self._parts)))
        turn, degrees, arcs, best, weight, payoff = map(np.concatenate, columns)
        weight_places, weights = _numbers(weight, boxes)
        payoff_places, payoffs = _numbers(payoff, boxes)
        tier, row = self._table.locate(start)
        node = self._offsets[id(tier)] + int(row) + self._size * (start.sign < 0)
        if self._copies == 2:
            turn = np.concatenate([turn, np.where(turn == CHANCE, turn, turn ^ 1)])
            arcs = np.concatenate([(arcs & ~1) + 2 * self._size * (a & 1) for a in (arcs, ~arcs)])
            degrees, best, weight_places = (np.tile(a, 2) for a in (degrees, best, weight_places))
            payoff_places = np.concatenate([payoff_places, payoff_places + len(payoffs)])
            payoffs += [-payoff for payoff in payoffs]
        first = np.concatenate([[0], np.cumsum(degrees, dtype=np.int64)])
        ends = np.flatnonzero(degrees == 0)
        return Arena(
            node, turn, first, arcs, best, weight_places, weights, ends, payoff_places, payoffs
        )


def _numbers(column: Array, boxes: Boxes) -> tuple[Array, list[Fraction]]:
    """Each box's place, or -1 for GOES_ON, in a list of the numbers that they stand for."""
    distinct = distinct_boxes(column)
    places = np.where(column == GOES_ON, -1, distinct.searchsorted(column)).astype(np.int32)
    return places, [Fraction(boxes.payoff(box)) for box in distinct.tolist()]
