"""Sprague-Grundy values, in a graph with two kinds of node.

The value of a *part* is the least number that none of its arcs leads to. The value of a *sum* is
the XOR of those that its arcs lead to. A sum is marked as the second player's turn.
"""

import numpy as np

from zermelo.graphs.components import components
from zermelo.graphs.csr import CSRGraph
from zermelo.model.types import SECOND
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.solvers.methods.scoring import scoring_cycle
from zermelo.solvers.methods.summing import Summing
from zermelo.store.tier import Tier

SUM = SECOND


class GrundySolver(Summing):
    """For a game of one tier, whose ends pay 0. It refuses a cycle as one that scores."""

    def solve(self, tier: Tier) -> None:
        graph, codes, distances = self._state(tier)
        self.work.require(60 * len(codes))
        if (found := components(graph)).cycles.any():
            nodes = found.nodes[slice(*found.starts[found.cycles.argmax() :][:2])]
            cycle = scoring_cycle(graph, found, graph.arcs_of(nodes[:1])[0])
            self.backward.refuse_cycle(tier, cycle or ())
        marks = np.full(2 * int(np.diff(graph.first).max()) + 2, -1)
        _evaluate(graph, found.nodes, marks, codes)
        columns = {"codes": codes, "distances": np.zeros_like(distances)}
        self.values.fill(tier, columns, [self.values.counts(columns, graph.turn)])


@kernel
def _evaluate(graph: CSRGraph, order: Array, marks: Array, values: Array) -> None:
    """No value reaches twice the most arcs that a node has, so `marks` has room for each."""
    graph, marks, values = unwrapped((graph, marks, values))
    for node in order:
        value = 0
        if graph.turn[node] == SUM:
            for arc in range(graph.first[node], graph.first[node + 1]):
                value ^= values[graph.arcs[arc] >> 1]
        else:
            for arc in range(graph.first[node], graph.first[node + 1]):
                marks[values[graph.arcs[arc] >> 1]] = node
            while marks[value] == node:
                value += 1
        values[node] = value
