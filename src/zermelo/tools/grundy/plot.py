"""A picture of the values of a game on one heap."""

from pathlib import Path

from zermelo.formats.plots import plotting
from zermelo.tools.grundy.periods import Period

_VALUE, _LOSING, _PERIOD = "#0072b2", "#d55e00", "#009e73"


def write_plot(path: Path, title: str, values: list[int], period: Period | None) -> None:
    with plotting(path, [title], (9, 4)) as (figure, drawable):
        axes, size = figure.subplots(), max(min(30, 3000 / len(values)), 1)
        for is_lost, colour, mark in ((False, _VALUE, "o"), (True, _LOSING, "s")):
            heaps = [heap for heap, value in enumerate(values) if (not value) == is_lost]
            label = f"the player to move {'loses' if is_lost else 'wins'}"
            axes.scatter(heaps, [values[n] for n in heaps], size, colour, marker=mark, label=label)
        if period:
            label = f"period {period.length:,}, {'proved' if period.proved else 'only seen'}"
            ends = period.start - 0.5, period.start + period.length - 0.5
            axes.axvspan(*ends, color=_PERIOD, alpha=0.18, linewidth=0, label=label)
        axes.set(title=drawable(title), xlabel="heap", ylabel="Grundy value")
        for axis in (axes.xaxis, axes.yaxis):
            axis.get_major_locator().set_params(integer=True, min_n_ticks=1)
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
