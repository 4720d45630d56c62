"""`zermelo play`."""

from typing import Annotated

import typer

from zermelo.cli import options
from zermelo.model.errors import ZermeloError

Source = Annotated[
    str,
    typer.Argument(
        metavar="GAME|FILE", show_default=False, help="A game, as for solve, or a solution file."
    ),
]
Side = Annotated[
    str, typer.Option("--side", metavar="first|second|both", help="The side that you play.")
]
ErrorRate = Annotated[
    float,
    typer.Option(
        "--error-rate", metavar="P", help="How often, from 0 to 1, the opponent moves at random."
    ),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="Make the opponent and the dice repeatable."),
]


def play(
    source: Source,
    parameters: options.Parameters = None,
    side: Side = "first",
    error_rate: ErrorRate = 0,
    seed: Seed = None,
    position: options.PositionText = None,
    game: options.GameOption = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Play a solved game in the terminal, with hints and undo."""
    from zermelo.api.opening import solution_for
    from zermelo.api.progress import Display
    from zermelo.api.sitting import Sitting
    from zermelo.cli.dialogue import Dialogue, sides_of

    sides = sides_of(side)
    if not 0 <= error_rate <= 1:
        raise ZermeloError(f"--error-rate must be from 0 to 1, such as 0.1, not {error_rate:g}.")
    with Display() as display:
        job = {"threads": threads, "memory": memory, "progress": display}
        title, solution = solution_for(source, parameters or [], game, job, position)
        display.note(solution.note)
    Dialogue(Sitting(solution, position, sides, error_rate, seed)).run(title)
