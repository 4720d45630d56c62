"""A solution as a graph: DOT for Graphviz to draw, or a networkx graph."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from zermelo.formats.drawing import SolvedArc, SolvedNode, write_drawing
from zermelo.formats.graph_attributes import Attributes
from zermelo.graphs.game import GraphGame
from zermelo.graphs.graph import NONE
from zermelo.keys.arrays import to_ints
from zermelo.model.errors import ZermeloError
from zermelo.model.types import PLAYER_NAMES, Position, SecondAt
from zermelo.runtime.work import pieces
from zermelo.store.solved import Solved, SolvedMove
from zermelo.store.table import Table

MAX_DOT_POSITIONS = 100_000
MAX_NETWORKX_POSITIONS = 1_000_000


def write_dot(solution: Solved, path: Path) -> None:
    """If that fails, an earlier file is left as it was."""
    _check_size(solution, MAX_DOT_POSITIONS, "a DOT file")
    graph = _SolvedGraph(solution)
    texts = {position: solution.rules.show(position) for position in graph.positions}
    write_drawing(path, graph, texts, solution.rules.start)


def to_networkx(solution: Solved) -> Any:
    """A networkx.MultiDiGraph whose nodes are positions."""
    _check_size(solution, MAX_NETWORKX_POSITIONS, "a networkx graph")
    import networkx

    solved = _SolvedGraph(solution)
    graph: Any = networkx.MultiDiGraph()
    graph.node_attr_dict_factory = graph.edge_attr_dict_factory = Attributes
    graph.graph = Attributes(start=solution.rules.start)
    if any(position is None for position in solved.positions):
        raise ZermeloError("One position is None, and networkx does not allow that as a node.")
    for position in solved.positions:
        graph.add_node(position)
    for position, player, payoff, value, distance, arcs in solved:
        best = next((arc.move for arc in arcs if arc.best), None)
        graph.add_node(
            position, player=player, payoff=payoff, value=value, distance=distance, best_move=best
        )
        for arc in arcs:
            chance = {} if arc.probability is None else {"probability": arc.probability}
            chance |= {"reward": arc.reward} if arc.reward else {}
            graph.add_edge(
                position, arc.target, move=arc.move, best=arc.best, swaps=arc.swaps, **chance
            )
    return graph


def _check_size(solution: Solved, limit: int, what: str) -> None:
    if len(solution.table) > limit:
        raise ZermeloError(
            f"This solution has {len(solution.table):,} positions, and the limit for {what} is "
            f"{limit:,}. Solve from a later position, or write a table."
        )


def _representatives(table: Table) -> Iterator[Position]:
    for tier in table.tiers:
        for rows in pieces(table.listed_in(tier), 1 << 15):
            yield from map(table.codec.position, to_ints(tier.index.read(rows)))


class _SolvedGraph:
    """One node for each representative, except that the start stands for its own."""

    def __init__(self, solution: Solved) -> None:
        self._solution, self._rules = solution, solution.rules
        game, start = solution.rules.game, solution.rules.start
        self._home = self._rules.arc_to(start).representative
        self._impartial = False  # if so, one node can speak for both players
        if isinstance(game, GraphGame) and game.graph.alternating:
            payoffs = set(game.graph.payoffs.tolist()) - {NONE}
            scored = solution.table.has_rewards or any(game.graph.numbers[n] for n in payoffs)
            self._impartial = not scored and not isinstance(start, SecondAt)
            stored = iter(game.graph.names) if self._impartial else game.positions()
        else:
            stored = _representatives(solution.table)
        self.positions = [start, *(position for position in stored if position != self._home)]

    def __iter__(self) -> Iterator[SolvedNode]:
        return map(self._node, self.positions)

    def _node(self, position: Position) -> SolvedNode:
        solution = self._solution
        moves, value = solution.moves(position), solution.value(position)
        arcs = [self._arc(move, first=not rank) for rank, move in enumerate(moves)]
        player: str | None
        if self._impartial:
            player, payoff = None, solution.rules.game.payoff(position)
        elif arcs and arcs[0].probability is not None:
            player, payoff = "chance", None
        else:
            player, payoff = PLAYER_NAMES[self._rules.turn(position)], None if moves else value
        return SolvedNode(position, player, payoff, value, solution.distance(position), arcs)

    def _arc(self, solved: SolvedMove, first: bool) -> SolvedArc:
        if self._impartial:
            target, swaps = solved.position.node, False
        else:
            target = self._rules.arc_to(solved.position).representative
            target = self._solution.rules.start if target == self._home else target
            swaps = self._rules.turn(target) != self._rules.turn(solved.position)
        best = first and solved.probability is None
        return SolvedArc(target, solved.move, best, swaps, solved.probability, solved.reward)
