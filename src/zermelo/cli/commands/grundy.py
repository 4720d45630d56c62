"""`zermelo grundy`."""

from pathlib import Path
from typing import Annotated

import zermelo
from zermelo.cli import options, output
from zermelo.cli.options import argument, option
from zermelo.model.errors import ZermeloError


def grundy(
    game: Annotated[str, argument("GAME", "A rules file with a zermelo.Impartial in it.")],
    parameters: options.Parameters = None,
    json: options.Json = False,
    position: options.PositionText = None,
    plot: Annotated[
        Path | None, option("--plot", "FILE", "For a game on one heap, draw the values.")
    ] = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Find the Sprague-Grundy values of an impartial game."""
    from zermelo.cli.views import grundy as view
    from zermelo.formats.plots import check_plot
    from zermelo.runtime.progress import Display
    from zermelo.tools.grundy.plot import write_plot

    if json:
        output.reserve_stdout()
    if plot is not None:
        check_plot(plot)
    with Display() as display:
        job = {"threads": threads, "memory": memory, "progress": display}
        chosen = options.GameChoice(game, parameters or [], position, False, False)
        (named, title, start), _ = chosen.open(job)
        found = zermelo.grundy(named.game, position=start, **job)  # type: ignore[arg-type]
        if plot is not None and found.heaps is None:
            raise ZermeloError(
                "--plot is for a game on one heap, whose position is a single number. For two "
                "numbers, use zermelo chart."
            )
        record, lines = view.record(named.name, found), [] if json else view.lines(title, found)
        display.note(found.note)
    if json:
        output.json_result(record)
    else:
        output.result(*lines)
    if plot is not None and found.heaps:
        write_plot(plot, title, found.heaps, found.period)
        if not json:
            output.result(f"Wrote the plot to {plot}.")
