"""Whether a table's slower ways to win let play go round for ever."""

from collections.abc import Callable

from zermelo.api.solution import Solution
from zermelo.model.types import FIRST, Payoff, Position
from zermelo.runtime.work import Work
from zermelo.tools.comparing.records import Fault


class StatedStrategy:
    """Where the table tells the favoured player to go, from one representative to another."""

    def __init__(self, solution: Solution, keeps: Callable[[Payoff, Payoff], bool]) -> None:
        self._solution, self._rules, self._keeps = solution, solution.core.rules, keeps
        self._chosen: dict[Position, Position] = {}
        self._slow: list[tuple[Position, Position, Fault]] = []

    def add_best(self, here: Position, there: Position) -> None:
        self._chosen.setdefault(here, there)

    def add_slow(self, here: Position, there: Position, fault: Fault) -> None:
        """A move that keeps the value. It is this fault only if it lies on a circle."""
        self._chosen[here] = there
        self._slow.append((here, there, fault))

    def circling(self, work: Work) -> list[Fault]:
        """The slow moves in a set of positions that the opponent can keep play in for ever."""
        if not self._slow:
            return []
        import networkx

        play = networkx.DiGraph([(here, there) for here, there, _ in self._slow])
        waiting, unforced = list(play), set()
        while waiting:
            work.advance()
            successors, is_forced = self._may_follow(position := waiting.pop())
            if not is_forced:
                unforced.add(position)
            for successor in successors:
                if successor not in play:
                    waiting.append(successor)
                play.add_edge(position, successor)
        # One way out is enough for chance, or for a player whom the table leaves free. Taking such
        # a position away may open ways out for others.
        while True:
            work.advance()
            parts = networkx.strongly_connected_components(play)
            part = {position: n for n, positions in enumerate(parts) for position in positions}
            leaving = [p for p in unforced if any(part[q] != part[p] for q in play[p])]
            if not leaving:
                return [fault for here, there, fault in self._slow if part[here] == part[there]]
            while leaving:
                unforced.discard(position := leaving.pop())
                leaving += [p for p in play.predecessors(position) if p in unforced]
                play.remove_edges_from(list(play.out_edges(position)))

    def _may_follow(self, position: Position) -> tuple[list[Position], bool]:
        """The successors, and whether the table or the opponent can force play to each."""
        if position in self._chosen:
            return [self._chosen[position]], True
        value, moves = self._solution.value(position), self._solution.moves(position)
        by_chance = bool(moves) and moves[0].probability is not None
        following = [move for move in moves if by_chance or self._keeps(move.value, value)]
        favoured = (value > 0) == (self._rules.turn(position) == FIRST)
        successors = [self._rules.arc_to(move.position).representative for move in following]
        return successors, not (by_chance or favoured)
