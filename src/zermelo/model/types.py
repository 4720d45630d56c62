"""Names for the things that every layer passes around."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

Position: TypeAlias = Any
Move: TypeAlias = Any
Payoff: TypeAlias = int | float | Fraction | Decimal

FIRST, SECOND, CHANCE = 0, 1, 2
PLAYER_NAMES = ("first", "second", "chance")

LARGEST_WITH_CHANCE = 10**100  # of a payoff, a weight, and one over a weight: floats must hold them


def negated(payoff: Payoff) -> Payoff:
    """The payoff with the sides swapped, exactly, and never a negative zero."""
    if not payoff:
        return payoff
    return payoff.copy_negate() if isinstance(payoff, Decimal) else -payoff


def are_wins(payoffs: Iterable[Payoff]) -> bool:
    """Whether a game with these payoffs is simply won, lost or drawn."""
    return set(payoffs) - {0} == {-1, 1}


class Expansion(NamedTuple):
    """All that the rules say of one position. An end has a payoff and no moves.

    Where chance moves, `turn` is CHANCE and `moves` are the outcomes that can happen.
    """

    turn: int
    payoff: Payoff | None
    moves: list[tuple[Move, Position]]
    weights: tuple[Payoff, ...] = ()
    rewards: tuple[Payoff | None, ...] = ()  # for each move, if any of them gives one

    @property
    def paid(self) -> tuple[Payoff, ...]:
        """What each move pays the first player."""
        return tuple(reward or 0 for reward in self.rewards) or (0,) * len(self.moves)

    def only(self, places: Sequence[int]) -> "Expansion":
        """With just these moves, in this order."""
        weights = tuple(self.weights[i] for i in places if self.weights)
        rewards = tuple(self.rewards[i] for i in places if self.rewards)
        rewards *= any(reward is not None for reward in rewards)
        return Expansion(self.turn, self.payoff, [self.moves[i] for i in places], weights, rewards)


SECOND_TO_MOVE = " (second to move)"


@dataclass(frozen=True)
class SecondAt:
    """Where positions hold no turn: this one, with the second player to move."""

    node: Any


class Arc(NamedTuple):
    """Where a move leads, as the solver sees it. `sign` is -1 if the sides were swapped."""

    representative: Position
    sign: int
    tier: int


def winner_by(bounds: tuple[Payoff, Payoff]) -> str | None:
    lower, upper = bounds
    return "first" if lower > 0 else "second" if upper < 0 else "draw" if lower == upper else None
