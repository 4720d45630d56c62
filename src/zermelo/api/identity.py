"""Which game a solution belongs to."""

import ast
import enum
import inspect
from collections.abc import Sized
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from zermelo.formats.solution_file.fingerprint import Fingerprint
from zermelo.formats.solution_file.graphs import graph_fingerprint
from zermelo.formats.solution_file.series import Entry
from zermelo.games import BUILT_IN
from zermelo.graphs.game import GraphGame
from zermelo.model.game import Game, arguments_of


class Identity:
    """A game as it is now. Take it before the rules run, and fill any cache of theirs."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._entry = None if isinstance(game, GraphGame) else _entry(game)

    @property
    def entry(self) -> Entry:
        return self._entry or _entry(self._game)


def _entry(game: Game) -> Entry:
    if isinstance(game, GraphGame):
        return {"kind": "graph", "name": game.name, "fingerprint": graph_fingerprint(game.graph)}
    name = built_in_name(game)
    return {
        "kind": "built-in" if name else "rules",
        "name": name or type(game).__name__,
        "parameters": parameters_of(game),
        "fingerprint": fingerprint_of(game, []),
    }


def fingerprint_of(game: Game, scratch: list[str]) -> str:
    if isinstance(game, GraphGame):
        return graph_fingerprint(game.graph)
    if name := built_in_name(game):
        # Its code may be rewritten from release to release. Its version says if its rules were.
        parameters = (f"{key}={text}" for key, text in parameters_of(game).items())
        return " ".join([name, f"version {game.version}", *parameters])  # type: ignore[attr-defined]
    return Fingerprint(game, scratch).text


def plain(fingerprint: str) -> list[str]:
    """What to compare. A built-in game's komi=0 is read back from its file as komi=0.0."""
    return [word.removesuffix(".0") for word in fingerprint.split()]


def built_in_name(game: Game) -> str | None:
    return next((name for name, cls in BUILT_IN.items() if type(game) is cls), None)


def parameters_of(game: Game) -> dict[str, str]:
    """The constructor's arguments, as far as they can be written on a command line."""
    if type(game).__init__ is object.__init__:
        return {}
    positional, named = arguments_of(game)
    try:
        bound = inspect.signature(type(game).__init__).bind(game, *positional, **named)
    except TypeError:  # it was not made by calling its class
        return {}
    bound.apply_defaults()
    values: dict[str, Any] = {}
    for name, value in list(bound.arguments.items())[1:]:
        kind = bound.signature.parameters[name].kind
        if kind is not inspect.Parameter.VAR_POSITIONAL:
            values |= value if kind is inspect.Parameter.VAR_KEYWORD else {name: value}
    if built_in_name(game):  # it keeps each parameter in its usual spelling: KQvKR for kqkr
        values = {
            name: vars(game).get(name, value) if isinstance(value, str) else value
            for name, value in values.items()
        }
    return {name: text for name, value in values.items() if (text := _text(value)) is not None}


def _text(value: Any) -> str | None:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, str | Fraction | Decimal | PurePath):
        return str(value)
    if isinstance(value, Sized) and len(value) > 1000:
        return None
    try:
        text = repr(value.item() if getattr(value, "shape", None) == () else value)
        ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
    return text
