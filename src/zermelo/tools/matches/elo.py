"""Chances from ratings, by the model of Rémi Coulom's BayesElo."""

from fractions import Fraction

from zermelo.tools.matches.plan import BLACK, WHITE, ByColour, Chances

WHITE_ADVANTAGE = 32.8
DRAW_ELO = 97.3
MAX_RATING = 10_000


def from_ratings(gap: float, draw_rate: Fraction | None, advantage: float) -> ByColour:
    """`gap` is the champion's rating less the challenger's. The draw rate, which is below 1, is
    these two players' own, averaged over both colours."""
    if draw_rate is None:
        return _model(gap, advantage, DRAW_ELO)
    low, high = 0.0, 5.0 * MAX_RATING
    for _ in range(80):
        middle = (low + high) / 2
        if sum(c.draw for c in _model(gap, advantage, middle).values()) < 2 * draw_rate:
            low = middle
        else:
            high = middle
    return _model(gap, advantage, low)


def _model(gap: float, advantage: float, draw_elo: float) -> ByColour:
    def chances(edge: float) -> Chances:
        win, loss = _logistic(edge - draw_elo), _logistic(-edge - draw_elo)
        draw = max(1 - win - loss, Fraction(0)) if draw_elo else Fraction(0)
        return Chances(*(chance / (win + draw + loss) for chance in (win, draw, loss)))

    return {WHITE: chances(gap + advantage), BLACK: chances(gap - advantage)}


def _logistic(edge: float) -> Fraction:
    return Fraction(1 / (1 + 10 ** (-edge / 400)))
