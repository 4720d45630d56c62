"""Charts as inline SVG. Across the page they are laid out in percent, so text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from itertools import accumulate

from zermelo.model.text import printable
from zermelo.tools.report.wording import percent

_ROW, _BAR = 46, 22  # pixels, for a label with its bar below it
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
    marks = []
    for number, (label, parts) in enumerate(rows):
        top, left = number * _ROW + (20 if label else 0), 0.0
        marks.append(f'<text y="{top - 6}">{text(label)}</text>')
        for (kind, name), part in zip(series.items(), parts):
            if part:
                marks.append(_box(kind, left, part, top, _BAR, f"{name}: {percent(part)}"))
            if part >= _LABELLED:
                place = f'x="{left + part / 2:.2%}" y="{top + 15}"'
                marks.append(f'<text class="inside" {place}>{part:.0%}</text>')
            left += part
        for at in {*accumulate(parts)} if errors and errors[number] else ():
            if 0 < at < 1 - 1e-9:
                marks.append(_box("error", at - errors[number], 2 * errors[number], top + 8, 6, ""))
    used = {k: series[k] for at, k in enumerate(series) if any(parts[at] for _, parts in rows)}
    return _figure(caption, used, marks, len(rows) * _ROW if rows[0][0] else _BAR)


def bars(caption: str, rows: Sequence[tuple[str, float]]) -> str:
    """A bar for each row, to the right of the middle if it is positive. Each is from -1 to 1."""
    marks = []
    for number, (label, size) in enumerate(rows):
        top, kind = number * _ROW + 20, "first" if size > 0 else "second"
        marks.append(f'<text y="{top - 6}">{text(label)}</text>')
        marks.append(_box("track", 0, 1, top, _BAR, label))
        marks.append(_box(kind, 0.5 + min(size, 0) / 2, abs(size) / 2, top, _BAR, label))
        marks.append(f'<line x1="50%" x2="50%" y1="{top - 2}" y2="{top + _BAR + 2}"/>')
    sides = {"second": "favours the second player", "first": "favours the first"}
    return _figure(caption, sides, marks, len(rows) * _ROW)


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
    return _figure(caption, series if len(series) > 1 else {}, marks, floor + 22)


def _box(kind: str, left: float, width: float, top: float, height: float, tip: str) -> str:
    place = f'x="{left:.3%}" width="{width:.3%}" y="{top:.1f}" height="{height:.1f}"'
    return f'<rect class="{kind}" {place}><title>{text(tip)}</title></rect>'


def _figure(caption: str, legend: Series, marks: list[str], height: int) -> str:
    keys = "".join(f'<span><i class="{kind}"></i>{name}</span>' for kind, name in legend.items())
    return (
        f'<figure><figcaption>{text(caption)}</figcaption><div class="legend">{keys}</div>'
        f'<svg role="img" aria-label="{text(caption)}" width="100%" height="{height}">'
        f"{''.join(marks)}</svg></figure>"
    )
