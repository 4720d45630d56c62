"""The agent that picks any move with the same chance. It needs no asking, so it runs compiled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import keys_of
from zermelo.model.game import Game
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, Payoff, Position, negated
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.appraisal import Appraisal, Appraiser
from zermelo.store.solved import Solved
from zermelo.tools.grade.mistakes import MISTAKES, mistake
from zermelo.tools.grade.records import Conduct, Mistake

Seated = tuple[Position, int]  # a position, and the side that the agent takes
_UNSEEN = -1


class AgainstUniform(Game):
    """The game in which chance makes one player's moves."""

    def __init__(self, rules: Rules) -> None:
        self.game, self.first = rules.game, rules.start
        self.has_chance, self.tiered = rules.has_chance, rules.tiered
        self.sticks = rules.defines("stuck")

    def start(self) -> Seated:
        return self.first, 0

    def positions(self) -> list[Seated]:
        return [(self.first, 1)]

    def turn(self, p: Seated, /) -> int:
        return self.game.turn(p[0])

    def payoff(self, p: Seated, /) -> Payoff | None:
        return self.game.payoff(p[0])

    def stuck(self, p: Seated, /) -> Payoff | None:
        return self.game.stuck(p[0]) if self.sticks else None

    def moves(self, p: Seated, /) -> Iterator[Any]:
        for item in self.game.moves(p[0]):
            yield (item[0], (item[1], p[1]), *item[2:])

    def outcomes(self, p: Seated, /) -> Iterator[Any]:
        is_agents = self.game.turn(p[0]) == p[1]
        if self.has_chance:
            outcomes: Iterable[Any] | None = self.game.outcomes(p[0])
            if outcomes is not None:
                for item in outcomes:
                    is_agents = False
                    yield (item[0], (item[1], p[1]), *item[2:])
        if is_agents:
            for item in self.game.moves(p[0]):
                yield (item[0], (item[1], p[1]), 1, *item[2:])

    def canonical(self, p: Seated, /) -> Seated:
        """Where the sides are swapped, the agent changes sides too."""
        representative = self.game.canonical(p[0])
        swapped = self.game.turn(representative) != self.game.turn(p[0])
        return representative, 1 - p[1] if swapped else p[1]

    def tier(self, p: Seated, /) -> int:
        return self.game.tier(p[0]) if self.tiered else 0

    def show(self, p: Seated, /) -> str:
        return self.game.show(p[0])


def keeps_odds(rules: Rules) -> bool:
    """Whether, in a sample, `canonical` keeps how many moves there are of each kind.

    Best play does not care if a move is there twice, but a random choice does.
    """

    def kinds(position: Position, sign: int) -> Counter[tuple[Position, int, Payoff]]:
        said = rules.expand(position)
        arcs = (rules.arc_to(successor) for _, successor in said.moves)
        paid = said.paid if sign > 0 else map(negated, said.paid)
        return Counter((arc.representative, arc.sign * sign, r) for arc, r in zip(arcs, paid))

    arcs = ((p, rules.arc_to(p)) for p in sample_positions(rules, 200))
    return all(kinds(p, 1) == kinds(arc.representative, arc.sign) for p, arc in arcs)


class UniformWalk:
    """Breadth first through the representatives that the start reaches, a batch at a time."""

    def __init__(self, solution: Solved, work: Work) -> None:
        self._solution, self._rules, self._work = solution, solution.rules, work
        self._appraiser = Appraiser(solution.table, self._rules, work)
        work.require(8 * self._appraiser.count)
        self._parents = np.full(self._appraiser.count, _UNSEEN)
        self._positions, self._kept = 0, 0.0
        self._costliest: list[tuple[float, int]] = []

    def conduct(self) -> Conduct:
        self._work.begin("grading the moves")
        start = self._rules.arc_to(self._rules.start)
        keys = keys_of(self._solution.table.codec, [start.representative])
        numbers = np.array([self._appraiser.number(start)])
        self._parents[numbers] = numbers
        while len(keys):
            batches = pieces(len(keys), self._appraiser.batch_size)
            found = [self._visit(keys[batch], numbers[batch]) for batch in batches]
            keys, numbers = map(np.concatenate, zip(*found))
        mistakes = [self._mistake(number) for _, number in self._costliest]
        return Conduct(self._positions, self._kept, mistakes)

    def _visit(self, keys: Keys, numbers: Array) -> tuple[Keys, Array]:
        """Returns the positions that these are the first to reach."""
        arcs = self._appraiser.appraise(keys)
        sources = np.arange(len(keys)).repeat(np.diff(arcs.batch.first))
        self._tally(arcs, sources, numbers)
        self._work.advance(len(keys))
        unseen = np.flatnonzero(self._parents[arcs.numbers] == _UNSEEN)
        new = unseen[np.unique(arcs.numbers[unseen], return_index=True)[1]]
        self._parents[arcs.numbers[new]] = numbers[sources[new]]
        return arcs.batch.keys[new], arcs.numbers[new]

    def _tally(self, arcs: Appraisal, sources: Array, numbers: Array) -> None:
        degrees = np.diff(arcs.batch.first)
        chooses = (degrees > 0) & (arcs.batch.turn != CHANCE)
        chances = chooses[sources] / degrees[sources]
        loses = arcs.upper < arcs.greatest(arcs.lower)
        values = arcs.values
        lost = np.bincount(sources, loses * (arcs.greatest(values) - values), len(numbers))
        costs = chooses * lost / np.maximum(degrees, 1)
        self._positions += int(chooses.sum())
        self._kept += float(chances[~loses].sum())
        worst = np.argsort(-costs, kind="stable")[:MISTAKES]
        self._costliest += [(costs[at], numbers[at]) for at in worst if costs[at] > 0]
        self._costliest = sorted(self._costliest, key=lambda pair: -pair[0])[:MISTAKES]

    def _mistake(self, number: int) -> Mistake:
        """Follow the representatives that led there, in the user's own positions and moves."""
        rules, path = self._rules, [number]
        while (parent := self._parents[path[-1]]) != path[-1]:
            path.append(parent)
        position, line = rules.start, []
        for wanted in reversed(path[:-1]):
            move, position = next(
                (move, successor)
                for move, successor in rules.expand(position).moves
                if self._appraiser.number(rules.arc_to(successor)) == wanted
            )
            line.append(move)
        degree = len(rules.expand(position).moves)
        return mistake(self._solution, position, line, [Fraction(1, degree)] * degree)
