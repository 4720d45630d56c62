"""A fixed number of games: the distribution of the champion's lead, one game at a time.

The lead is wins less losses. Each game spreads its distribution by one step either way, so n games
take O(n²) time and O(n) memory. Only sums and products of chances occur, so nothing cancels.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from zermelo.model.errors import ZermeloError
from zermelo.tools.matches.plan import Chances, Outcome, Probability, Score, capped

MAX_EXACT_GAMES = 1000
MAX_EXACT_DIGITS = 4000
_NEGLIGIBLE = 1e-290  # smaller floats soon become subnormal, and those are very slow


class Spread(NamedTuple):
    """The lead changes by `least + i` with the chance `weights[i] / total`."""

    least: int
    weights: Any
    total: int | None  # None where the weights are floats that add up to 1

    def between(self, low: float, high: float) -> Probability:
        start, stop = max(low - self.least, 0), min(high - self.least + 1, len(self.weights))
        weight = self.weights[int(start) : int(stop)].sum() if start < stop else 0
        return capped(float(weight)) if self.total is None else Fraction(weight, self.total)

    def at(self, change: int) -> Probability:
        return self.between(change, change)

    def outcome(self, lead: int) -> Outcome:
        ahead, behind = self.between(1 - lead, math.inf), self.between(-math.inf, -1 - lead)
        return Outcome(ahead, self.at(-lead), behind)


def spreads(games: Iterable[Chances], exact: bool) -> Iterator[Spread]:
    """The spread over none of the games, then over the first, the first two, and so on."""
    least, weights, total = 0, np.ones(1, object if exact else float), 1
    yield Spread(least, weights, total if exact else None)
    for chances in games:
        least -= 1
        if exact:
            unit = _denominator(chances)
            total *= unit
            weights = np.convolve(weights, np.array([int(c * unit) for c in chances[::-1]], object))
        else:
            weights = np.convolve(weights, [float(c) for c in chances[::-1]])
            while weights[0] < _NEGLIGIBLE:
                least, weights = least + 1, weights[1:]
            while weights[-1] < _NEGLIGIBLE:
                weights = weights[:-1]
        yield Spread(least, weights, total if exact else None)


def outcomes(games: Sequence[Chances], scores: Sequence[Score], exact: bool) -> list[Outcome]:
    """The outcome from each score. Taking the games from the last back, one pass serves all."""
    leads = {len(games) - score.played: score.lead for score in scores}
    ahead = games[scores[0].played :]
    if exact:
        check_exact(ahead)
    passing = enumerate(spreads(reversed(ahead), exact))
    return [spread.outcome(leads[left]) for left, spread in passing if left in leads][::-1]


def distributions(
    ahead: Sequence[Chances], lead: int, exact: bool
) -> tuple[dict[int, Probability], dict[int, Probability]]:
    """The chance of each final lead if all the games are played, and of each number of further
    games if play stops once the lead is greater than the games left."""
    lengths = {}
    for played, spread in enumerate(spreads(ahead, exact)):
        if left := len(ahead) - played:
            win, draw, loss = ahead[played]
            # From a lead that is not yet decisive, these results make it so.
            deciding = [(left, win + draw), (left - 1, win), (-left, loss + draw), (1 - left, loss)]
            deciding += [(0, draw), (1, loss), (-1, win)] * (left == 1)
            lengths[played + 1] = sum(spread.at(at - lead) * chance for at, chance in deciding)
    if abs(lead) > len(ahead) or not ahead:
        lengths = {0: Fraction(1) if exact else 1.0}
    changes = range(spread.least, spread.least + len(spread.weights))
    return {lead + change: spread.at(change) for change in changes}, lengths


def check_exact(games: Sequence[Chances]) -> None:
    digits = sum(math.log10(_denominator(chances)) for chances in games)
    if len(games) > MAX_EXACT_GAMES or digits > MAX_EXACT_DIGITS:
        raise ZermeloError(
            f"Exact odds stop at {MAX_EXACT_GAMES:,} games and {MAX_EXACT_DIGITS:,} digits, and "
            f"this match needs {len(games):,} games and {digits:,.0f} digits. Leave out --exact."
        )


def _denominator(chances: Chances) -> int:
    return math.lcm(*(chance.denominator for chance in chances))
