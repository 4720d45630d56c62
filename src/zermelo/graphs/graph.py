"""A game's graph, in arrays."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from zermelo.model.types import CHANCE, Payoff
from zermelo.runtime.jit import Array, kernel

NONE = -1  # in an array of places in a list: there is no such thing here


def no_rewards() -> Array:
    return np.zeros(0, np.int32)


@dataclass(frozen=True)
class Graph:
    """Node n has the arcs `first[n]` to `first[n + 1]`, in the order that they were given."""

    names: Sequence[Hashable]
    start: int
    alternating: bool  # no node has an owner: the players take turns, and who cannot move loses
    owners: Array  # uint8, for each node
    payoffs: Array  # int32, for each node: a place in `numbers`, or NONE
    first: Array  # int64
    targets: Array  # int32, for each arc
    labels: Array  # int32, for each arc: a place in `texts`, or NONE for the target's name
    probabilities: Array  # int32, for each arc: a place in `numbers`, or NONE
    numbers: Sequence[Payoff]
    texts: Sequence[Hashable]
    rewards: Array = field(default_factory=no_rewards)  # like `probabilities`, if any arc has one

    @property
    def has_chance(self) -> bool:
        return bool((self.owners == CHANCE).any())

    def unreachable(self, node: int) -> int:
        """How many nodes no path leads to from this one."""
        seen, queue = np.zeros(len(self.names), np.uint8), np.zeros(len(self.names), np.int32)
        return len(self.names) - _visit(self.first, self.targets, node, seen, queue)


@kernel
def _visit(first: Array, targets: Array, start: int, seen: Array, queue: Array) -> int:
    """Breadth first. Gives the number of nodes reached."""
    seen[start], queue[0] = 1, start
    done, reached = 0, 1
    while done < reached:
        for arc in range(first[queue[done]], first[queue[done] + 1]):
            if not seen[targets[arc]]:
                seen[targets[arc]], queue[reached] = 1, targets[arc]
                reached += 1
        done += 1
    return reached
