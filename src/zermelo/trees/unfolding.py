"""A small game as a tree in memory, with its static and backed-up values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, SECOND, Expansion, Move, Payoff, Position

SIDES = "max", "min"

MAX_POSITIONS = 100_000
MAX_PLIES = 2000
MAX_STRATEGY = 100_000  # leaves
MAX_STRATEGIES = 20_000_000  # leaves, summed over all nodes: the work of the conspiracy numbers


@dataclass(frozen=True, eq=False)
class Node:
    """A position that several lines reach is one Node, which stands for a copy on each line."""

    position: Position
    turn: int
    static: Payoff | None  # None where the game has no `evaluate`
    value: Payoff
    children: list[tuple[Move, "Node"]] = field(repr=False)
    size: int  # of the tree from here, with every copy
    strategies: tuple[int, ...]  # the most leaves that a strategy of each player has


def unfold(rules: Rules, depth: int | None = None) -> list[Node]:
    """Every node, each after its children. At `depth`, if given, `evaluate` makes the leaves."""
    nodes: dict[tuple[Position, int], Node] = {}
    line: dict[tuple[Position, int], tuple[Expansion, Iterator[tuple[Move, Position]]]] = {}
    evaluates, work = rules.defines("evaluate"), 0

    def key(position: Position, ply: int) -> tuple[Position, int]:
        return position, 0 if depth is None else ply

    def enter(position: Position) -> None:
        if key(position, len(line)) in line:
            raise ZermeloError(
                f"Play can return to {quoted(rules.describe(position))}, so this is not a tree. "
                "Cut it off with --depth, or use zermelo solve, which handles cycles."
            )
        if len(line) > MAX_PLIES or len(nodes) >= MAX_POSITIONS:
            raise _too_large(f"{MAX_POSITIONS:,} positions and {MAX_PLIES:,} plies")
        expansion = _expand(rules, position, cut=len(line) == depth)
        line[key(position, len(line))] = expansion, iter(expansion.moves)

    enter(rules.start)
    while line:
        (position, _), (expansion, pending) = next(reversed(line.items()))
        ply = len(line)
        if new := next((pair for pair in pending if key(pair[1], ply) not in nodes), None):
            enter(new[1])
            continue
        children = [(move, nodes[key(child, ply)]) for move, child in expansion.moves]
        static = rules.evaluate(position) if children and evaluates else expansion.payoff
        node = nodes[line.popitem()[0]] = _node(position, expansion.turn, static, children)
        work += sum(node.strategies)
        if max(node.strategies) > MAX_STRATEGY or work > MAX_STRATEGIES:
            raise _too_large(f"{MAX_STRATEGY:,} leaves a strategy and {MAX_STRATEGIES:,} in all")
    return [*nodes.values()]


def _expand(rules: Rules, position: Position, cut: bool) -> Expansion:
    batches = count(1)

    def watch() -> None:  # called every few thousand moves
        if next(batches) * 4096 > MAX_STRATEGY:
            raise _too_large(f"{MAX_STRATEGY:,} moves a position")

    with rules.watched(watch):
        expansion = rules.expand(position)
    if cut and expansion.payoff is None:
        return Expansion(rules.turn(position), rules.evaluate(position), [])
    if expansion.turn == CHANCE:
        raise ZermeloError(
            f"Chance moves at {quoted(rules.describe(position))}. Defenses and conspiracy numbers "
            "are for trees without chance. Use zermelo solve for its value."
        )
    return expansion


def _node(
    position: Position, turn: int, static: Payoff | None, children: list[tuple[Move, Node]]
) -> Node:
    if not children:
        assert static is not None
        return Node(position, turn, static, static, [], 1, (1, 1))
    below = [child for _, child in children]
    value = (min if turn else max)(child.value for child in below)
    sizes = [[child.strategies[player] for child in below] for player in (FIRST, SECOND)]
    strategies = tuple(max(row) if player == turn else sum(row) for player, row in enumerate(sizes))
    return Node(position, turn, static, value, children, 1 + sum(c.size for c in below), strategies)


def _too_large(limits: str) -> ZermeloError:
    return ZermeloError(
        f"The tree is too large to walk: the limit is {limits}. Cut it off with a small --depth, "
        "or start from a later --position."
    )
