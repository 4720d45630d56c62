"""`zermelo report`."""

from typing import Annotated, Any

from zermelo.cli import options, output
from zermelo.cli.options import argument, option
from zermelo.cli.targets import check_targets, sources

Parameters = Annotated[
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
    parameters: Parameters = None,
    variants: options.Variants = None,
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
    from zermelo.tools.report import wording
    from zermelo.tools.report.making import check_puzzles
    from zermelo.tools.report.rates import read_rates
    from zermelo.tools.report.result import Comparison
    from zermelo.tools.report.variants import report_or_compare

    parameters = options.words(parameters, variants)
    if json:
        output.reserve_stdout()
    rates, title = read_rates(error_rates or None), " ".join([source, *parameters])
    check_puzzles(puzzles)
    check_targets({"--html": html}, sources(source, game))
    with Display() as display:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": display}
        made = report_or_compare(source, parameters, game, rates, puzzles, job)
        notes = wording.variant_notes(made.variants) if isinstance(made, Comparison) else made.notes
        for note in notes:
            display.note(note)
    if json:
        output.json_result(made.to_json())
    elif isinstance(made, Comparison):
        output.result(*view.comparison_lines(title, made.variants))
    else:
        output.result(*view.lines(made))
    if html is None:
        return
    (made._replace(game=title) if isinstance(made, Comparison) else made).write_html(html)
    if not json:
        output.result("", f"Wrote the page to {html}.")
