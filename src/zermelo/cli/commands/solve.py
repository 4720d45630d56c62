"""`zermelo solve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import zermelo
from zermelo.cli import options, output
from zermelo.cli.targets import check_targets
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules

Verify = Annotated[bool, typer.Option("--verify", help="Prove the solution from the rules.")]
TableFile = Annotated[
    str | None,
    typer.Option("--table", metavar="T.csv", help="Write every position's value and best move."),
]
SolutionFile = Annotated[
    str | None, typer.Option("-o", "--output", metavar="FILE", help="Save the solution.")
]
DotFile = Annotated[
    str | None, typer.Option("--dot", metavar="G.dot", help="Write the solved graph for Graphviz.")
]
Exact = Annotated[bool, typer.Option("--exact", help="With chance, work in exact fractions.")]
Tolerance = Annotated[
    float, typer.Option("--tolerance", metavar="T", help="With chance, the widest bounds wanted.")
]
WorkDir = Annotated[
    str | None,
    typer.Option("--workdir", metavar="DIR", help="Keep the work on disk there, and resume it."),
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS|local:N", help="Share the work out with Dask."),
]


def solve(
    game: options.GameText,
    parameters: options.Parameters = None,
    json: options.Json = False,
    verify: Verify = False,
    table: TableFile = None,
    save: SolutionFile = None,
    dot: DotFile = None,
    arrays: options.ArraysFile = None,
    position: options.PositionText = None,
    min_first: options.MinFirst = False,
    no_symmetry: options.NoSymmetry = False,
    no_hooks: options.NoHooks = False,
    trust: options.Trust = False,
    exact: Exact = False,
    tolerance: Tolerance = 1e-9,
    threads: options.Threads = None,
    memory: options.Memory = None,
    workdir: WorkDir = None,
    cluster: Cluster = None,
) -> None:
    """Solve every position of a game."""
    from zermelo.api.progress import Display
    from zermelo.api.training import write_arrays
    from zermelo.cli.views import solution as view

    if json:
        output.reserve_stdout()
    chosen = options.GameChoice(game, parameters or [], position, no_symmetry, min_first)
    targets = {"-o": save, "--table": table, "--dot": dot, "--arrays": arrays}
    with Display() as display:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": display}
        named, keywords = chosen.open(job)
        wanted = {flag: Path(target) for flag, target in targets.items() if target is not None}
        check_targets(wanted, {"game": game})
        rules = Rules(named.game, start=keywords["position"])
        if table is not None:  # a fault in show() or draw() should not wait for the solving
            rules.show(rules.start)
        if not json:
            Presenter(rules).draw(rules.start)
        keywords |= {"exact": exact, "tolerance": tolerance, "hooks": not no_hooks}
        keywords |= {"workdir": workdir, "cluster": cluster, "trust": trust}
        solution = zermelo.solve(named.game, **keywords, **job)
        display.note(solution.note)
        if verify:
            zermelo.verify(solution, trust=trust, **job)
        if save is not None:
            solution.save(save, **job)
        if table is not None:
            solution.write_table(table, **job)
        if dot is not None:
            solution.write_dot(dot)
        if arrays is not None:
            write_arrays(Path(arrays), solution.to_arrays(**job))
    if json:
        output.json_result(view.record(named.name, solution, verify))
    else:
        kinds = zip(("solution", "table", "graph", "arrays"), targets.values())
        written = [f"Wrote the {kind} to {target}." for kind, target in kinds if target is not None]
        title = " ".join([named.name, *chosen.parameters])
        output.result(*view.lines(title, solution, verify), *written)
