"""What grading gives."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from zermelo.api.solution import Solution
from zermelo.model.errors import ZermeloError
from zermelo.model.types import FIRST, Move, Payoff, Position

MISTAKES = 5  # how many are kept


class Mistake(NamedTuple):
    """A position where the agent gives value away, and the move that gives away the most."""

    position: Position
    line: tuple[Move, ...]  # from the start; the agent may play each of its own moves in it
    player: int
    cost: float  # the value that it is expected to give away here, over all its moves
    move: Move
    probability: float  # that it plays that move
    value: Payoff
    value_after: Payoff
    best_move: Move


class Grade(NamedTuple):
    """Values are from the first player's side, whichever side the agent takes."""

    value: Payoff  # of the game
    as_first: Fraction | float
    as_second: Fraction | float
    positions: int  # where it may have to move
    keeps_value: float | None  # the mean chance, over those, that its move keeps the value
    mistakes: list[Mistake]
    symmetry: bool  # whether equivalent positions counted as one
    note: str | None


class Conduct(NamedTuple):
    """How the agent fares move by move."""

    positions: int
    kept: float  # the sum of its chances of keeping the value
    mistakes: list[Mistake]


def losses(solution: Solution, player: int, successors: Sequence[Position]) -> list[Fraction]:
    """What each move gives away. It is 0 unless the bounds prove that another move is better."""
    side = 1 if player == FIRST else -1
    bounds = [sorted(side * Fraction(end) for end in solution.bounds(p)) for p in successors]
    surest, best = max(lower for lower, _ in bounds), max(map(sum, bounds))
    return [
        (best - lower - upper) / 2 if upper < surest else Fraction(0) for lower, upper in bounds
    ]


def mistake(
    solution: Solution, position: Position, line: Sequence[Move], chances: Sequence[Fraction]
) -> Mistake:
    """`chances` are the agent's, for each move in the rules' order."""
    player, _, moves, _ = solution._rules.expand(position)
    lost = losses(solution, player, [successor for _, successor in moves])
    costs = [chance * loss for chance, loss in zip(chances, lost)]
    worst = costs.index(max(costs))
    move, successor = moves[worst]
    values = solution.value(position), solution.value(successor)
    if (cost := sum(costs)) > sys.float_info.max:
        raise ZermeloError("A payoff is too large for a float. Scale them down.")
    played = float(cost), move, float(chances[worst])
    return Mistake(position, tuple(line), player, *played, *values, solution.best_move(position))
