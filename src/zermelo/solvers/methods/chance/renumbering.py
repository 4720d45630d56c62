"""Number a graph's nodes anew. Component by component, a sweep then reads its arcs in order."""

import numpy as np

from zermelo.runtime.jit import Array, kernel


class Renumbering:
    """Node `nodes[n]` becomes node n. `first` and `arcs` are as `components` takes them."""

    def __init__(self, first: Array, arcs: Array, nodes: Array) -> None:
        self._old_first, self._nodes = first, nodes
        self.places = np.empty_like(nodes)  # each node's new number
        self.first, self.arcs = np.empty_like(first), np.empty_like(arcs)
        _renumber(first, arcs, nodes, self.places, self.first, self.arcs)

    def along_arcs(self, column: Array) -> Array:
        """A column with an entry for each arc, in the new order. An empty one stays empty."""
        moved = np.empty_like(column)
        if len(column):
            _gather(self._old_first, column, self._nodes, moved)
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
