"""Positions and values in the form that their user knows them by."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from zermelo.graphs.game import GraphGame
from zermelo.model import notation
from zermelo.model.game import Game
from zermelo.model.rules import GAME_START
from zermelo.model.types import Payoff, Position


def own_position(position: Position, start: Position) -> Position:
    """The position as the rules have it: a plain tuple stands for the named one it equals."""
    if position is GAME_START:
        return start
    fields = start if isinstance(start, tuple) else ()
    if type(position) is tuple and any(hasattr(part, "_fields") for part in (start, *fields)):
        with suppress(ValueError):
            named = notation.with_classes(position, [start])
            return named if named == position else position
    return position


def as_given(value: Payoff, game: Game, exact: bool = False) -> Payoff:
    """A file's 0.1 is solved as one tenth, and handed back as Python's 0.1 unless `exact`."""
    if not (isinstance(value, Decimal) and isinstance(game, GraphGame)):
        return value
    if exact:
        return Fraction(value)
    return float(value) if Decimal(repr(float(value))) == value else value
