"""Sim: the players take turns to colour an edge between two dots. Closing a triangle of your own
colour loses.

With six dots the second player wins (Mead, Rosa and Huang, 1974). With five it is a draw.
"""

import copy
from itertools import combinations

import zermelo


class Graph:
    def __init__(self, dots):
        self.dots = dots
        self.colours = [[None] * high for high in range(dots)]

    def colour(self, a, b):
        return self.colours[max(a, b)][min(a, b)]

    def free_edges(self):
        return [(a, b) for a, b in combinations(range(self.dots), 2) if self.colour(a, b) is None]


class Sheet(Graph):
    """It has no `__eq__`, so zermelo knows it by what it holds."""

    def __init__(self, dots):
        super().__init__(dots)
        self.mover = 0

    def make(self, a, b):
        self.colours[b][a] = self.mover
        self.mover = 1 - self.mover

    def unmake(self, a, b):
        self.colours[b][a] = None
        self.mover = 1 - self.mover

    def closes_a_triangle(self, a, b):
        others = (c for c in range(self.dots) if c not in (a, b))
        return any(self.colour(a, c) == self.colour(b, c) == self.mover for c in others)


class Sim(zermelo.Game):
    """A move that would lose at once is left out, so a player who has only those is stuck."""

    def __init__(self, dots=6):
        self.empty = Sheet(dots)

    def start(self):
        return copy.deepcopy(self.empty)

    def turn(self, sheet):
        return sheet.mover

    def stuck(self, sheet):
        return self.loss(sheet) if sheet.free_edges() else 0

    def moves(self, sheet):
        for a, b in sheet.free_edges():
            if not sheet.closes_a_triangle(a, b):
                sheet.make(a, b)
                yield (a, b), sheet
                sheet.unmake(a, b)
