"""The odds from games played at random, where all the moves do not fit in memory at once.

Every game is advanced a tier at a time, so each tier is opened once.
"""

import math

import numpy as np

from zermelo.keys.arrays import comparable
from zermelo.keys.boxing import GOES_ON
from zermelo.keys.codec import keys_of
from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.appraisal import Appraiser
from zermelo.store.solved import Solved
from zermelo.tools.report.grading import grade
from zermelo.tools.report.records import Odds, Rates

MOST_GAMES, LONGEST_GAME = 40_000, 2000  # at each pair of rates; plies
_GAMES_IN_ALL = 400_000
_DEVIATIONS = 1.96  # for a confidence of 95%
_ROUNDING = 1e-12  # of a total, next to all that was added to make it


def sampled_odds(
    solved: Solved, appraiser: Appraiser, rates: list[Rates], work: Work
) -> list[Odds]:
    each = min(MOST_GAMES, _GAMES_IN_ALL // max(len(rates), 1))
    games = _Games(solved, appraiser, np.array(rates, float).reshape(-1, 2).repeat(each, axis=0))
    work.begin("sampling the odds", each * len(rates))
    while len(going := np.flatnonzero(~games.is_over & (games.plies < LONGEST_GAME))):
        lows = solved.table.lows
        tiers = np.searchsorted(lows, games.tiers[going], "right")
        games.advance(going[tiers == tiers.min()])
        work.positions = len(games.plies) - len(going)
        work.advance()
    return [games.odds(pair, at) for pair, at in zip(rates, pieces(len(games.plies), each))]


class _Games:
    """Each is at a representative. Its `sign` is -1 if that has the sides swapped."""

    def __init__(self, solved: Solved, appraiser: Appraiser, rates: Array) -> None:
        self._table, self._appraiser, self._rates = solved.table, appraiser, rates
        self._random, count = np.random.default_rng(0), len(rates)
        start = solved.rules.arc_to(solved.rules.start)
        self._keys = keys_of(solved.table.codec, [start.representative]).repeat(count, axis=0)
        self._signs, self.tiers = np.full(count, start.sign), np.full(count, start.tier)
        self.plies, self.is_over = np.zeros(count, np.int64), np.zeros(count, bool)
        self._totals, self._sizes = np.zeros((2, count))

    def advance(self, games: Array) -> None:
        _, firsts, rows = np.unique(comparable(self._keys[games]), True, True)
        keys = self._keys[games[firsts]]
        for at in pieces(len(keys), self._appraiser.batch_size):
            is_here = (rows >= at.start) & (rows < at.stop)
            self._move(games[is_here], keys[at], rows[is_here] - at.start)

    def _move(self, games: Array, keys: Array, rows: Array) -> None:
        arcs, floats = self._appraiser.appraise(keys), self._appraiser.boxes.floats
        batch, best = arcs.batch, grade(self._table, arcs).best
        self.is_over[games] = ends = batch.payoff[rows] != GOES_ON
        self._pay(games[ends], floats(batch.payoff[rows[ends]]))
        games, rows = games[~ends], rows[~ends]
        turns, degrees = batch.turn[rows], np.diff(batch.first)
        movers = (turns & 1) ^ (self._signs[games] < 0)
        errs = (self._random.random(len(games)) < self._rates[games, movers]) | (turns == CHANCE)
        weights = np.ones(len(best))
        if len(batch.weight):
            is_outcome = (batch.turn == CHANCE).repeat(degrees)
            weights[is_outcome] = floats(batch.weight[is_outcome])
            owners = np.arange(len(keys)).repeat(degrees)
            weights /= np.bincount(owners, weights)[owners]
        chosen = np.where(errs, *(self._draw(w, batch.first, rows) for w in (weights, best)))
        if len(batch.reward):
            self._pay(games, floats(batch.reward[chosen]))
        self._keys[games], self.tiers[games] = batch.keys[chosen], batch.tier[chosen]
        self._signs[games] *= batch.sign[chosen]
        self.plies[games] += 1

    def _draw(self, weights: Array, first: Array, rows: Array) -> Array:
        """An arc of each row, by weight."""
        sums = np.append(0, np.cumsum(weights, dtype=float))
        low, high = sums[first[rows]], sums[first[rows + 1]]
        drawn = sums.searchsorted(low + self._random.random(len(rows)) * (high - low), "right") - 1
        return np.clip(drawn, first[rows], first[rows + 1] - 1)  # type: ignore[no-any-return]

    def _pay(self, games: Array, amounts: Array) -> None:
        self._totals[games] += self._signs[games] * amounts
        self._sizes[games] += np.abs(amounts)

    def odds(self, rates: Rates, at: slice) -> Odds:
        totals, is_over, count = self._totals[at], self.is_over[at], at.stop - at.start
        signs = np.sign(totals) * (np.abs(totals) > _ROUNDING * self._sizes[at])
        shares = [*(is_over & (signs == sign) for sign in (1, 0, -1)), ~is_over]
        win, draw, loss, endless = (float(share.mean()) for share in shares)
        plies = None if endless else float(self.plies[at].mean())
        error = _DEVIATIONS / math.sqrt(count)
        payoff, spread = float(totals.mean()), float(totals.std())
        return Odds(
            rates, win, draw, loss, endless, payoff, plies, error / 2, error * spread, count
        )
