"""Exact values, by strategy iteration in each strongly connected component.

Fix a move at every position, and work out the values that result. The second player then changes
moves for the better until they cannot, and only then the first player, once. The textbook lets a
player change only to a move that is strictly better, which is wrong when endless play would suit
them. So a player with no such move also looks for a *trap*: positions whose value is against them,
where they can keep play for ever at no cost.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

import numpy as np

from zermelo.graphs.components import components
from zermelo.graphs.csr import CSRGraph
from zermelo.keys.arrays import signed
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.numbers import probabilities
from zermelo.model.types import CHANCE, FIRST, LARGEST_WITH_CHANCE, SECOND
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.markov import Row, chain_values
from zermelo.solvers.methods.scoring import scoring_cycle
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.steppers.batch import Batch, scoring_arcs
from zermelo.store.tier import Tier
from zermelo.store.values.fractions import Fractions

_PAYS = 3  # as a turn


class TooHardError(ZermeloError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"This game is too large to solve exactly: {cause}. Without --exact it gets proved "
            "bounds, as close as --tolerance asks."
        )


class StrategyIteration(TierSolver):
    """For a game that is one tier, and is numbered. Raises TooHardError."""

    values_type = Fractions

    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 600 * positions + 100 * arcs

    def solve(self, tier: Tier) -> None:
        size, stepper = len(tier.index), self.backward.stepper
        whole = stepper.step(tier.index.read(slice(0, size)))
        game = _Iteration(whole, stepper.boxes, self.accuracy.effort, self.work)
        if cycle := game.scoring_cycle():
            self.backward.refuse_cycle(tier, [node % size for node in cycle])
        game.solve()
        nodes = range(len(game.turns))
        ranks = game.ranks(nodes, FIRST) | game.ranks(nodes, SECOND)
        self.backward.table.values = values = Fractions(game.values)
        codes = np.array([values.code(value) for value in game.values[:size]], values.dtype)
        distances = np.array([ranks.get(node, 0) for node in range(size)], np.uint32)
        values.fill(tier, {"codes": codes, "distances": distances})


class _Iteration:
    """It reads the graph into lists, which Python indexes far faster than arrays."""

    def __init__(self, whole: Batch, boxes: Boxes, effort: float, work: Work) -> None:
        self._effort, self._work = effort, work
        distinct = {*whole.payoff.tolist(), *whole.weight.tolist(), *whole.reward.tolist()} - {
            GOES_ON
        }
        numbers = {box: Fraction(boxes.payoff(box)) for box in distinct}
        if any(abs(number) > LARGEST_WITH_CHANCE for number in numbers.values()):
            raise ZermeloError("With chance, a payoff or a weight must be from -1e100 to 1e100.")
        self.values = [numbers.get(box, Fraction(0)) for box in whole.payoff.tolist()]
        graph = CSRGraph(
            whole.turn, whole.first, 2 * signed(whole.keys) + (whole.sign < 0), whole.weight
        )
        if (whole.sign < 0).any():
            graph = graph.unfolded()
            self.values += [-value for value in self.values]
        spans, targets = list(pairwise(graph.first.tolist())), (graph.arcs >> 1).tolist()
        weights = [tuple(graph.weights[a:b].tolist()) for a, b in spans]
        shares = {
            w: probabilities(tuple(numbers[b] for b in w if b != GOES_ON)) for w in set(weights)
        }
        self._graph, self.turns = graph, graph.turn.tolist()
        self._chances = [shares[row] for row in weights]
        self._next: list[list[int]] = [targets[a:b] for a, b in spans]
        self._found, self._scoring = components(graph), scoring_arcs(whole, boxes)
        paid = [numbers[box] for box in whole.reward[self._scoring].tolist()]
        if len(targets) > len(whole.sign):
            self._scoring = np.append(self._scoring, self._scoring + len(whole.sign))
            paid += [-reward for reward in paid]
        self._paid: dict[int, Fraction] = {}  # by the node that is put in the middle of its arc
        for arc, reward in zip(self._scoring.tolist(), paid):
            source = int(graph.first.searchsorted(arc, "right")) - 1
            self._next[source][arc - spans[source][0]] = len(self.turns)
            self._paid[len(self.turns)] = reward
            self._next.append([targets[arc]])
            self.turns.append(_PAYS)
            self.values.append(Fraction(0))

    def scoring_cycle(self) -> list[int] | None:
        return scoring_cycle(self._graph, self._found, self._scoring) if self._paid else None

    def solve(self) -> None:
        found = self._found
        self._work.begin("solving exactly", len(found.nodes))
        order = found.nodes.tolist()
        for (start, end), has_cycle in zip(pairwise(found.starts.tolist()), found.cycles.tolist()):
            for middle in (s for n in order[start:end] for s in self._next[n] if s in self._paid):
                self.values[middle] = self._paid[middle] + self.values[self._next[middle][0]]
            if has_cycle:
                self._solve_component(order[start:end])
            elif self._next[order[start]]:
                self._back_up(order[start])
            self._work.advance(end - start)

    def ranks(
        self, nodes: Iterable[int], player: int, fixed: dict[int, int] | None = None
    ) -> dict[int, int]:
        """For the positions that favour `player`: how soon they can force progress, if they can.

        Progress is an end, a better value, or a position outside `nodes`. `fixed` holds the player
        to one move at each position.
        """
        values, side = self.values, 1 - 2 * player
        favoured = dict.fromkeys(node for node in nodes if side * values[node] > 0)
        needs, users, ranks = {}, defaultdict(list), {}
        for node in favoured:
            turn = self.turns[node]
            successors = [fixed[node]] if fixed and turn == player else self._next[node]
            level = [s for s in successors if values[s] == values[node] or turn == _PAYS]
            inside = [s for s in level if s in favoured]
            if turn in (1 - player, _PAYS):
                needs[node] = len(inside)
            else:  # one way on is enough, and an uneven draw has a better outcome
                moves_on = len(inside) < len(successors if turn == CHANCE else level)
                needs[node] = int(bool(successors) and not moves_on)
            for successor in inside:
                users[successor].append(node)
            if not needs[node]:
                ranks[node] = 0
        queue = deque(ranks)
        while queue:
            for user in users[node := queue.popleft()]:
                needs[user] -= 1
                if not needs[user]:
                    ranks[user] = ranks[node] + 1
                    queue.append(user)
        return ranks

    def _back_up(self, node: int) -> None:
        values = [self.values[successor] for successor in self._next[node]]
        self.values[node] = Fractions.backed_up(self.turns[node], self._chances[node], values)
        if self.turns[node] == CHANCE:
            self._spend(self.values[node], len(values))

    def _solve_component(self, nodes: list[int]) -> None:
        choices = {node: self._next[node][0] for node in nodes if self.turns[node] != CHANCE}
        self._evaluate(nodes, choices)
        while any(self._change(nodes, choices, player) for player in (SECOND, FIRST)):
            self._evaluate(nodes, choices)

    def _change(self, nodes: list[int], choices: dict[int, int], player: int) -> bool:
        """Improve the player's moves, and say whether there was any to improve."""
        values, best = self.values, max if player == FIRST else min
        own = [node for node in choices if self.turns[node] == player]
        better = {node: best(self._next[node], key=values.__getitem__) for node in own}
        better = {node: to for node, to in better.items() if values[to] != values[node]}
        if own and not better:
            ranked = self.ranks(nodes, 1 - player, choices if player == SECOND else None)
            trap = {n for n in nodes if (1 - 2 * player) * values[n] < 0 and n not in ranked}
            for node in trap.intersection(own):
                staying = (s for s in self._next[node] if s in trap and values[s] == values[node])
                better[node] = next(staying)
        choices.update(better)
        return bool(better)

    def _evaluate(self, nodes: list[int], choices: dict[int, int]) -> None:
        inside, rows, rewards = set(nodes), {}, {}
        for node in nodes:
            chosen = [(choices[node], Fraction(1))] if node in choices else None
            row: Row = defaultdict(Fraction)
            reward = Fraction(0)
            for successor, chance in chosen or zip(self._next[node], self._chances[node]):
                if successor in inside:
                    row[successor] += chance
                else:
                    reward += chance * self.values[successor]
            rows[node], rewards[node] = row, reward
        for node, value in chain_values(rows, rewards, self._spend).items():
            self.values[node] = value

    def _spend(self, typical: Fraction, operations: int) -> None:
        bits = typical.denominator.bit_length()
        self._effort -= operations * (1 + bits / 500 + (bits / 2000) ** 2)
        self._work.advance()
        if self._effort < 0:
            raise TooHardError(f"its fractions have grown to {int(bits * 0.3) + 1:,} digits")
