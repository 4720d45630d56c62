"""A whole game's graph in compressed sparse rows: for the methods that need every arc at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array, kernel


class CSRGraph(NamedTuple):
    """Node n has the arcs `first[n]` to `first[n + 1]`. A target past the last node is outside."""

    turn: Array
    first: Array
    arcs: Array  # 2 * target, + 1 if the sides are swapped
    weights: Array  # for each arc; empty without chance

    @classmethod
    def joined(cls, parts: Sequence["CSRGraph"]) -> "CSRGraph":
        """The nodes of each part in turn. Their targets are already numbered as in the whole."""
        turn, _, arcs, weights = zip(*parts)
        first = np.cumsum(np.concatenate([[0], *(np.diff(part.first) for part in parts)]))
        return cls(np.concatenate(turn), first, np.concatenate(arcs), np.concatenate(weights))

    def unfolded(self) -> "CSRGraph":
        """With no swaps. After the nodes come their mirror images, where the sides are swapped."""
        turn, first, arcs, weights = self
        return CSRGraph(
            np.concatenate([turn, np.where(turn == CHANCE, turn, turn ^ 1)]),
            np.concatenate([first, first[1:] + first[-1]]),
            np.concatenate([(arcs & ~1) + 2 * len(turn) * (swaps & 1) for swaps in (arcs, ~arcs)]),
            np.tile(weights, 2),
        )

    def renumbered(self, nodes: Array) -> tuple["CSRGraph", Array]:
        """Node `nodes[n]` becomes node n. Also gives each node's new number."""
        places, first, arcs = map(np.empty_like, (nodes, self.first, self.arcs))
        _renumber(self.first, self.arcs, nodes, places, first, arcs)
        return CSRGraph(self.turn[nodes], first, arcs, self.along_arcs(nodes, self.weights)), places

    def arcs_of(self, nodes: Array) -> tuple[Array, Array]:
        """The places of these nodes' arcs, in order, and how many each has."""
        degrees = (self.first[nodes + 1] - self.first[nodes]).astype(np.int64)
        offsets = self.first[nodes] - (np.cumsum(degrees) - degrees)
        return np.arange(degrees.sum()) + offsets.repeat(degrees), degrees

    def along_arcs(self, nodes: Array, column: Array) -> Array:
        """A column of the arcs, in the order of these nodes. An empty one stays empty."""
        moved = np.empty_like(column)
        if len(column):
            _gather(self.first, column, nodes, moved)
        return moved


@kernel
def _renumber(
    first: Array, arcs: Array, nodes: Array, places: Array, new_first: Array, new_arcs: Array
) -> None:
    """A target past the last node keeps its number."""
    for place in range(len(nodes)):
        places[nodes[place]] = place
    new_first[0] = written = 0
    for place in range(len(nodes)):
        for at in range(first[nodes[place]], first[nodes[place] + 1]):
            arc = arcs[at]
            new_arcs[written] = 2 * places[arc >> 1] + (arc & 1) if arc >> 1 < len(nodes) else arc
            written += 1
        new_first[place + 1] = written


@kernel
def _gather(first: Array, column: Array, nodes: Array, moved: Array) -> None:
    written = 0
    for node in nodes:
        for at in range(first[node], first[node + 1]):
            moved[written] = column[at]
            written += 1
