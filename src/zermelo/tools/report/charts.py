"""Charts as inline SVG. Across the page they are laid out in percent, so text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from itertools import accumulate, chain, repeat

from zermelo.model.text import printable
from zermelo.tools.report.wording import percent

_BAR = 22  # pixels
_HEIGHT, _MOST_COLUMNS, _MOST_TICKS = 150, 60, 10
_LABELLED = 0.11  # a narrower part has no room for its figure

Series = Mapping[str, str]  # each one's class in the style sheet, and its name


def text(words: str) -> str:
    """Anyone's words, safe in a page."""
    return escape(printable(words))


def shares(
    caption: str,
    series: Series,
    rows: Sequence[tuple[str, Sequence[float]]],
    errors: Sequence[float] = (),
) -> str:
    """A bar for each row, divided among the series. A row's error is drawn at each division."""
    drawn = []
    for (label, parts), error in zip(rows, chain(errors, repeat(0.0))):
        marks, left = [], 0.0
        for (kind, name), part in zip(series.items(), parts):
            if part:
                marks.append(_box(kind, left, part, 0, _BAR, f"{name}: {percent(part)}"))
            if part >= _LABELLED:
                marks.append(
                    f'<text class="inside" x="{left + part / 2:.2%}" y="15">{part:.0%}</text>'
                )
            left += part
        divisions = sorted({at for at in accumulate(parts) if error and 0 < at < 1 - 1e-9})
        marks += [_box("error", at - error, 2 * error, 8, 6, f"±{error:.2%}") for at in divisions]
        drawn.append(_row(label, marks))
    used = {k: series[k] for at, k in enumerate(series) if any(parts[at] for _, parts in rows)}
    return _figure(caption, used, "".join(drawn) + _scale("0%", "50%", "100%"))


def bars(caption: str, rows: Sequence[tuple[str, float]], scale: str) -> str:
    """A bar for each row, to the right of the middle if it is positive. 1 stands for the scale."""
    drawn = []
    for label, size in rows:
        bar = _box(
            "first" if size > 0 else "second", 0.5 + min(size, 0) / 2, abs(size) / 2, 0, _BAR, label
        )
        middle = f'<line x1="50%" x2="50%" y2="{_BAR}"/>'
        drawn.append(_row(label, [_box("track", 0, 1, 0, _BAR, label), bar, middle]))
    sides = {"second": "favours the second player", "first": "favours the first"}
    return _figure(caption, sides, "".join(drawn) + _scale(f"-{scale}", "0", scale))


def histogram(caption: str, series: Series, counts: Sequence[Mapping[int, int]]) -> str:
    """Stacked columns. Where there would be too many, neighbours share one."""
    if not (met := [number for each in counts for number in each]):
        return ""
    low, high = min(met), max(met)
    step = math.ceil((high - low + 1) / _MOST_COLUMNS)
    stacks = [[0] * len(counts) for _ in range(low, high + 1, step)]
    for at, each in enumerate(counts):
        for number, count in each.items():
            stacks[(number - low) // step][at] += count
    tallest, width, floor = max(map(sum, stacks)), 1 / max(len(stacks), 6), _HEIGHT + 18
    marks = [f'<text class="faint" y="12">{tallest:,}</text>']
    marks.append('<line class="faint" x2="100%" y1="18" y2="18"/>')
    for column, stack in enumerate(stacks):
        least, top = low + column * step, float(floor)
        span = f"{least:,}" if step == 1 else f"{least:,} to {least + step - 1:,}"
        for (kind, name), count in zip(series.items(), stack):
            if count:
                top -= (height := max(_HEIGHT * count / tallest, 1))
                tip = f"{span}: {count:,} {name}"
                marks.append(_box(kind, (column + 0.08) * width, 0.84 * width, top, height, tip))
        if column % math.ceil(len(stacks) / _MOST_TICKS) == 0:
            place = f'x="{(column + 0.5) * width:.2%}" y="{floor + 16}"'
            marks.append(f'<text class="tick" {place}>{least:,}</text>')
    marks.append(f'<line x2="100%" y1="{floor}" y2="{floor}"/>')
    return _figure(caption, series if len(series) > 1 else {}, _svg(caption, marks, floor + 22))


def _box(kind: str, left: float, width: float, top: float, height: float, tip: str) -> str:
    place = f'x="{left:.3%}" width="{width:.3%}" y="{top:.1f}" height="{height:.1f}"'
    return f'<rect class="{kind}" {place}><title>{text(tip)}</title></rect>'


def _row(label: str, marks: list[str]) -> str:
    """Its label is outside the drawing, so that a long one wraps."""
    return f'<div class="label">{text(label)}</div>{_svg(label, marks, _BAR)}'


def _scale(*ticks: str) -> str:
    return f'<div class="scale">{"".join(f"<span>{tick}</span>" for tick in ticks)}</div>'


def _svg(name: str, marks: list[str], height: int) -> str:
    size = f'width="100%" height="{height}"'
    return f'<svg role="img" aria-label="{text(name)}" {size}>{"".join(marks)}</svg>'


def _figure(caption: str, legend: Series, body: str) -> str:
    keys = "".join(f'<span><i class="{kind}"></i>{name}</span>' for kind, name in legend.items())
    heading = f'<figcaption>{text(caption)}</figcaption><div class="legend">{keys}</div>'
    return f"<figure>{heading}{body}</figure>"
