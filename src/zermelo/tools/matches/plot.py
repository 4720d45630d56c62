"""A picture of a match's odds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from zermelo.formats.plots import plotting
from zermelo.tools.matches.records import Advice, AfterGame, FinalScore, Length, MatchOdds

_WIN, _TIE, _LOSS = "#0072b2", "#b8b8b8", "#d55e00"
_VISIBLE = 1e-3  # of the tallest bar


def write_plot(odds: MatchOdds, path: Path) -> None:
    regular = [advice for advice in odds.styles or [] if advice.stage == 0]
    champion = odds.players[0] if odds.players else "The champion"
    count = sum(map(bool, (odds.history, odds.scores, odds.lengths, regular))) or 1
    with plotting(path, [champion, *map(_name, regular)], (8, 0.4 + 3 * count)) as (figure, fit):
        wanted: list[tuple[Any, Any]] = [
            (_history, odds.history),
            (_scores, odds.scores),
            (_lengths, odds.lengths),
            (partial(_styles, drawable=fit), regular),
        ]
        panels = [(draw, rows) for draw, rows in wanted if rows] or [(_totals, odds)]
        title = f"{fit(champion)} keeps the title: {float(odds.retain):.1%}"
        # Bold type has fewer letters, and other fonts may have no bold at all.
        is_plain = all(text.isascii() for text in (champion, *map(_name, regular)))
        figure.suptitle(title, weight="bold" if is_plain else "normal")
        for (draw, rows), axes in zip(panels, figure.subplots(count, squeeze=False).flat):
            draw(axes, rows)


def _label(axes: Any, title: str, x: str, y: str = "chance (%)") -> None:
    axes.set(title=title, xlabel=x, ylabel=y)
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _history(axes: Any, history: list[AfterGame]) -> None:
    layers = [[100 * float(p) for p in column] for column in zip(*(row[4:7] for row in history))]
    axes.stackplot(
        range(len(history)), *layers, colors=(_WIN, _TIE, _LOSS), labels=("wins", "ties", "loses")
    )
    axes.margins(0)
    _label(axes, "The odds after each game", "games played")


def _bars(axes: Any, bars: dict[float, Any], tallest: Any, **look: Any) -> None:
    if shown := {x: 100 * float(p) for x, p in bars.items() if p >= _VISIBLE * tallest}:
        axes.bar([*shown], [*shown.values()], width=0.85 if len(bars) < 60 else 1, **look)


def _scores(axes: Any, scores: list[FinalScore]) -> None:
    leads = {ours - theirs: chance for (ours, theirs), chance in scores}
    for sign, colour, label in (1, _WIN, "ahead"), (0, _TIE, "level"), (-1, _LOSS, "behind"):
        side = {lead: p for lead, p in leads.items() if (lead > 0) - (lead < 0) == sign}
        _bars(axes, side, max(leads.values()), color=colour, label=label)
    _label(axes, "The final score", "the champion's lead")


def _lengths(axes: Any, lengths: list[Length]) -> None:
    _bars(axes, dict(lengths), max(row.probability for row in lengths), color="#555555")
    _label(axes, "The match's length, if it stops once it is won", "games")


def _name(row: Advice) -> str:
    return " / ".join(filter(None, (row.champion, row.challenger)))


def _styles(axes: Any, advice: list[Advice], drawable: Callable[[str], str]) -> None:
    """Where one score comes with either colour, White's mark is to the left of Black's."""
    twice = len({row.score for row in advice}) < len(advice)
    marks: dict[str, list[tuple[float, float]]] = {}
    for row in advice:
        name = drawable(_name(row))
        shift = twice * (0.12 if row.colour == "black" else -0.12)
        marks.setdefault(name, []).append((sum(row.score) + shift, row.score[0] - row.score[1]))
    size = min(90, 12_000 / len(advice))
    for index, (name, places) in enumerate(marks.items()):
        axes.scatter(*zip(*places), s=size, marker="os^Dv"[index % 5], label=f" {name}")
    axes.yaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    _label(axes, "The best style at each score", "games that count so far", "the champion's lead")


def _totals(axes: Any, odds: MatchOdds) -> None:
    heights = [100 * float(chance) for chance in (odds.win, odds.tie, odds.loss)]
    axes.bar(("wins", "ties", "loses"), heights, color=(_WIN, _TIE, _LOSS))
    axes.set_ylabel("chance (%)")
