"""The binary tree whose leaves rise from left to right."""

from dataclasses import dataclass
from fractions import Fraction

from zermelo.trees import terms
from zermelo.trees.uniform import Place, UniformTree, alphabeta

MAX_SEARCHED_DEPTH = 20


class OrderedTree(UniformTree):
    """The leaves are 1/2^depth, 2/2^depth, ..., 1."""

    def __init__(self, depth: int, min_first: bool = False) -> None:
        super().__init__(depth, (2, 2), int(min_first))

    def payoff(self, p: Place, /) -> Fraction | None:
        return Fraction(p[1] + 1, 1 << self.depth) if p[0] == self.depth else None


@dataclass(frozen=True)
class Ordered:
    game: OrderedTree
    value: Fraction  # by the formula
    limit: Fraction
    searched: Fraction | None  # the value that alpha-beta finds
    note: str | None  # why there was no search


def ordered(depth: int, *, min_first: bool = False) -> Ordered:
    """The value of the ordered tree, by formula and by search, and its limit as it deepens."""
    thirds = 1 if min_first else 2
    formula = f"the value is {thirds}/3 + c/(3 * 2^d), with c = {3 - thirds} if d is even"
    depth = terms.depth(depth, f"{formula} and {thirds} if it is odd")
    tree, limit = OrderedTree(depth, bool(min_first)), Fraction(thirds, 3)
    value = limit + (limit if depth % 2 else 1 - limit) / 2**depth
    if depth > MAX_SEARCHED_DEPTH:
        note = f"The tree is too large to search: the limit is depth {MAX_SEARCHED_DEPTH}."
        return Ordered(tree, value, limit, None, f"{note} The formula holds at any depth.")
    return Ordered(tree, value, limit, Fraction(alphabeta(tree).value), None)
