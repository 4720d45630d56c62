"""The list of commands, and how their errors become exit statuses."""

import functools
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from zermelo.cli import output
from zermelo.model.blame import explain
from zermelo.model.errors import ResourceError, VerificationError, ZermeloError

# Each is the function of that name, in the file of that name in commands/.
COMMANDS = (
    "solve",
    "verify",
    "probe",
    "explore",
    "play",
    "report",
    "chart",
    "grade",
    "grundy",
    "search",
    "check",
    "match",
    "tree",
    "games",
)

FAULT_FOUND, BAD_INPUT, OUT_OF_ROOM, OUR_FAULT = 1, 2, 3, 70


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """With only the command that the arguments name, if they name one: the others cost time."""
    app = typer.Typer(
        callback=_zermelo,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [word for word in arguments[:1] if word in COMMANDS] or COMMANDS:
        command = getattr(import_module(f"zermelo.cli.commands.{name}"), name)
        app.command(cls=_Command)(_with_exit_status(command))
    return app


class _Command(TyperCommand):
    """People type a game's parameter as an option, as in --width 4."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            unknown: Any = error  # NoSuchOption is Click's class or Typer's, by Typer's version
            takes_parameters = any(one.name == "parameters" for one in self.params)
            if takes_parameters and hasattr(unknown, "possibilities"):
                name = unknown.option_name.lstrip("-")
                hint = f"If {name} is a parameter of the game, write {name}=VALUE, with no dashes."
                ctx.fail(f"{unknown.format_message()}\n{hint}")
            raise


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.result(f"zermelo {version('zermelo')}")
        raise typer.Exit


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
            if "memory" not in arguments:  # advice must fit the command
                message = message.replace("Raise --memory", "Free some memory")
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
