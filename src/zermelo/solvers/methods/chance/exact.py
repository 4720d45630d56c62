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
from zermelo.keys.boxing import GOES_ON, distinct_boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE, FIRST, LARGEST_WITH_CHANCE, SECOND, are_wins
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.markov import Row, chain_values
from zermelo.steppers.graph import GraphStepper
from zermelo.store.index import Consecutive
from zermelo.store.table import Table, Tier
from zermelo.store.values import Values

LARGEST_COMPONENT = 5000


class TooHardError(ZermeloError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"This game is too large to solve exactly: {cause}. Without --exact it gets proved "
            "bounds, as close as --tolerance asks."
        )


def solve_exactly(stepper: GraphStepper, effort: float, work: Work) -> Table:
    """`effort` limits the work, in operations on small fractions. Raises TooHardError."""
    size = len(stepper.graph.turn)
    game = _Game(stepper, effort, work)
    game.solve()
    ranks = game.ranks(range(len(game.turns)), FIRST) | game.ranks(range(len(game.turns)), SECOND)
    values = Values(game.values[:size])
    tier = Tier(0, Consecutive(size), leads_to={0})
    tier.columns["codes"] = np.array([values.code(v) for v in game.values[:size]], values.dtype)
    tier.columns["distances"] = np.array([ranks.get(node, 0) for node in range(size)], np.uint32)
    payoffs = map(stepper.boxes.payoff, distinct_boxes(stepper.graph.payoff).tolist())
    return Table(stepper.codec, values, [tier], has_chance=True, payoffs_are_wins=are_wins(payoffs))


class _Game:
    """Where moves swap the sides, each position has a mirror image. Those come last."""

    def __init__(self, stepper: GraphStepper, effort: float, work: Work) -> None:
        graph, self._effort, self._work = stepper.graph, effort, work
        size, swapped = len(graph.turn), graph.sign < 0
        distinct = {*graph.payoff.tolist(), *graph.weight.tolist()} - {GOES_ON}
        numbers = {box: Fraction(stepper.boxes.payoff(box)) for box in distinct}
        if any(abs(number) > LARGEST_WITH_CHANCE for number in numbers.values()):
            raise ZermeloError("With chance, a payoff or a weight must be from -1e100 to 1e100.")
        spans = list(pairwise(graph.first.tolist()))
        self.turns: list[int] = graph.turn.tolist()
        self.values = [numbers.get(box, Fraction(0)) for box in graph.payoff.tolist()]
        weights = [tuple(graph.weight[a:b].tolist()) for a, b in spans]
        shares = {w: _shares([numbers[t] for t in w if t != GOES_ON]) for w in set(weights)}
        self._chances = [shares[row] for row in weights]
        targets = graph.keys.reshape(-1).astype(np.int64) + size * swapped
        self._first = graph.first
        if swapped.any():
            self.turns += [turn if turn == CHANCE else 1 - turn for turn in self.turns]
            self.values += [-value for value in self.values]
            self._chances *= 2
            self._first = np.concatenate([graph.first, graph.first[1:] + len(targets)])
            targets = np.concatenate([targets, (targets + size) % (2 * size)])
        self._targets, flat = targets, targets.tolist()
        self._next: list[list[int]] = [flat[a:b] for a, b in pairwise(self._first.tolist())]

    def solve(self) -> None:
        found = components(self._first, 2 * self._targets)
        if (largest := int(np.diff(found.starts).max())) > LARGEST_COMPONENT:
            raise TooHardError(
                f"{largest:,} of its positions can all reach each other, and the limit is "
                f"{LARGEST_COMPONENT:,}"
            )
        self._work.begin("solving exactly", len(self.turns))
        order = found.nodes.tolist()
        for (start, end), has_cycle in zip(pairwise(found.starts.tolist()), found.cycles.tolist()):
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
            level = [s for s in successors if values[s] == values[node]]
            inside = [s for s in level if s in favoured]
            if turn == 1 - player:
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
        if self.turns[node] == CHANCE:
            self.values[node] = sum(map(Fraction.__mul__, self._chances[node], values), Fraction())
            self._spend(self.values[node], len(values))
        else:
            self.values[node] = max(values) if self.turns[node] == FIRST else min(values)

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


def _shares(weights: list[Fraction]) -> list[Fraction]:
    total = sum(weights)
    return [weight / total for weight in weights]
