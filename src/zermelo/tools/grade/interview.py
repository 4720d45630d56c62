"""Ask an agent at every position that it can meet, and write down the game that results."""

from fractions import Fraction
from typing import NamedTuple

from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Numbering
from zermelo.model.numbers import probabilities
from zermelo.model.types import CHANCE, PLAYER_NAMES, Expansion, Move, Position
from zermelo.runtime.work import Work
from zermelo.store.solved import Solved
from zermelo.tools.grade.agent import Agent, ask
from zermelo.tools.grade.mistakes import MISTAKES, losses, mistake
from zermelo.tools.grade.records import Conduct, Mistake


class _Error(NamedTuple):
    cost: Fraction
    node: int
    chances: list[Fraction]


class Interview:
    """The agent takes one side, and the other may play anything.

    It is asked once at each of the user's own positions: it need not respect `canonical`.
    """

    def __init__(self, solution: Solved, agent: Agent, side: int, work: Work) -> None:
        self._solution, self._rules, self._agent = solution, solution.rules, agent
        self._side, self._graph = side, GraphBuilder("the agent's game")
        self._met = Numbering([solution.rules.start])
        self._reached_by: list[tuple[int, Move]] = [(self._graph.node(0), None)]
        self._positions, self._kept = 0, 0.0
        self._errors: list[_Error] = []
        work.begin(f"asking the agent as the {PLAYER_NAMES[side]} player")
        for node, position in enumerate(self._met.positions):  # it grows: breadth first
            self._visit(node, position)
            work.advance(1)

    def game(self) -> GraphGame:
        """The game in which the agent's choices are chance moves."""
        return GraphGame(self._graph.finish())

    def conduct(self) -> Conduct:
        return Conduct(self._positions, self._kept, list(map(self._mistake, self._errors)))

    def _visit(self, node: int, position: Position) -> None:
        turn, payoff, moves, weights, rewards = expansion = self._rules.expand(position)
        if payoff is not None:
            self._graph.payoff(node, payoff)
            return
        chances = probabilities(weights)
        if turn == self._side:
            chances = ask(self._agent, self._rules, position, [move for move, _ in moves])
            self._judge(node, expansion, chances)
        is_random = 0 < max(chances, default=1) < 1  # a game with no chance is solved exactly
        self._graph.owner(node, CHANCE if is_random else turn % CHANCE)
        for place, (move, successor) in enumerate(moves):
            if chances and not chances[place]:
                continue
            if (target := self._met.add(successor)) == len(self._reached_by):
                self._reached_by.append((node, move))
            probability = chances[place] if is_random else None
            reward = rewards[place] if rewards else None
            self._graph.arc(node, self._graph.node(target), 0, place, probability, reward)

    def _judge(self, node: int, expansion: Expansion, chances: list[Fraction]) -> None:
        lost = losses(self._solution, expansion)
        self._positions += 1
        self._kept += float(sum(chance for chance, loss in zip(chances, lost) if not loss))
        if cost := sum(chance * loss for chance, loss in zip(chances, lost) if loss):
            errors = [*self._errors, _Error(cost, node, chances)]
            self._errors = sorted(errors, key=lambda error: -error.cost)[:MISTAKES]

    def _mistake(self, error: _Error) -> Mistake:
        node, line = error.node, []
        while node:
            node, move = self._reached_by[node]
            line.append(move)
        return mistake(self._solution, self._met.position(error.node), line[::-1], error.chances)
