"""Whether a table's slower ways to win let play go round for ever."""

from collections.abc import Callable

from zermelo.api.comparing.records import Fault
from zermelo.api.solution import Solution
from zermelo.model.types import FIRST, Payoff, Position
from zermelo.runtime.work import Work


class Advice:
    """Where the table tells the favoured player to go, from one representative to another."""

    def __init__(self, solution: Solution, keeps: Callable[[Payoff, Payoff], bool]) -> None:
        self._solution, self._rules, self._keeps = solution, solution._rules, keeps
        self._chosen: dict[Position, Position] = {}
        self._slow: list[tuple[Position, Position, Fault]] = []

    def add_best(self, here: Position, there: Position) -> None:
        self._chosen.setdefault(here, there)

    def add_slow(self, here: Position, there: Position, fault: Fault) -> None:
        """A move that keeps the value. It is this fault only if it lies on a circle."""
        self._chosen[here] = there
        self._slow.append((here, there, fault))

    def circling(self, work: Work) -> list[Fault]:
        if not self._slow:
            return []
        import networkx

        play = networkx.DiGraph([(here, there) for here, there, _ in self._slow])
        waiting = list(play)
        while waiting:
            work.advance()
            for successor in self._may_follow(position := waiting.pop()):
                if successor not in play:
                    waiting.append(successor)
                play.add_edge(position, successor)
        parts = networkx.strongly_connected_components(play)
        part = {position: n for n, positions in enumerate(parts) for position in positions}
        return [fault for here, there, fault in self._slow if part[here] == part[there]]

    def _may_follow(self, position: Position) -> list[Position]:
        if position in self._chosen:
            return [self._chosen[position]]
        value = self._solution.value(position)
        moves = self._solution.moves(position)
        if len(moves) > 1 and moves[0].probability is not None:  # it may well break a circle
            return []
        keeping = [move for move in moves if self._keeps(move.value, value)]
        favoured = (value > 0) == (self._rules.turn(position) == FIRST)
        if favoured and len(keeping) > 1:  # a choice on which the table is silent
            return []
        return [self._rules.arc_to(move.position).representative for move in keeping]
