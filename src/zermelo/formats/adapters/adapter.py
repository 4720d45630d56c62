"""What all adapters share."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from zermelo.model.game import Game, arguments_of
from zermelo.model.presentation import Presentation


class Adapter(Game):
    """Its methods are compiled with the user's own, so they keep to plain Python."""

    library: ClassVar[str]
    needs: ClassVar[tuple[str, ...]]  # the methods by which such a game is known

    def __init__(self, game: Any, /, **parameters: Any) -> None:
        """`parameters` are those that it was made with, for a solution file to record."""
        self.take(game)

    def __reduce__(self) -> tuple[Any, ...]:
        """Its class was made as it was needed, so no pickle could find that."""
        (game,), parameters = arguments_of(self)
        found = game.__name__ if isinstance(game, ModuleType) else game
        return _adapted, (type(self).__bases__[0], found, parameters)

    def take(self, game: Any) -> None:
        raise NotImplementedError

    @classmethod
    def lacking(cls, thing: object) -> list[str]:
        return [f"{name}()" for name in cls.needs if not callable(getattr(thing, name, None))]

    @classmethod
    def fits(cls, thing: object) -> bool:
        return not cls.lacking(thing)

    @classmethod
    def supplied(cls, foreign: type) -> dict[str, Any]:
        """Arguments for its constructor that nobody should have to type."""
        return {}

    @classmethod
    def of(cls, game: Any, /, **parameters: Any) -> Game:
        return cls.named_after(game)(game, **parameters)

    @classmethod
    def named_after(cls, game: Any) -> "type[Adapter]":
        """A class with the game's name and module, so that its code counts as the user's own."""
        if isinstance(game, ModuleType):
            name, module = Path(getattr(game, "__file__", game.__name__)).stem, game.__name__
        else:
            name, module = type(game).__name__, type(game).__module__
        return type(name, (cls, Presentation), {"__module__": module})


def _adapted(adapter: type[Adapter], game: Any, parameters: dict[str, Any]) -> Game:
    return adapter.of(import_module(game) if isinstance(game, str) else game, **parameters)


def printed(display: Callable[[], object]) -> str | None:
    """What a game prints for a board. None if it fails, since that need not stop a solve."""
    with suppress(Exception), redirect_stdout(io.StringIO()) as text:
        display()
        return text.getvalue().strip("\n") or None
    return None
