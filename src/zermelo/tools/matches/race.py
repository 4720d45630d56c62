"""First to k wins, with draws not counting.

A race has no longest game, but runs of draws sum as a geometric series. That leaves a walk over at
most 2k - 1 decisive games, whose state is the score and the place in the cycle of colours.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from zermelo.model.errors import ZermeloError
from zermelo.tools.matches.plan import Chances, Outcome, Probability, Score, capped
from zermelo.tools.matches.recurrence import MAX_EXACT_GAMES, check_exact

MAX_EXACT_WINS = 30
MAX_LENGTH = 10_000
_REST = 1e-9  # lengths are listed until a longer race is this unlikely


def final_scores(
    cycle: Sequence[Chances], goal: int, score: Score, exact: bool
) -> dict[tuple[float, float], Probability]:
    """The chance of each final count of wins and losses. Empty if every game is drawn."""
    if goal in (score.wins, score.losses):
        return {(score.wins, score.losses): Fraction(1) if exact else 1.0}
    if all(chances.draw == 1 for chances in cycle):
        return {}
    if exact:
        if goal > MAX_EXACT_WINS:
            raise ZermeloError(f"Exact odds stop at {MAX_EXACT_WINS} wins. Leave out --exact.")
        check_exact([*cycle] * min(2 * goal, MAX_EXACT_GAMES // len(cycle)))
    won, lost = (step.astype(object if exact else float) for step in _decisive_steps(cycle))
    number = Fraction if exact else float
    ends: dict[tuple[float, float], Probability] = {}
    # Row i is the score with `fewest + i` wins, among those with `decisive` wins and losses.
    rows = np.zeros((1, len(cycle)), won.dtype)
    fewest, decisive = score.wins, score.wins + score.losses
    rows[0, 0] = 1
    while len(rows):
        edge = np.zeros_like(rows[:1])
        rows, decisive = (
            np.vstack([rows @ lost, edge]) + np.vstack([edge, rows @ won]),
            decisive + 1,
        )
        if fewest + len(rows) - 1 == goal:
            ends[goal, decisive - goal], rows = number(rows[-1].sum()), rows[:-1]
        if decisive - fewest == goal:
            ends[fewest, goal], rows, fewest = number(rows[0].sum()), rows[1:], fewest + 1
    return ends


def _decisive_steps(cycle: Sequence[Chances]) -> Any:
    """For a win and for a loss: the chance that the next decisive game is one, from each place in
    the cycle to the place after it."""
    period = len(cycle)
    steps = np.zeros((2, period, period), object)
    laps = 1 / (1 - math.prod(chances.draw for chances in cycle))
    for place in range(period):
        drawn = laps
        for game in range(place, place + period):
            win, draw, loss = cycle[game % period]
            steps[:, place, (game + 1) % period] = drawn * win, drawn * loss
            drawn *= draw
    return steps


def outcome(cycle: Sequence[Chances], goal: int, score: Score, exact: bool) -> Outcome:
    """A race that never ends is a tie."""
    ends = final_scores(cycle, goal, score, exact)
    zero = Fraction(0) if exact else 0.0
    win = sum((chance for (wins, _), chance in ends.items() if wins == goal), zero)
    loss = sum((chance for (wins, _), chance in ends.items() if wins < goal), zero)
    return Outcome(capped(win), zero + (not ends), capped(loss))


def lengths(cycle: Sequence[Chances], goal: int, score: Score) -> tuple[dict[int, float], float]:
    """The chance of each number of further games, and that of a longer race than those listed."""
    if goal in (score.wins, score.losses):
        return {0: 1.0}, 0.0
    going = np.zeros((goal - score.wins, goal - score.losses))
    going[0, 0] = 1
    found: dict[int, float] = {}
    while len(found) < MAX_LENGTH and going.sum() > _REST:
        win, draw, loss = map(float, cycle[len(found) % len(cycle)])
        found[len(found) + 1] = float(win * going[-1].sum() + loss * going[:, -1].sum())
        before, going = going, draw * going
        going[1:] += win * before[:-1]
        going[:, 1:] += loss * before[:, :-1]
    return found, float(going.sum())
