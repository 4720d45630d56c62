"""`zermelo.match`: from a match's terms to its odds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from pathlib import Path
from typing import Any

from zermelo.formats import options
from zermelo.model.errors import ZermeloError
from zermelo.tools.matches import race, recurrence, stages, terms
from zermelo.tools.matches.needed import games_needed
from zermelo.tools.matches.plan import BLACK, OTHER, WHITE, Order, Plan, Score, Stage, points
from zermelo.tools.matches.played import Played, read_match
from zermelo.tools.matches.records import (
    AfterGame,
    FinalScore,
    GameChances,
    Length,
    MatchOdds,
    Solved,
    StageOdds,
    Worth,
)

Number = str | float | Fraction
Numbers = str | Sequence[Number]
_RESULTS = {1: "win", 0: "draw", -1: "loss"}


def match(
    games: int | None = None,
    white: Numbers | None = None,
    black: Numbers | None = None,
    *,
    first: str | None = None,
    order: str | None = None,
    score: Numbers | None = None,
    first_to: int | None = None,
    drawn: int | None = None,
    elo: Numbers | None = None,
    draw_rate: Number | None = None,
    advantage: Number | None = None,
    pgn: str | os.PathLike[str] | None = None,
    player: str | None = None,
    opponent: str | None = None,
    event: str | None = None,
    tiebreaks: str | int | Iterable[str | int] | None = None,
    styles: Mapping[Any, Any] | Sequence[str] | None = None,
    chooses_first: str | None = None,
    distributions: bool = False,
    worth: bool = False,
    needed: Number | None = None,
    exact: bool = False,
    plot: str | os.PathLike[str] | None = None,
) -> MatchOdds:
    """The odds of a title match, from the champion's side. A tie keeps the title.

    `white` and `black` are the champion's chances of a win, a draw and a loss with that colour.
    Each keyword means what the option of `zermelo match` with its name does, and takes the same
    text, or numbers. With `exact`, chances are Fractions.
    """
    _check_combination({name for name, value in locals().items() if _is_given(value)})
    chances, choice = None, None
    if styles:
        choice = terms.styles(styles, chooses_first)
    elif elo is not None:
        chances = terms.rated(elo, draw_rate, advantage)
    else:
        chances = terms.by_colour(white, black)
    stated = terms.order(first, order)
    orders = (stated or Order(),)
    if first_to is None:
        size = options.count(games, "--games", 1, terms.MAX_GAMES)
        regular = Stage("regular games", "games", size, chances, orders)
    else:
        size = options.count(first_to, "--first-to", 1, terms.MAX_WINS)
        regular = Stage("regular games", "race", size, chances, orders)
    later = tuple(terms.tiebreak(stage, chances) for stage in terms.listed(tiebreaks))
    plan = Plan(regular, later, choice, (terms.score(score, drawn, regular),), exact)
    played = None if pgn is None else read_match(Path(pgn), player, opponent, event)
    if played:
        plan = _resumed(plan, played, stated)
    target = None if needed is None else terms.proportion(needed, "--needed")
    if plot is not None:
        from zermelo.formats.plots import check_plot
        from zermelo.tools.matches.plot import write_plot

        check_plot(Path(plot))

    solved = _solve(plan)
    odds = _summary(plan, solved)
    if played:
        history = _history(plan, played, solved)
        odds = replace(odds, players=played.players, history=history, notes=played.notes)
    if worth:
        odds = replace(odds, worth=_worth(plan, odds))
    if target is not None:
        pattern = stages.chances_for(regular, plan.order.pattern)
        odds = replace(odds, needed=games_needed(pattern, target))
    if distributions:
        odds = _with_distributions(plan, odds)
    if plot is not None:
        write_plot(odds if distributions or choice else _with_distributions(plan, odds), Path(plot))
    return odds


def _is_given(value: Any) -> bool:
    if isinstance(value, bool | list | tuple | dict):
        return bool(value)
    return value is not None


_EXCLUDES = {
    "games": ["first_to"],
    "elo": ["white", "black", "styles", "exact"],
    "styles": ["white", "black", "distributions", "needed"],
    "pgn": ["score", "drawn"],
    "first_to": ["tiebreaks"],
}
_GOES_WITH = {
    "elo": ["draw_rate", "advantage"],
    "pgn": ["player", "opponent", "event"],
    "styles": ["chooses_first"],
}


def _check_combination(given: set[str]) -> None:
    def option(name: str) -> str:
        singular = name.removesuffix("s") if name in ("styles", "tiebreaks") else name
        return "--" + singular.replace("_", "-")

    if not given & {"games", "first_to"}:
        raise ZermeloError("Give the match's length: --games 24, or --first-to 6 for six wins.")
    for name, others in _EXCLUDES.items():
        if name in given and (clash := [other for other in others if other in given]):
            raise ZermeloError(f"{option(name)} cannot go with {option(clash[0])}. Leave out one.")
    for name, others in _GOES_WITH.items():
        if name not in given and (lone := [other for other in others if other in given]):
            raise ZermeloError(f"{option(lone[0])} needs {option(name)}.")


def _resumed(plan: Plan, played: Played, stated: Order | None) -> Plan:
    """The plan after the games on record. Unless stated, colours alternate from the last one."""
    stage, colours = plan.regular, played.colours
    scores = tuple(accumulate(played.gains, Score.after, initial=Score()))
    for score in scores[:-1]:
        if stage.ends_at(score):
            raise ZermeloError(
                f"The file has {len(played.gains)} finished games between these players, but the "
                f"match is over after {score.played}. Take out any tiebreaks, or use --event."
            )
    for game, colour in enumerate(colours):
        if stated and colour != stated.colour(game):
            raise ZermeloError(
                f"In the file, {played.players[0]} has {colour} in game {game + 1}, against the "
                "colours that you gave. Leave out --first and --order to follow the file."
            )
    last = colours[-1]
    pattern = (last, OTHER[last]) if len(colours) % 2 else (OTHER[last], last)
    regular = replace(stage, orders=(stated or Order(pattern, tuple(colours)),))
    return replace(plan, regular=regular, scores=scores)


def _solve(plan: Plan) -> Solved:
    if plan.styles:
        from zermelo.tools.matches.styles import solve_styles

        return solve_styles(plan)
    outcomes = stages.outcomes(plan.regular, plan.order, plan.scores, plan.exact)
    rows = [StageOdds(plan.regular.name, Fraction(1) if plan.exact else 1.0, *outcomes[-1])]
    for stage in plan.tiebreaks:
        tiebreak, reached = stages.tiebreak_outcome(stage, plan.exact), outcomes[-1].tie
        rows.append(StageOdds(stage.name, reached, *(reached * chance for chance in tiebreak)))
        outcomes = [outcome.then(tiebreak) for outcome in outcomes]
    return Solved(outcomes, rows if plan.tiebreaks else None)


def _summary(plan: Plan, solved: Solved) -> MatchOdds:
    stage, score, now = plan.regular, plan.score, solved.outcomes[-1]
    each = {
        colour: GameChances(*(chances if plan.exact else map(float, chances)))
        for colour, chances in (stage.chances or {}).items()
    }
    return MatchOdds(
        *now,
        retain=now.retain,
        score=stage.points(score),
        next_colour=None if stage.ends_at(score) else plan.order.colour(score.played),
        white=each.get(WHITE),
        black=each.get(BLACK),
        stages=solved.stages,
        styles=solved.advice,
    )


def _history(plan: Plan, played: Played, solved: Solved) -> list[AfterGame]:
    games = [(None, None), *zip(played.colours, map(_RESULTS.get, played.gains))]
    return [
        AfterGame(score.played, *game, plan.regular.points(score), *outcome, outcome.retain)
        for game, score, outcome in zip(games, plan.scores, solved.outcomes)
    ]


def _worth(plan: Plan, odds: MatchOdds) -> Worth:
    other = _solve(plan.swapped()).outcomes[-1].retain
    gain = odds.retain - other if odds.next_colour == WHITE else other - odds.retain
    return Worth(odds.tie / 2, gain if plan.exact else round(gain, 12) + 0.0)


def _with_distributions(plan: Plan, odds: MatchOdds) -> MatchOdds:
    stage, score, longer = plan.regular, plan.score, None
    if stage.kind == "race":
        cycle = stages.chances_for(stage, plan.order.cycle_from(score.played))
        ends = race.final_scores(cycle, stage.size, score, plan.exact)
        further, longer = race.lengths(cycle, stage.size, score)
    else:
        ahead = stages.chances_for(stage, map(plan.order.colour, range(score.played, stage.size)))
        leads, further = recurrence.distributions(ahead, score.lead, plan.exact)
        ends = {points(stage.size, lead): chance for lead, chance in leads.items()}
    best_first = sorted(ends, key=lambda end: end[1] - end[0])
    return replace(
        odds,
        scores=[FinalScore(end, ends[end]) for end in best_first if ends[end]],
        lengths=[Length(score.played + more, p) for more, p in further.items() if p],
        longer=longer,
    )
