"""What an agent's moves give away."""

import sys
from collections.abc import Sequence
from fractions import Fraction

from zermelo.model.errors import ZermeloError
from zermelo.model.types import FIRST, Expansion, Move, Position
from zermelo.store.solved import Solved
from zermelo.tools.grade.records import Mistake

MISTAKES = 5  # how many are kept


def losses(solution: Solved, expansion: Expansion) -> list[Fraction]:
    """What each move gives away. It is 0 unless the bounds prove that another move is better."""
    side = 1 if expansion.turn == FIRST else -1
    bounds = [
        sorted(side * (Fraction(end) + Fraction(paid)) for end in solution.bounds(successor))
        for (_, successor), paid in zip(expansion.moves, expansion.paid)
    ]
    surest, best = max(lower for lower, _ in bounds), max(map(sum, bounds))
    return [
        (best - lower - upper) / 2 if upper < surest else Fraction(0) for lower, upper in bounds
    ]


def mistake(
    solution: Solved, position: Position, line: Sequence[Move], chances: Sequence[Fraction]
) -> Mistake:
    """`chances` are the agent's, for each move in the rules' order."""
    player, _, moves, *_ = expansion = solution.rules.expand(position)
    lost = losses(solution, expansion)
    costs = [chance * loss for chance, loss in zip(chances, lost)]
    worst = costs.index(max(costs))
    move, successor = moves[worst]
    values = solution.value(position), solution.worth(successor, expansion.paid[worst])
    if (cost := sum(costs)) > sys.float_info.max:
        raise ZermeloError("A payoff is too large for a float. Scale them down.")
    played = float(cost), move, float(chances[worst])
    return Mistake(
        solution.rules.public(position),
        tuple(line),
        player,
        *played,
        *values,
        solution.moves(position)[0].move,
    )
