"""Trees whose levels alternate and whose leaves are all at one depth, and searches of them."""

from collections.abc import Iterable

import zermelo
from zermelo.model.game import Game
from zermelo.model.types import FIRST
from zermelo.searchers.result import SearchResult

Place = tuple[int, int]  # a node's ply, and its number from the left within that ply

MAX_SEARCHED_DEPTH = 200
MAX_SEARCHED = 2_000_000  # positions, in the search that checks a formula
MAX_COMPARED = 200_000  # positions, in searches that are only for comparison


class UniformTree(Game):
    """A subclass gives the leaves their payoffs. The moves are 0, 1, ... from the left."""

    def __init__(self, depth: int, branching: tuple[int, int], root: int = FIRST) -> None:
        self.depth, self.branching, self.root = depth, branching, root

    def start(self) -> Place:
        return 0, 0

    def turn(self, p: Place, /) -> int:
        return (self.root + p[0]) % 2

    def moves(self, p: Place, /) -> Iterable[tuple[int, Place]]:
        width = self.branching[self.turn(p)]
        for move in range(width):
            yield move, (p[0] + 1, p[1] * width + move)

    def widths(self) -> list[int]:
        """The number of moves at each ply."""
        return [self.branching[(self.root + ply) % 2] for ply in range(self.depth)]

    def times_within(self, positions: int) -> int:
        """How often the whole tree can be searched without making more positions than these."""
        if self.depth > MAX_SEARCHED_DEPTH:
            return 0
        size = 1
        for width in reversed(self.widths()):
            size = 1 + width * size
        return positions // size


def alphabeta(tree: Game) -> SearchResult:
    """The textbook search: from left to right, with no table, cutting on equality."""
    return zermelo.search(tree, algorithm="alphabeta")
