"""What an agent's moves give away."""

import sys
from collections.abc import Sequence
from fractions import Fraction

from zermelo.model.errors import ZermeloError
from zermelo.model.types import FIRST, Expansion, Move, Payoff, Position
from zermelo.store.solved import Solved
from zermelo.store.values.base import Entry
from zermelo.tools.grade.records import Mistake

MISTAKES = 5  # how many are kept
_NOTHING = Fraction(0)


def losses(expansion: Expansion, entries: list[Entry]) -> list[Fraction]:
    """What each move gives away. It is 0 unless the bounds prove that another move is better."""
    side = 1 if expansion.turn == FIRST else -1
    worths = map(Entry.after_paying, entries, expansion.paid)
    bounds = [sorted(side * _exactly(end) for end in worth[:2]) for worth in worths]
    surest, best = max(lower for lower, _ in bounds), max(map(sum, bounds))
    return [
        Fraction(best - lower - upper, 2) if upper < surest else _NOTHING for lower, upper in bounds
    ]


def _exactly(number: Payoff) -> int | Fraction:
    return number if isinstance(number, int) else Fraction(number)


def mistake(
    solution: Solved, position: Position, line: Sequence[Move], chances: Sequence[Fraction]
) -> Mistake:
    """`chances` are the agent's, for each move in the rules' order."""
    player, _, moves, *_ = expansion = solution.rules.expand(position)
    lost = losses(expansion, [solution.look_up(successor) for _, successor in moves])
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
