"""A match's odds as tables, and as JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from zermelo.cli.output import columns
from zermelo.model.text import counted, value_text
from zermelo.tools.matches.records import Advice, GamesNeeded, MatchOdds

_SHOWN = 5e-7  # a smaller chance prints as 0.0000%


def record(odds: MatchOdds) -> dict[str, Any]:
    fields = vars(odds).items()
    return {
        key: _plain(value) for key, value in fields if value is not None or key == "next_colour"
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, map(_plain, value)))
    if isinstance(value, list):
        return [*map(_plain, value)]
    return value_text(value) if isinstance(value, Fraction) else value


def lines(odds: MatchOdds) -> list[str]:
    return [line for section in _sections(odds) for line in ("", *section)][1:]


def _sections(odds: MatchOdds) -> Iterator[list[str]]:
    if odds.history:
        games = [
            (str(row.game), row.colour or "", row.result or "", _score(row.score), *_all(row[4:]))
            for row in odds.history
        ]
        heads = ("game", "colour", "result", "score", "wins", "ties", "loses", "retains")
        yield ["The odds after each game", *columns([heads, *games], "><<>>>>>")]
    yield _summary(odds)
    if odds.white and odds.black:
        each = [("with White", *_all(odds.white)), ("with Black", *_all(odds.black))]
        yield ["In each game", *columns([("", "wins", "draws", "loses"), *each], "<>>>")]
    if odds.stages:
        stages = [(row.name, *_all(row[1:])) for row in odds.stages]
        yield ["By stage", *columns([("", "played", "wins", "ties", "loses"), *stages], "<>>>>")]
    if odds.styles:
        yield ["The best style at each score", *_advice(odds.styles)]
    if odds.scores:
        title = "The final score" + ", if every game is played" * (odds.longer is None)
        yield [title, *_distribution([(_score(score), p) for score, p in odds.scores])]
    if odds.lengths is not None:
        lengths = [(f"{games:,}", p) for games, p in odds.lengths] + [("more", odds.longer or 0)]
        yield ["The number of games, if the match stops once it is won", *_distribution(lengths)]
    if odds.worth:
        names = "keeping the title on a tie, against a coin toss", "White in the next game"
        worth = [(_chance(gain), name) for gain, name in zip(odds.worth, names)]
        yield ["What each adds to the chance of the title", *columns(worth, "><")]
    if odds.needed:
        yield _needed(odds.needed)
    if odds.notes:
        yield odds.notes


def _summary(odds: MatchOdds) -> list[str]:
    who = f"{odds.players[0]} against {odds.players[1]}" if odds.players else "The champion"
    colour = f", with {odds.next_colour.title()} next" if odds.next_colour else ""
    names = "wins", "ties", "loses", "retains"
    rows = [
        (name, _percent(chance), *[value_text(chance)] * isinstance(chance, Fraction))
        for name, chance in zip(names, (odds.win, odds.tie, odds.loss, odds.retain))
    ]
    return [f"{who}, at {_score(odds.score)}{colour}", *columns(rows, "<><")]


def _advice(advice: list[Advice]) -> list[str]:
    heads = ("stage", "score", "colour", "champion", "challenger", "retains", "best replies")
    rows = [
        (
            f"tiebreak {row.stage}" if row.stage else "",
            _score(row.score),
            row.colour,
            row.champion or "",
            row.challenger or "",
            _chance(row.retain),
            ", ".join(f"{reply} to {style}" for style, reply in row.replies.items()),
        )
        for row in advice
    ]
    used = [(c, side) for c, side in zip(zip(heads, *rows), "<><<<><") if any(c[1:])]
    return columns(zip(*(column for column, _ in used)), "".join(side for _, side in used))


def _distribution(rows: list[tuple[str, Any]]) -> list[str]:
    shown = [(name, _chance(chance)) for name, chance in rows if chance >= _SHOWN]
    if rest := sum(chance for _, chance in rows if chance < _SHOWN):
        shown.append(("others", _chance(rest)))
    return columns(shown, ">>")


def _needed(needed: GamesNeeded) -> list[str]:
    goal = f"win outright {100 * needed.target:.10g}% of the time"
    if needed.better is None:
        return [f"Neither player is better, so there is no favourite to {goal}."]
    opening = f"The {needed.better} is the better player, and needs"
    if needed.games is None:
        return [f"{opening} more than the limit of {needed.limit:,} games to {goal}."]
    found = [f"{opening} {counted(needed.games, 'game')} to {goal}."]
    if needed.steady != needed.games:
        found.append("Some longer matches fall short.")
        if needed.steady:
            found[-1] += f" None does from {needed.steady:,} games to {needed.limit:,}."
    return found


def _score(score: tuple[float, float]) -> str:
    return "-".join(f"{points:.1f}".removesuffix(".0") for points in score)


def _all(chances: Sequence[Any]) -> list[str]:
    return [*map(_chance, chances)]


def _chance(chance: Any) -> str:
    return value_text(chance) if isinstance(chance, Fraction) else _percent(chance)


def _percent(chance: Any) -> str:
    return "<0.0001%" if 0 < chance < _SHOWN else f"{float(chance):.4%}"
