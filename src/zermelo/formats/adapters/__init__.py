"""Games that were written for other libraries, as they are. No library is imported to know one."""

from types import ModuleType
from typing import Any

from zermelo.formats.adapters.adapter import Adapter
from zermelo.formats.adapters.aima import Aima
from zermelo.formats.adapters.alpha_zero import AlphaZero
from zermelo.formats.adapters.cs50 import CS50
from zermelo.formats.adapters.easy_ai import EasyAI
from zermelo.formats.adapters.impartial import TakingTurns
from zermelo.formats.adapters.open_spiel import OpenSpielInPython
from zermelo.formats.parameters import construct
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game

ADAPTERS: tuple[type[Adapter], ...] = (EasyAI, Aima, AlphaZero, CS50, OpenSpielInPython)


def adapter_for(thing: object) -> type[Adapter] | None:
    """For a game, its class or its module."""
    known: list[type[Adapter]] = [TakingTurns, *ADAPTERS]
    return next((adapter for adapter in known if adapter.fits(thing)), None)


def adapt(game: Any) -> Game:
    """A `Game` for one that was written for another library.

    It takes easyAI's `TwoPlayerGame`, aima-python's `Game`, alpha-zero-general's `Game`, a module
    with CS50's functions, and OpenSpiel's games and their states. A class is called with no
    arguments. The first player is whoever moves first.
    """
    if isinstance(game, Game):
        return game
    if (adapter := adapter_for(game)) is None:
        name = game.__name__ if isinstance(game, type | ModuleType) else type(game).__name__
        raise ZermeloError(f"{name} is not a game that zermelo can adapt.{what_it_lacks(game)}")
    if isinstance(game, type):
        game = construct(game, game.__name__, (), adapter.supplied(game))
    return adapter.of(game)


def what_it_lacks(thing: object, or_all: bool = True) -> str:
    """A sentence about the library that it is nearest to, or else about all of them."""
    adapter = max(ADAPTERS, key=lambda one: len(one.needs) - len(one.lacking(thing)))
    if 2 * len(lacking := adapter.lacking(thing)) <= len(adapter.needs) and lacking:
        return f" For {adapter.library}, it lacks {' and '.join(lacking)}."
    return f" Those are written for {', '.join(one.library for one in ADAPTERS)}." * or_all
