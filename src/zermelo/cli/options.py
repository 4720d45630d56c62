"""The arguments and options that commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from zermelo.model.errors import ZermeloError

if TYPE_CHECKING:
    from zermelo.api.games import NamedGame

GameText = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        show_default=False,
        help="A built-in game (see 'zermelo games'), rules.py, rules.py:Class, a graph file, "
        "a nested list or openspiel:NAME.",
    ),
]
Parameters = Annotated[
    list[str] | None,
    typer.Argument(metavar="name=value", show_default=False, help="The game's parameters."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
PositionText = Annotated[
    str | None, typer.Option("--position", metavar="TEXT", help="Start from this position.")
]
Threads = Annotated[
    int | None,
    typer.Option("--threads", metavar="N", help="Use N threads. By default, one for each core."),
]
Memory = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="SIZE",
        help="Limit the process's memory, as in 500M or 4G. By default, most of what is free.",
    ),
]
GameOption = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="The game, unless the file knows it by itself."),
]
PositionList = Annotated[
    str | None,
    typer.Option("--positions", metavar="LIST", help="A file with one position a line, or -."),
]
ArraysFile = Annotated[
    str | None,
    typer.Option("--arrays", metavar="FILE.npz", help="Write the solution as NumPy arrays."),
]
NoSymmetry = Annotated[bool, typer.Option("--no-symmetry", help="Ignore the game's canonical().")]
NoHooks = Annotated[bool, typer.Option("--no-hooks", help="Use the game's basic rules alone.")]
MinFirst = Annotated[
    bool, typer.Option("--min", help="The second player moves at the root of a nested list.")
]


class GameChoice(NamedTuple):
    """What a command was told about the game to solve."""

    text: str
    parameters: list[str]
    position: str | None
    no_symmetry: bool
    min_first: bool

    def open(self, job: dict[str, Any]) -> tuple["NamedGame", dict[str, Any]]:
        """The game, and the keywords for `solve`."""
        from zermelo.api.games import open_game
        from zermelo.model.rules import GAME_START, Rules
        from zermelo.runtime.work import Work

        with Work(job["threads"], job["memory"], job["progress"]) as work:
            named = open_game(self.text, self.parameters, work, self.min_first)
        start = GAME_START if self.position is None else Rules(named.game).parse(self.position)
        return named, {"position": start, "symmetry": not self.no_symmetry}


def check_targets(targets: dict[str, Path], inputs: dict[str, str | None]) -> None:
    """Fail now, and not after the work."""
    from zermelo.formats.files import check_writable

    taken: dict[Path, str] = {}
    for flag, target in targets.items():
        check_writable(target)
        spare_inputs(flag, target, inputs)
        if (other := taken.setdefault(target.resolve(), flag)) != flag:
            raise ZermeloError(f"{other} and {flag} are both {target}. Give each its own name.")


def spare_inputs(flag: str, target: Path | str | None, inputs: dict[str, str | None]) -> None:
    """Refuse to write over an input. Each is named by its role, and given as it was typed."""
    from zermelo.games import BUILT_IN

    if target is None or not os.path.exists(target):
        return
    for role, text in inputs.items():
        is_built_in = text in BUILT_IN if "game" in role else (role, text) == ("agent", "uniform")
        if text is None or is_built_in:
            continue
        before_colon = text.rpartition(":")[0]
        file = before_colon if before_colon.lower().endswith(".py") else text
        if any(os.path.exists(name) and os.path.samefile(name, target) for name in (file, text)):
            raise ZermeloError(f"{flag} {target} would overwrite the {role}. Give it another name.")


def sources(source: str, game: str | None) -> dict[str, str | None]:
    """The inputs of a command that takes GAME|FILE and --game."""
    return {"game or its solution": source, "game": game}
