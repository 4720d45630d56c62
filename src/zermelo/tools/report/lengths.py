"""The shortest and the longest game."""

import numpy as np

from zermelo.graphs.components import Components
from zermelo.runtime.jit import Array, kernel
from zermelo.tools.report.arena import Arena
from zermelo.tools.report.records import Lengths


def lengths(arena: Arena, found: Components) -> Lengths:
    plies, queue = np.full((2, len(arena.graph.turn)), -1, np.int32)
    _breadth_first(arena.graph.first, arena.graph.arcs, arena.start, plies, queue)
    to_ends, reached = plies[arena.ends], plies[found.nodes[found.starts[:-1]]] >= 0
    shortest = int(to_ends[to_ends >= 0].min()) if (to_ends >= 0).any() else None
    # With no cycle, a component is one node, and its level is the most plies to an end.
    longest = None if found.cycles[reached].any() else int(found.levels[reached].max())
    return Lengths(shortest, longest)


@kernel
def _breadth_first(first: Array, arcs: Array, start: int, plies: Array, queue: Array) -> None:
    plies[start], queue[0], head, tail = 0, start, 0, 1
    while head < tail:
        node = queue[head]
        for arc in range(first[node], first[node + 1]):
            if plies[arcs[arc] >> 1] < 0:
                plies[arcs[arc] >> 1], queue[tail] = plies[node] + 1, arcs[arc] >> 1
                tail += 1
        head += 1
