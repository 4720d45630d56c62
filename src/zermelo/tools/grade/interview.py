"""Ask an agent at every position that it can meet, and write down the game that results."""

from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Numbering
from zermelo.model.numbers import probabilities
from zermelo.model.types import CHANCE, PLAYER_NAMES, Expansion, Move
from zermelo.runtime.work import Work
from zermelo.store.bulk import Bulk
from zermelo.store.sampling import spread_positions
from zermelo.store.solved import Solved
from zermelo.tools.grade.agent import Agent, ask_all
from zermelo.tools.grade.batched import Batched
from zermelo.tools.grade.mistakes import MISTAKES, losses, mistake
from zermelo.tools.grade.records import Conduct, Mistake

_AT_A_TIME = 256


class _Error(NamedTuple):
    cost: Fraction
    node: int
    chances: list[Fraction]


class Interview:
    """The agent takes one side, and the other may play anything.

    It is asked once at each of the user's own positions: it need not respect `canonical`.
    """

    def __init__(self, solution: Solved, bulk: Bulk, agent: Agent, side: int, work: Work) -> None:
        self._solution, self._rules, self._agent = solution, solution.rules, agent
        self._side, self._graph = side, GraphBuilder("the agent's game")
        self._met = Numbering([solution.rules.start])
        self._reached_by: list[tuple[int, Move]] = [(self._graph.node(0), None)]
        self._positions, self._kept = 0, 0.0
        self._errors: list[_Error] = []
        self._bulk, size = bulk, agent.size if isinstance(agent, Batched) else _AT_A_TIME
        work.begin(f"asking the agent as the {PLAYER_NAMES[side]} player", _most_met(solution))
        done = 0
        while done < len(self._met):  # it grows: breadth first
            expansions, asked = list[Expansion](), list[int]()
            while len(asked) < size and done + len(expansions) < len(self._met):
                node = done + len(expansions)
                expansions.append(expansion := self._rules.expand(self._met.position(node)))
                asked += [node] * (expansion.turn == side and expansion.payoff is None)
                work.advance()
            answers = self._asked({node: expansions[node - done] for node in asked})
            for node, expansion in enumerate(expansions, done):
                self._add(node, expansion, answers.get(node))
            done += len(expansions)
            work.advance(len(expansions))

    def game(self) -> GraphGame:
        """The game in which the agent's choices are chance moves."""
        return GraphGame(self._graph.finish())

    def conduct(self) -> Conduct:
        return Conduct(self._positions, self._kept, list(map(self._mistake, self._errors)))

    def _asked(self, expansions: dict[int, Expansion]) -> dict[int, list[Fraction]]:
        positions = list(map(self._met.position, expansions))
        moves = [[move for move, _ in expansion.moves] for expansion in expansions.values()]
        answers = dict(zip(expansions, ask_all(self._agent, self._rules, positions, moves)))
        successors = [q for expansion in expansions.values() for _, q in expansion.moves]
        entries = iter(self._bulk.entries(successors))
        for node, expansion in expansions.items():
            own = list(islice(entries, len(expansion.moves)))
            self._judge(node, losses(expansion, own), answers[node])
        return answers

    def _add(self, node: int, expansion: Expansion, chances: list[Fraction] | None) -> None:
        turn, payoff, moves, weights, rewards = expansion
        if payoff is not None:
            self._graph.payoff(node, payoff)
            return
        chances = chances or probabilities(weights)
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

    def _judge(self, node: int, lost: list[Fraction], chances: list[Fraction]) -> None:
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


def _most_met(solution: Solved) -> int:
    """A guess, for the time left. A representative stands for all of its images."""
    rules = solution.rules
    if not rules.has_images:
        return len(solution.table)
    images = [len(rules.images(p)) for p in islice(spread_positions(solution.table), 200)]
    return len(solution.table) * sum(images) // len(images)
