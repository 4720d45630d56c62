"""A chart in the terminal, and as a plot."""

from collections import Counter
from pathlib import Path
from string import ascii_letters, digits
from typing import Any, NamedTuple

from zermelo.formats.plots import plotting
from zermelo.model.errors import ZermeloError
from zermelo.model.types import FIRST
from zermelo.tools.chart.grid import Axis, Cell, Chart

MOST_MOVES = 10
WIDEST, TALLEST = 150, 120  # cells, in a terminal

_NO_MOVE = "no move to make"
_STANDINGS = ("the player to move wins", "a draw", "the player to move loses")
_OF_STANDINGS = dict(zip(_STANDINGS, zip(".=#", ("#d6e6f5", "#9a9a9a", "#c4410a"))))
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000")
_COLOURS += ("#7a4fa3", "#8c6239")  # type: ignore[assignment]


class Drawing(NamedTuple):
    title: str
    chart: Chart
    cells: list[list[Any]]  # a kind, or a value if there are no kinds, or None
    kinds: dict[str, tuple[str, str]]  # the letter and the colour of each


def drawing_of(game: str, chart: Chart, show: str | None) -> Drawing:
    """By default it shows the best move, if there are few enough to tell apart."""
    moves = Counter(cell.move for row in chart.cells for cell in row if cell and cell.move)
    if show not in (None, "move", "value"):
        raise ZermeloError(f"--show is move or value, not {show!r}.")
    if show == "move" and len(moves) > MOST_MOVES:
        raise ZermeloError(
            f"There are {len(moves):,} different best moves, and a chart can tell {MOST_MOVES} "
            "apart. Use --show value or --json, or narrow the ranges."
        )
    held = " ".join(f"{name}={text}" for name, text in chart.fixed.items())
    where = f", with {held}" * bool(held)
    if show == "move" or (show is None and 1 < len(moves) <= MOST_MOVES):
        letters = list[str]()
        for move in sorted(moves):
            letters.append(
                next(c for c in move + ascii_letters if c.isalnum() and c not in letters)
            )
        kinds = dict(zip(sorted(moves), zip(letters, _COLOURS))) | {_NO_MOVE: (".", "#dddddd")}
        what, cells = (
            "the best move",
            [[c and (c.move or _NO_MOVE) for c in r] for r in chart.cells],
        )
    elif chart.is_scored:
        values = [[cell and float(cell.value) for cell in row] for row in chart.cells]
        return Drawing(f"{game}: the value to the first player{where}", chart, values, {})
    else:
        what, kinds = "who wins", _OF_STANDINGS
        cells = [[cell and _standing(cell) for cell in row] for row in chart.cells]
    used = {kind for row in cells for kind in row}
    kinds = {kind: look for kind, look in kinds.items() if kind in used}
    return Drawing(f"{game}: {what}{where}", chart, cells, kinds)


def as_lines(drawing: Drawing) -> list[str]:
    title, (x, y, *_), cells, kinds = drawing
    if len(x.items) > WIDEST or len(y.items) > TALLEST:
        size = f"{len(x.items):,} by {len(y.items):,}"
        advice = f"Use --plot FILE.png, or give ranges, as in --x {x.name}=0..50."
        return [f"{title}.", f"The chart is {size}, which is too large for a terminal. {advice}"]
    key = [f"{letter} {kind}" for kind, (letter, _) in kinds.items()]
    if kinds:
        letters = [[kinds[kind][0] if kind else " " for kind in row] for row in cells]
    else:
        least, most = (f(v for row in cells for v in row if v is not None) for f in (min, max))
        scale = 9 / (most - least or 1)
        letters = [
            [" " if v is None else digits[round((v - least) * scale)] for v in r] for r in cells
        ]
        key = [f"0 stands for {least:.4g} and 9 for {most:.4g}, with even steps between them"]
    gap, margin = " " * (len(x.items) <= WIDEST // 3), max(map(len, [y.name, *y.labels]))
    rows = [f"{label:>{margin}} |{gap.join(row)}".rstrip() for label, row in zip(y.labels, letters)]
    foot = [f"{'':{margin}} +{'-' * len(gap.join(letters[0]))} {x.name}"]
    foot += [f"{'':{margin}}  {_ticks(x, 1 + len(gap))}"]
    return [f"{title}.", "", f"{y.name:>{margin}}", *rows[::-1], *foot, "", *key]


def write_plot(path: Path, drawing: Drawing) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    title, (x, y, *_), cells, kinds = drawing
    texts = [title, x.name, y.name, *kinds, *x.labels[:100], *y.labels[:100]]
    with plotting(path, texts, (8, 6.5)) as (figure, drawable):
        axes, places = figure.subplots(), {kind: place for place, kind in enumerate(kinds)}
        grid = [[float("nan") if c is None else places.get(c, c) for c in row] for row in cells]
        extent = *_span(x), *_span(y)
        look = {"origin": "lower", "aspect": "auto", "interpolation": "nearest", "extent": extent}
        if kinds:
            colours = ListedColormap([colour for _, colour in kinds.values()])
            axes.imshow(grid, colours, vmin=-0.5, vmax=len(kinds) - 0.5, **look)
            patches = [Patch(color=c, label=f" {drawable(kind)}") for kind, (_, c) in kinds.items()]
            figure.legend(handles=patches, loc="outside lower center", ncols=3, frameon=False)
        else:
            figure.colorbar(axes.imshow(grid, "viridis", **look), label="value")
        axes.set_title(drawable(title), wrap=True)
        for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
            drawn.set_label_text(drawable(axis.name))
            drawn.get_major_locator().set_params(integer=True, min_n_ticks=1)
            if not isinstance(axis.items, range):
                drawn.set_ticks(range(len(axis.items)), list(map(drawable, axis.labels)))


def _standing(cell: Cell) -> str:
    if not cell.value:
        return _STANDINGS[1]
    return _STANDINGS[0 if (cell.value > 0) == (cell.turn == FIRST) else 2]


def _span(axis: Axis) -> tuple[float, float]:
    first = axis.items[0] if isinstance(axis.items, range) else 0
    return first - 0.5, first + len(axis.items) - 0.5


def _ticks(axis: Axis, width: int) -> str:
    """Each label begins under its column."""
    line, step = "", 10 // width if len(axis.items) > 10 and isinstance(axis.items, range) else 0
    for place, (item, label) in enumerate(zip(axis.items, axis.labels)):
        if len(line) <= place * width and not (step and item % step):
            line = f"{line:{place * width}}{label} "
    return line.rstrip()
