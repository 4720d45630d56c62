"""The outcome of a stage in which nobody has a choice."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from zermelo.tools.matches import race, recurrence
from zermelo.tools.matches.plan import WHITE, Chances, Order, Outcome, Score, Stage


def chances_for(stage: Stage, colours: Iterable[str]) -> list[Chances]:
    assert stage.chances is not None
    return [stage.chances[colour] for colour in colours]


def outcomes(stage: Stage, order: Order, scores: Sequence[Score], exact: bool) -> list[Outcome]:
    """The outcome from each of the scores, which are in the order of play."""
    if stage.kind == "race":
        cycles = (chances_for(stage, order.cycle_from(score.played)) for score in scores)
        return [race.outcome(c, stage.size, score, exact) for c, score in zip(cycles, scores)]
    games = chances_for(stage, map(order.colour, range(stage.size)))
    if stage.kind == "armageddon":
        games = [without_draws(games[0], order.colour(0))]
    return recurrence.outcomes(games, scores, exact)


def tiebreak_outcome(stage: Stage, exact: bool) -> Outcome:
    lots = [outcomes(stage, order, [Score()], exact)[0] for order in stage.orders]
    return Outcome(*(sum(chances) / len(lots) for chances in zip(*lots)))


def without_draws(chances: Chances, colour: str) -> Chances:
    """Armageddon: a draw is a win for Black."""
    win, draw, loss = chances
    if colour == WHITE:
        return Chances(win, Fraction(0), loss + draw)
    return Chances(win + draw, Fraction(0), loss)
