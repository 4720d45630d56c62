"""The list of commands, and how their errors become exit statuses."""

import functools
import sys
import traceback
from collections.abc import Callable
from typing import Annotated, Any

import typer

from zermelo.cli import output
from zermelo.cli.commands.check import check
from zermelo.cli.commands.explore import explore
from zermelo.cli.commands.games import games
from zermelo.cli.commands.grade import grade
from zermelo.cli.commands.match import match
from zermelo.cli.commands.play import play
from zermelo.cli.commands.probe import probe
from zermelo.cli.commands.report import report
from zermelo.cli.commands.search import search
from zermelo.cli.commands.solve import solve
from zermelo.cli.commands.tree import tree
from zermelo.cli.commands.verify import verify
from zermelo.model.blame import explain
from zermelo.model.errors import ResourceError, VerificationError, ZermeloError

COMMANDS: list[Callable[..., None]] = [
    solve,
    verify,
    probe,
    explore,
    play,
    report,
    grade,
    search,
    check,
    match,
    tree,
    games,
]

FAULT_FOUND, BAD_INPUT, OUT_OF_ROOM, OUR_FAULT = 1, 2, 3, 70

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.result(f"zermelo {version('zermelo')}")
        raise typer.Exit


@app.callback()
def _zermelo(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Solve two-player games from their rules, exactly and with a proof."""
    sys.set_int_max_str_digits(0)  # a payoff is printed whole, however long


def _with_exit_status(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except (typer.Exit, typer.BadParameter):
            raise
        except (Exception, SystemExit) as error:
            status, message = _verdict(error)
            output.error(message)
            raise typer.Exit(status) from None

    return guarded


def _verdict(error: BaseException) -> tuple[int, str]:
    match error:
        case VerificationError():
            return FAULT_FOUND, str(error)
        case ResourceError():
            return OUT_OF_ROOM, str(error)
        case ZermeloError():
            return BAD_INPUT, str(error)
        case MemoryError():
            return OUT_OF_ROOM, "Out of memory: the system refused more. Try a smaller game."
        case SystemExit():
            return BAD_INPUT, f"The rules tried to end the program, with {explain(error)}"
    trace = "".join(traceback.format_exception(error)).rstrip()
    return OUR_FAULT, f"This is a fault in zermelo. Please report it.\n{trace}"


for _command in COMMANDS:
    app.command()(_with_exit_status(_command))
