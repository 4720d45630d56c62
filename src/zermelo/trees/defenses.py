"""A defense: the leaves of a strategy that guarantees the root's value."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from zermelo.model.types import Move, Payoff
from zermelo.trees.unfolding import Node


class Leaf(NamedTuple):
    moves: tuple[Move, ...]
    node: Node
    options: int  # on the way here: its conspiracy depth


def defense(root: Node, player: int, margin: Fraction) -> Iterator[Leaf]:
    """The leaves from left to right."""
    pending = [Leaf((), root, 0)]
    while pending:
        moves, node, options = leaf = pending.pop()
        if not node.children:
            yield leaf
        options += options_at(node, player, root.value, margin)
        for move, child in (node.children[place] for place in reversed(defended(node, player))):
            pending.append(Leaf((*moves, move), child, options))


def defended(node: Node, player: int) -> list[int]:
    """Which children the defense follows: the player's first best move, or all the opponent's."""
    places = range(len(node.children))
    if node.turn != player:
        return [*places]
    return [place for place in places if node.children[place][1].value == node.value][:1]


def options_at(node: Node, player: int, value: Payoff, margin: Fraction) -> int:
    """The defender's moves not taken here whose static value is within the margin of `value`."""
    if node.turn != player:
        return 0
    taken, sign = defended(node, player), -1 if player else 1
    others = (child.static for place, (_, child) in enumerate(node.children) if place not in taken)
    return sum(sign * (Fraction(value) - Fraction(s)) <= margin for s in others if s is not None)
