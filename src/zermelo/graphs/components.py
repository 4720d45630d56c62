"""The strongly connected components of a graph, each after all those that it leads to."""

from typing import NamedTuple

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.runtime.jit import Array, kernel


class Components(NamedTuple):
    """Component c is `nodes[starts[c]:starts[c + 1]]`.

    Its nodes are in the order that a depth-first search left them, so most arcs point backwards.
    """

    nodes: Array
    starts: Array
    levels: Array  # one more than the greatest level among the components that it leads to
    cycles: Array  # whether it has a cycle
    arcs: Array  # how many its nodes have


def components(graph: CSRGraph) -> Components:
    """Arcs that lead outside the graph are ignored."""
    first, arcs, size = graph.first, graph.arcs, len(graph.turn)
    nodes, starts, number, path, stack, low = np.zeros((6, size + 1), np.int32)
    count = _search(first, arcs, first[:-1].copy(), number, low, path, stack, nodes, starts)
    found = Components(
        nodes[:size],
        starts[: count + 1].copy(),
        np.zeros(count, np.int32),
        np.zeros(count, np.uint8),
        np.zeros(count, np.int64),
    )
    _measure(first, arcs, low, found)
    return found


@kernel
def _search(
    first: Array,
    arcs: Array,
    cursor: Array,
    number: Array,
    low: Array,
    path: Array,
    stack: Array,
    nodes: Array,
    starts: Array,
) -> int:
    """Tarjan's algorithm, with no recursion. It leaves -1 - (a node's component) in `low`."""
    size, entered, waiting, placed, count = len(cursor), 0, 0, 0, 0
    for root in range(size):
        depth, path[0] = (-1 if number[root] else 0), root
        while depth >= 0:
            node = path[depth]
            if not number[node]:
                entered += 1
                number[node] = low[node] = entered
            if cursor[node] < first[node + 1]:
                target = arcs[cursor[node]] >> 1
                if target < size and not number[target]:  # the arc is seen again on the way back
                    depth += 1
                    path[depth] = target
                    continue
                if target < size and low[target] > 0:
                    low[node] = min(low[node], low[target])
                cursor[node] += 1
                continue
            depth -= 1
            stack[waiting] = node
            waiting += 1
            if low[node] == number[node]:
                bottom = waiting - 1
                while bottom and number[stack[bottom - 1]] > number[node]:
                    bottom -= 1
                for place in range(bottom, waiting):
                    nodes[placed], low[stack[place]] = stack[place], -1 - count
                    placed += 1
                waiting, count = bottom, count + 1
                starts[count] = placed
    return count


@kernel
def _measure(first: Array, arcs: Array, low: Array, found: Components) -> None:
    for own in range(len(found.levels)):
        for place in range(found.starts[own], found.starts[own + 1]):
            node = found.nodes[place]
            found.arcs[own] += first[node + 1] - first[node]
            for arc in range(first[node], first[node + 1]):
                if arcs[arc] >> 1 < len(found.nodes):
                    other = -1 - low[arcs[arc] >> 1]
                    if other == own:
                        found.cycles[own] = 1
                    else:
                        found.levels[own] = max(found.levels[own], found.levels[other] + 1)
