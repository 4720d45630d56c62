"""`zermelo chart`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from zermelo.cli import options, output
from zermelo.cli.options import option

if TYPE_CHECKING:
    from zermelo.tools.chart.grid import Chart


def chart(
    source: options.GameOrFile,
    x: Annotated[str, option("--x", "FIELD[=A..B]", "The field that runs across.")],
    y: Annotated[str, option("--y", "FIELD[=A..B]", "The field that runs up.")],
    parameters: options.Parameters = None,
    fix: Annotated[
        list[str] | None, option("--fix", "FIELD=VALUE", "Another field. It may be repeated.")
    ] = None,
    show: Annotated[
        str | None, option("--show", "move|value", "By default the move, if there are few.")
    ] = None,
    plot: Annotated[Path | None, option("--plot", "FILE", "Draw it as PNG, SVG or PDF.")] = None,
    json: options.Json = False,
    variants: options.Variants = None,
    game: options.GameOption = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Draw the best move, or the value, over two fields of a position."""
    from zermelo.api.opening import solution_for
    from zermelo.formats.parameters import split_items
    from zermelo.formats.plots import check_plot
    from zermelo.runtime.progress import Display
    from zermelo.tools.chart.drawing import as_lines, drawing_of, write_plot
    from zermelo.tools.chart.grid import chart_of

    if json:
        output.reserve_stdout()
    if plot is not None:
        check_plot(plot)
    fixed = split_items(fix or [])
    with Display() as display:
        job = {"threads": threads, "memory": memory, "progress": display}
        title, solution = solution_for(source, options.words(parameters, variants), game, job)
        display.note(solution.note)
    found = chart_of(solution, x, y, fixed)
    if json:
        output.json_result(_record(title, found))
    if plot is not None:
        write_plot(plot, drawing_of(title, found, show))
    if not json:
        wrote = [f"Wrote the plot to {plot}."]
        output.result(*wrote if plot else as_lines(drawing_of(title, found, show)))


def _record(title: str, found: "Chart") -> dict[str, Any]:
    from zermelo.model.json_numbers import nearest_number

    x, y = (
        {"field": a.name, "items": list(a.items) if isinstance(a.items, range) else a.labels}
        for a in (found.x, found.y)
    )
    values = [[cell and nearest_number(cell.value) for cell in row] for row in found.cells]
    moves = [[cell and cell.move for cell in row] for row in found.cells]
    return {"game": title, "x": x, "y": y, "fixed": found.fixed, "values": values, "moves": moves}
