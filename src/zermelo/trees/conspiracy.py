"""Conspiracy numbers: the fewest leaves that must change for the root to reach a target.

To raise a node to t, raise one child if it is Max's, and every child if it is Min's. So give each
node a sorted list of *obstacles*, such that its number for t is the count of those below t. A
leaf's list is its value. Merging the children's lists adds their counts, and the greatest entry
at each place, as far as the shortest list goes, gives their least count. One pass thus serves
every target. Lowering is raising in the mirror game.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain

from zermelo.model.types import FIRST, SECOND, Payoff, negated
from zermelo.trees.unfolding import Node

MAX_SPAN = 1000  # of whole leaves, for every whole number between them to be a target


def conspiracy_numbers(nodes: list[Node], targets: Iterable[Payoff]) -> dict[Payoff, int]:
    up, down = _obstacles(nodes, FIRST), _obstacles(nodes, SECOND)
    # One of the two counts is 0, since the root is already at least or at most the target.
    return {t: bisect_left(up, t) + bisect_left(down, negated(t)) for t in targets}


def usual_targets(nodes: list[Node]) -> list[Payoff]:
    """From below the least leaf to above the greatest. The numbers change only at leaves."""
    leaves = sorted({node.value for node in nodes if not node.children})
    below, above = math.ceil(leaves[0]) - 1, math.floor(leaves[-1]) + 1
    if above - below <= MAX_SPAN + 2 and all(leaf == int(leaf) for leaf in leaves):
        return [*range(below, above + 1)]
    return [below, *leaves, above]


def _obstacles(nodes: list[Node], player: int) -> list[Payoff]:
    """The root's list, with values as this player sees them."""
    lists: dict[Node, list[Payoff]] = {}
    for node in nodes:
        below = [lists[child] for _, child in node.children]
        if not below:
            lists[node] = [negated(node.value) if player else node.value]
        elif node.turn == player:
            lists[node] = [max(place) for place in zip(*below)]
        else:
            lists[node] = sorted(chain(*below))
    return lists[nodes[-1]]
