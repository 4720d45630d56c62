"""Bridg-It: the first player builds bridges to join the two shores. The second cuts them.

On a square board the first player wins (Oliver Gross's pairing strategy, in Gardner's "New
Mathematical Diversions"). With one more column of islands, the second does.
"""

import heapq
from itertools import pairwise

import zermelo

WEST, EAST = 0, 1


class BridgIt(zermelo.Game):
    """A position is a dict from each bridge that is settled to who took it."""

    def __init__(self, rows=3, columns=2):
        islands = [[2 + row * columns + i for i in range(columns)] for row in range(rows)]
        across = [pair for row in islands for pair in zip([WEST, *row], [*row, EAST])]
        down = [pair for upper, lower in pairwise(islands) for pair in zip(upper, lower)]
        self.bridges = across + down
        self.neighbours = {}  # a cache

    def start(self):
        return {}

    def turn(self, taken):
        return len(taken) % 2

    def bridges_at(self, place):
        try:
            return self.neighbours[place]
        except KeyError:
            found = [(a + b - place, (a, b)) for a, b in self.bridges if place in (a, b)]
            self.neighbours[place] = found
            return found

    def still_to_build(self, taken):
        """The fewest bridges that would join the shores, by Dijkstra's method, or None."""
        queue, done = [(0, WEST)], set()
        while queue:
            cost, place = heapq.heappop(queue)
            if place == EAST:
                return cost
            if place not in done:
                done.add(place)
                for other, bridge in self.bridges_at(place):
                    if taken.get(bridge) != 1 and other not in done:
                        heapq.heappush(queue, (cost + (bridge not in taken), other))
        return None

    def payoff(self, taken):
        return {0: 1, None: -1}.get(self.still_to_build(taken))

    def moves(self, taken):
        for bridge in self.bridges:
            if bridge not in taken:
                yield bridge, {**taken, bridge: self.turn(taken)}
