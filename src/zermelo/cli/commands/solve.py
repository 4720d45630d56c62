"""`zermelo solve`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import zermelo
from zermelo.cli import options, output
from zermelo.cli.options import option
from zermelo.cli.targets import check_again, check_targets
from zermelo.model.errors import ZermeloError
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules
from zermelo.model.types import PLAYER_NAMES

Verify = Annotated[bool, typer.Option("--verify", help="Prove the solution from the rules.")]
TableFile = Annotated[
    str | None, option("--table", "T.csv", "Write every position's value and best move.")
]
SolutionFile = Annotated[
    str | None, typer.Option("-o", "--output", metavar="FILE", help="Save the solution.")
]
DotFile = Annotated[str | None, option("--dot", "G.dot", "Write the solved graph for Graphviz.")]
StrategyFile = Annotated[
    str | None, option("--strategy", "FILE.json", "Write one side's strategy, as a graph.")
]
Side = Annotated[str | None, option("--side", "first|second", "Whose strategy. By default, first.")]
Exact = Annotated[bool, typer.Option("--exact", help="With chance, work in exact fractions.")]
Tolerance = Annotated[float, option("--tolerance", "T", "With chance, the widest bounds wanted.")]


def solve(
    game: options.GameText,
    parameters: options.Parameters = None,
    variants: options.Variants = None,
    json: options.Json = False,
    verify: Verify = False,
    table: TableFile = None,
    save: SolutionFile = None,
    dot: DotFile = None,
    arrays: options.ArraysFile = None,
    strategy: StrategyFile = None,
    side: Side = None,
    svg: options.BoardFile = None,
    position: options.PositionText = None,
    min_first: options.MinFirst = False,
    no_symmetry: options.NoSymmetry = False,
    no_hooks: options.NoHooks = False,
    trust: options.Trust = False,
    exact: Exact = False,
    tolerance: Tolerance = 1e-9,
    threads: options.Threads = None,
    memory: options.Memory = None,
    workdir: options.WorkDir = None,
    cluster: options.Cluster = None,
) -> None:
    """Solve every position of a game."""
    from zermelo.api.solution import for_tools
    from zermelo.cli.views import solution as view
    from zermelo.formats.export.board import write_board
    from zermelo.runtime.progress import Display

    parameters = options.words(parameters, variants)
    if json:
        output.reserve_stdout()
    chosen = options.GameChoice(game, parameters, position, no_symmetry, min_first)
    targets = {"-o": save, "--table": table, "--dot": dot, "--arrays": arrays}
    targets |= {"--strategy": strategy, "--svg": svg}
    player = _player(side, strategy)
    check_targets(targets, {"game": game})
    with Display() as display:
        job: dict[str, Any] = {"threads": threads, "memory": memory, "progress": display}
        (named, title, start), keywords = chosen.open(job)
        rules = Rules(named.game, start=start)
        if table is not None:  # a fault in show() or draw() should not wait for the solving
            rules.show(rules.start)
        if not json:
            Presenter(rules).draw(rules.start)
        check_again(targets)
        if svg is not None:
            write_board(Path(svg), rules, rules.start)
        keywords |= {"exact": exact, "tolerance": tolerance, "hooks": not no_hooks}
        keywords |= {"workdir": workdir, "cluster": cluster, "trust": trust}
        solution = zermelo.solve(named.game, **keywords, **job)
        display.note(solution.note)
        if verify:
            zermelo.verify(solution, trust=trust, **job)
        try:  # the answer comes first: writing may be slow, and may be stopped
            with display.aside():
                if json:
                    output.json_result(view.record(named.name, for_tools(solution), verify))
                else:
                    output.result(*view.lines(title, for_tools(solution), verify))
        finally:  # nor may a fault in showing it cost the files
            for kind, target in _written(solution, targets, player, job):
                if not json:
                    with display.aside():
                        output.result(f"Wrote the {kind} to {target}.")


def _written(
    solution: "zermelo.Solution", targets: dict[str, str | None], player: int, job: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    """Write each file that was asked for, and give its kind and its name."""
    from zermelo.formats.export.arrays import write_arrays

    if (target := targets["-o"]) is not None:
        solution.save(target, **job)
        yield "solution", target
    if (target := targets["--table"]) is not None:
        solution.write_table(target, **job)
        yield "table", target
    if (target := targets["--dot"]) is not None:
        solution.write_dot(target)
        yield "graph", target
    if (target := targets["--arrays"]) is not None:
        write_arrays(Path(target), solution.to_arrays(**job))
        yield "arrays", target
    if (target := targets["--strategy"]) is not None:
        solution.write_strategy(target, player, memory=job["memory"], progress=job["progress"])
        yield f"{PLAYER_NAMES[player]} player's strategy", target
    if (target := targets["--svg"]) is not None:
        yield "picture", target


def _player(side: str | None, strategy: str | None) -> int:
    if side is not None and strategy is None:
        raise ZermeloError("--side says whose strategy to write. Add --strategy FILE.json.")
    return options.player_of(side or "first")
