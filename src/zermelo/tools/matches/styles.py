"""A match in which the players choose styles, as a game for the general solver."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from zermelo.api.solving import solve
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.tools.matches.plan import CHALLENGER, OTHER, Outcome, Plan, Score
from zermelo.tools.matches.records import Advice, Solved
from zermelo.tools.matches.stages import without_draws

MAX_POSITIONS = 200_000
MAX_EXACT_POSITIONS = 20_000
UNSET = -1
_TOLERANCE = 1e-11
_ROUNDING = 1e-14


class Moment(NamedTuple):
    """Past the last stage, the match is over, and `wins` and `losses` say who won it."""

    stage: int
    lot: int = UNSET  # which of the stage's orders of colours was drawn
    game: int = 0
    wins: int = 0
    losses: int = 0
    ours: int = UNSET  # the styles chosen for the next game
    theirs: int = UNSET


class StyledMatch(Game):
    """Losing the title pays -1 and keeping it 0, so that endless draws keep it too."""

    def __init__(self, plan: Plan) -> None:
        assert plan.styles is not None
        self.plan, self.styles = plan, plan.styles
        self.stages = (plan.regular, *plan.tiebreaks)
        self.names = (self.styles.champion, self.styles.challenger)

    def start(self) -> Moment:
        return self.at(self.plan.score)

    def positions(self) -> list[Moment]:
        return [self.at(score) for score in self.plan.scores]

    def at(self, score: Score) -> Moment:
        return self.settled(Moment(0, 0, score.played, score.wins, score.losses))

    def over(self, p: Moment) -> bool:
        return p.stage == len(self.stages)

    def colour(self, p: Moment) -> str:
        return self.stages[p.stage].orders[p.lot].colour(p.game)

    def choosers(self, p: Moment) -> list[int]:
        """Who has yet to choose a style for the next game, in turn."""
        if self.over(p) or p.lot == UNSET or self.stages[p.stage].chances is not None:
            return []
        second_first = self.styles.chooses_first in (CHALLENGER, OTHER[self.colour(p)])
        players = (1, 0) if second_first else (0, 1)
        return [i for i in players if (p.ours, p.theirs)[i] == UNSET and self.names[i] != ("",)]

    def turn(self, p: Moment) -> int:
        return next(iter(self.choosers(p)), 0)

    def payoff(self, p: Moment) -> int | None:
        return -p.losses if self.over(p) else None

    def moves(self, p: Moment) -> Iterator[tuple[str, Moment]]:
        player = self.turn(p)
        for style, name in enumerate(self.names[player]):
            yield name, p._replace(theirs=style) if player else p._replace(ours=style)

    def outcomes(self, p: Moment) -> Iterator[tuple[str, Moment, Fraction]]:
        if self.over(p) or self.choosers(p):
            return
        stage = self.stages[p.stage]
        if p.lot == UNSET:
            for lot, order in enumerate(stage.orders):
                yield order.colour(0), self.settled(p._replace(lot=lot)), Fraction(1)
            return
        pair = self.names[0][p.ours], self.names[1][p.theirs]
        chances = (stage.chances or self.styles.chances[pair])[self.colour(p)]
        if stage.kind == "armageddon":
            chances = without_draws(chances, self.colour(p))
        for result, won, lost, chance in zip(chances._fields, (1, 0, 0), (0, 0, 1), chances):
            if chance:
                after = Moment(p.stage, p.lot, p.game + 1, p.wins + won, p.losses + lost)
                yield result, self.settled(after), chance

    def settled(self, p: Moment) -> Moment:
        """The end or the next stage if this one is decided; else `p`, less what cannot matter."""
        stage, lead = self.stages[p.stage], p.wins - p.losses
        end = Moment(len(self.stages), wins=int(lead > 0), losses=int(lead < 0))
        if stage.kind == "race":
            if p.lot:  # the other lot has the same colours, a game later
                p = p._replace(lot=0, game=p.game + 1)
            order = stage.orders[0]
            laps = max(p.game - len(order.recorded), 0) // len(order.pattern)
            game = p.game - laps * len(order.pattern)
            return end if stage.size in (p.wins, p.losses) else p._replace(game=game)
        if abs(lead) > stage.size - p.game:
            return end
        if p.game == stage.size:
            return Moment(p.stage + 1)
        return p._replace(wins=max(lead, 0), losses=max(-lead, 0))


class BestPlay(StyledMatch):
    """The match when both play best for the title, paying 1 if the champion wins it outright.

    The champion may use any style that keeps the value, since endless play keeps the title.
    """

    def __init__(self, plan: Plan, solution: Any, moments: list[Moment]) -> None:
        super().__init__(plan)
        self.solution, self.moments = solution, moments

    def positions(self) -> list[Moment]:
        return super().positions() + self.moments

    def payoff(self, p: Moment) -> int | None:
        return p.wins if self.over(p) else None

    def moves(self, p: Moment) -> Iterator[tuple[str, Moment]]:
        choices, value = dict(super().moves(p)), self.solution.value
        best = self.solution.best_move(p)
        enough = value(choices[best]) - (0 if self.plan.exact else _ROUNDING)
        for style, after in choices.items():
            if style == best or (self.turn(p) == 0 and value(after) >= enough):
                yield style, after


def solve_styles(plan: Plan) -> Solved:
    game = StyledMatch(plan)
    _check_size(game)
    best = solve(game, exact=plan.exact, tolerance=_TOLERANCE)
    moments = _choices(game)
    outright = solve(BestPlay(plan, best, moments), exact=plan.exact, tolerance=_TOLERANCE)
    number: Any = Fraction if plan.exact else float

    def outcome(p: Moment) -> Outcome:
        win, loss = (min(abs(number(s.value(p))), number(1)) for s in (outright, best))
        tie = 1 - win - loss
        return Outcome(win, tie if plan.exact or tie > 2 * _TOLERANCE else 0.0, loss)

    advice = []
    for p in moments:
        if p.ours == p.theirs == UNSET:
            advice.append(_advice(game, outright, p, 1 + number(best.value(p))))
    return Solved([outcome(p) for p in game.positions()], advice=advice)


def _choices(game: StyledMatch) -> list[Moment]:
    """Each moment with a choice that any styles can lead to from the present."""
    seen = {game.start()}
    waiting = [*seen]
    while waiting:
        p = waiting.pop()
        steps = game.moves(p) if game.choosers(p) else game.outcomes(p)
        fresh = {step[1] for step in steps} - seen
        seen |= fresh
        waiting += fresh
    return sorted(filter(game.choosers, seen), key=lambda p: _rank(game, p))


def _rank(game: StyledMatch, p: Moment) -> tuple[int, ...]:
    played = p.wins + p.losses if game.stages[p.stage].kind == "race" else p.game
    return p.stage, played, p.losses - p.wins, p.lot, p.game


def _advice(game: StyledMatch, solution: Any, p: Moment, retain: Any) -> Advice:
    first, *second = game.choosers(p)
    chosen = {first: solution.best_move(p)}
    replies = {style: solution.best_move(after) for style, after in game.moves(p) if second}
    if second:
        chosen[second[0]] = replies[chosen[first]]
    score = game.stages[p.stage].points(Score(p.wins, p.game - p.wins - p.losses, p.losses))
    return Advice(p.stage, score, game.colour(p), chosen.get(0), chosen.get(1), replies, retain)


def _check_size(game: StyledMatch) -> None:
    plan, scores = game.plan, 0
    for stage in game.stages:
        left = stage.size - plan.scores[0].played * (stage is plan.regular)
        cycle = len(stage.orders[0].pattern)
        scores += len(stage.orders) * (
            stage.size**2 * cycle if stage.kind == "race" else left**2 // (1 + (left == stage.size))
        )
    ours, theirs = map(len, game.names)
    size = scores * (1 + max(ours, theirs) + ours * theirs * (min(ours, theirs) > 1))
    if size > (limit := MAX_EXACT_POSITIONS if plan.exact else MAX_POSITIONS):
        raise ZermeloError(
            f"With styles the match has about {size:,} positions, and the limit is {limit:,}. "
            + ("Leave out --exact." if size <= MAX_POSITIONS else "Use fewer games or styles.")
        )
