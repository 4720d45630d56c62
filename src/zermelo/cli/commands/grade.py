"""`zermelo grade`."""

from pathlib import Path
from typing import Annotated, Any

import zermelo
from zermelo.cli import options, output
from zermelo.cli.options import option
from zermelo.cli.targets import check_targets, sources

Agent = Annotated[
    str,
    option(
        "--agent",
        "uniform|FILE.py:FUNCTION",
        "Random play, or a function(game, position) that gives a move, or moves with weights.",
    ),
]


def grade(
    source: options.GameText,
    agent: Agent,
    parameters: options.Parameters = None,
    variants: options.Variants = None,
    game: options.GameOption = None,
    json: options.Json = False,
    arrays: options.ArraysFile = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
) -> None:
    """Find how far an agent is from perfect play."""
    from zermelo.api.opening import solution_for
    from zermelo.cli.views import grade as view
    from zermelo.formats.export.arrays import write_arrays
    from zermelo.runtime.progress import Display
    from zermelo.tools.grade.agent import as_agent

    parameters = options.words(parameters, variants)
    output.reserve_stdout()  # agents print
    check_targets({"--arrays": arrays}, {**sources(source, game), "agent": agent})
    player = as_agent(agent)
    with Display() as display:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": display}
        title, solution = solution_for(source, parameters, game, job)
        display.note(solution.note)
        graded = zermelo.grade(solution, player, **job)
        display.note(None if graded.note == solution.note else graded.note)
        with display.aside():  # the answer comes first: writing may be slow, and may be stopped
            if json:
                output.json_result(view.record(title, agent, solution, graded))
            else:
                output.result(*view.lines(title, agent, solution, graded))
        if arrays is not None:
            write_arrays(Path(arrays), solution.to_arrays(**job))
    if arrays is not None and not json:
        output.result(f"Wrote the arrays to {arrays}.")
