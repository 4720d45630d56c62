"""The whole game in flat arrays, with its best moves marked, to follow play through."""

import threading
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.batch import with_rewards
from zermelo.store.appraisal import Appraisal
from zermelo.store.table import Table

# At the peak, while the components are found and while each thread follows play.
_BYTES_A_NODE, _BYTES_A_NODE_A_THREAD, _BYTES_AN_ARC, _BYTES_A_WEIGHT = 80, 10, 24, 48
MOST_NODES = 2**30 - 1
_NONE = np.zeros(0, np.int32)


class Arena(NamedTuple):
    """A node is a representative. Where moves swap the sides, their mirror images follow."""

    graph: CSRGraph  # a weight there is a place in `weights`
    start: int
    best: Array  # for each arc
    weights: list[Fraction]
    ends: Array  # nodes
    payoff_places: Array  # for each of `ends`: a place in `payoffs`
    payoffs: list[Fraction]
    # Only with rewards, as places in `payoffs`: each arc's, or -1; or else, see `totals`, what has
    # been paid on the way to each node.
    rewards: Array = _NONE
    totals: Array = _NONE


class _Part(NamedTuple):
    graph: CSRGraph  # its weights are boxes
    best: Array
    payoff: Array  # boxes, of the ends alone
    reward: Array


class ArenaBuilder:
    """Keeps the batches that it is given, until it is clear that they will not fit."""

    def __init__(self, table: Table, work: Work) -> None:
        self._size, self._room = sum(len(tier.index) for tier in table.tiers), work.spare()
        self._bytes = self._size * (_BYTES_A_NODE + _BYTES_A_NODE_A_THREAD * work.threads)
        self._copies, self._has_rewards = 1, table.has_rewards
        self._parts: dict[int, _Part] = {}
        self._lock = threading.Lock()

    @property
    def fits(self) -> bool:
        return self._copies * self._bytes <= self._room and self._copies * self._size <= MOST_NODES

    def add(self, first_node: int, appraisal: Appraisal, best: Array) -> None:
        if not self.fits:
            return
        batch, swaps = appraisal.batch, appraisal.batch.sign < 0
        arcs = (2 * appraisal.numbers + swaps).astype(np.int32)
        graph = CSRGraph(batch.turn.copy(), batch.first.copy(), arcs, batch.weight.copy())
        reward = (with_rewards(batch) if self._has_rewards else batch).reward.copy()
        part = _Part(graph, best, batch.payoff[batch.payoff != GOES_ON], reward)
        with self._lock:
            self._parts[first_node] = part
            self._bytes += _BYTES_AN_ARC * len(arcs) + _BYTES_A_WEIGHT * (
                len(graph.weights) + len(reward)
            )
            self._copies = max(self._copies, 1 + bool(swaps.any()))
            if not self.fits:
                self._parts.clear()

    def build(self, start: int, sign: int, boxes: Boxes) -> Arena | None:
        """None if it does not fit. `sign` is -1 if the start has the sides swapped."""
        self._copies = max(self._copies, 1 + (sign < 0))
        if not self.fits:
            return None
        graphs, bests, paid, rewards = zip(*(self._parts.pop(at) for at in sorted(self._parts)))
        graph, best = CSRGraph.joined(graphs), np.concatenate(bests)
        del graphs, bests
        weight_places, weights = _numbers(graph.weights, boxes)
        places, payoffs = _numbers(np.concatenate([*paid, *rewards]), boxes)
        payoff_places, reward_places = np.split(places, [sum(map(len, paid))])
        graph = graph._replace(weights=weight_places)
        node = start + self._size * (sign < 0)
        if self._copies == 2:
            graph, best = graph.unfolded(), np.tile(best, 2)
            payoff_places = np.concatenate([payoff_places, payoff_places + len(payoffs)])
            mirrored = np.where(reward_places < 0, -1, reward_places + len(payoffs))
            reward_places = np.concatenate([reward_places, mirrored])
            payoffs += [-payoff for payoff in payoffs]
        ends = np.flatnonzero(np.diff(graph.first) == 0)
        return Arena(graph, node, best, weights, ends, payoff_places, payoffs, reward_places)


def _numbers(column: Array, boxes: Boxes) -> tuple[Array, list[Fraction]]:
    """Each box's place, or -1 for GOES_ON, in a list of the numbers that they stand for."""
    distinct = distinct_boxes(column)
    places = np.where(column == GOES_ON, -1, distinct.searchsorted(column)).astype(np.int32)
    return places, [Fraction(boxes.payoff(box)) for box in distinct.tolist()]
