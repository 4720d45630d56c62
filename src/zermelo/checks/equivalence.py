"""Tell two positions apart as games, without the help of `canonical`.

Two positions look alike for 0 plies if both are ends with one payoff, or both have the same player
to move. They look alike for k + 1 plies if, as well, each move of either is matched by a move of
the other to a position that looks alike for k. Labels, order and duplicate moves count for nothing.
Where chance moves, the outcomes that look alike must be as likely in both.
This is bisimulation, bounded. A position that was not expanded looks like nothing known, and so do
those that depend on it, so a difference that is found is real.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from zermelo.checks.subject import Subject, distribution
from zermelo.model.types import CHANCE, Move, Position, negated

Node = tuple[Position, int]  # a position, and -1 if it is seen with the sides swapped
Classes = list[int | None]  # for each node, a number shared by those that look alike


class Difference(NamedTuple):
    """One position has a move that the other cannot match."""

    having: Position
    move: Move
    lacking: Position
    plies: int
    odds: bool = False  # they lead to like positions, but not with the same odds or rewards


def difference(
    subject: Subject, a: Position, b: Position, sign: int, reach: int
) -> Difference | None:
    """Compare two positions that go on with the same mover, expanding at most `reach` others."""
    nodes, successors = _neighbourhood(subject, [(a, 1), (b, sign)], reach)
    unknown: Classes = [None] * (len(nodes) - len(successors))
    classes = _numbered(_look(subject, node) for node in nodes[: len(successors)]) + unknown
    arcs = sum(map(len, successors))
    for plies in range(1, len(nodes) + 1):
        subject.budget.spend((len(successors) + arcs / 4) / 4)
        ahead = [[classes[q] for q in targets] for targets in successors]
        finer = _numbered(
            None
            if own is None or None in seen
            else (own, distribution(seen, subject.expand(node[0]), node[1]))
            for own, seen, node in zip(classes, ahead, nodes)
        )
        if finer[0] is None or finer[1] is None:
            return None
        for one, other in ((0, 1), (1, 0)):
            for (move, _), q in zip(subject.expand(nodes[one][0]).moves, successors[one]):
                if classes[q] not in ahead[other]:
                    return Difference(nodes[one][0], move, nodes[other][0], plies)
        if finer[0] != finer[1]:
            return Difference(a, subject.expand(a).moves[0][0], b, plies, odds=True)
        known = {(old, new) for old, new in zip(classes, finer) if new is not None}
        if len(known) == len(dict(known)):  # no class was split, so none ever will be
            return None
        classes = finer + unknown
    return None


def _neighbourhood(
    subject: Subject, nodes: list[Node], reach: int
) -> tuple[list[Node], list[list[int]]]:
    """Breadth first. The nodes that were expanded come first, and have successors."""
    numbers = {node: place for place, node in enumerate(nodes)}
    successors: list[list[int]] = []
    while len(successors) < min(len(nodes), reach):
        position, sign = nodes[len(successors)]
        targets = []
        for _, successor in subject.expand(position).moves:
            targets.append(numbers.setdefault((successor, sign), len(nodes)))
            if targets[-1] == len(nodes):
                nodes.append((successor, sign))
        subject.budget.spend(1 + len(targets) / 4)
        successors.append(targets)
    return nodes, successors


def _look(subject: Subject, node: Node) -> Hashable:
    position, sign = node
    turn, payoff, *_ = subject.expand(position)
    if payoff is None:
        return "turn", turn if turn == CHANCE else turn ^ (sign < 0)
    return "end", payoff if sign > 0 else negated(payoff)


def _numbered(looks: Iterable[Hashable]) -> Classes:
    numbers: dict[Hashable, int] = {}
    return [None if look is None else numbers.setdefault(look, len(numbers)) for look in looks]
