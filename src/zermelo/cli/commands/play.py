"""`zermelo play`."""

from typing import Annotated

from zermelo.cli import options
from zermelo.cli.options import option

Side = Annotated[
    str | None, option("--side", "first|second|both", "The side that you play. By default, first.")
]
ErrorRate = Annotated[
    str, option("--error-rate", "P", "How often the opponent moves at random: 0.1 or 10%.")
]
Seed = Annotated[int | None, option("--seed", "N", "Make the opponent and the dice repeatable.")]


def play(
    source: options.GameOrFile,
    parameters: options.Parameters = None,
    variants: options.Variants = None,
    side: Side = None,
    error_rate: ErrorRate = "0",
    seed: Seed = None,
    position: options.PositionText = None,
    game: options.GameOption = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Play a solved game in the terminal, with hints and undo."""
    from zermelo.api.opening import solution_for
    from zermelo.cli.dialogue import Dialogue, sides_of
    from zermelo.runtime.progress import Display
    from zermelo.tools.play.session import PlaySession
    from zermelo.tools.report.rates import read_rate

    parameters = options.words(parameters, variants)
    sides, rate = sides_of(side or "first"), float(read_rate(error_rate))
    with Display() as display:
        job = {"threads": threads, "memory": memory, "progress": display}
        title, solution = solution_for(source, parameters, game, job, position, 1 - sides[0])
        display.note(solution.note)
    if side is None and solution.core.prover == 0:
        sides = sides_of("second")
    Dialogue(PlaySession(solution, position, sides, rate, seed)).run(title)
