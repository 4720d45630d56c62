"""`zermelo report`."""

from pathlib import Path
from typing import Annotated, Any

from zermelo.cli import options, output
from zermelo.cli.options import argument, option
from zermelo.cli.targets import check_targets, sources

Variants = Annotated[
    list[str] | None,
    argument("name=value", "The game's parameters. name=3..6 and name=a,b compare variants."),
]
Page = Annotated[str | None, option("--html", "PAGE.html", "Write one page with charts.")]
ErrorRates = Annotated[
    list[str] | None,
    option(
        "--error-rate",
        "E[,E]",
        "How often both players err, or the first and the second. It may be repeated.",
    ),
]
Puzzles = Annotated[int, option("--puzzles", "N", "List the N hardest.")]


def report(
    source: options.GameOrFile,
    parameters: Variants = None,
    json: options.Json = False,
    html: Page = None,
    error_rates: ErrorRates = None,
    puzzles: Puzzles = 5,
    game: options.GameOption = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Describe a game's design, or compare its variants."""
    from zermelo.cli.views import report as view
    from zermelo.runtime.progress import Display
    from zermelo.tools.report import json_record, page, wording
    from zermelo.tools.report.making import check_puzzles
    from zermelo.tools.report.rates import read_rates
    from zermelo.tools.report.variants import report_or_compare

    if json:
        output.reserve_stdout()
    rates, title = read_rates(error_rates or None), " ".join([source, *(parameters or [])])
    check_puzzles(puzzles)
    check_targets({"--html": html}, sources(source, game))
    with Display() as display:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": display}
        made = report_or_compare(source, parameters or [], game, rates, puzzles, job)
        for note in wording.variant_notes(made) if isinstance(made, list) else made.notes:
            display.note(note)
    if isinstance(made, list):
        record = json_record.comparison_record(source, made)
        lines = view.comparison_lines(title, made)
    else:
        record, lines = made.to_json(), view.lines(made)
    if json:
        output.json_result(record)
    else:
        output.result(*lines)
    if html is None:
        return
    if isinstance(made, list):
        page.write_page(Path(html), page.comparison_page(title, made))
    else:
        made.write_html(html)
    if not json:
        output.result("", f"Wrote the page to {html}.")
