"""Each variant of a game, with its setting checked."""

from typing import Any

from zermelo.model.blame import brief
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.numbers import as_weight
from zermelo.model.types import Payoff
from zermelo.model.variants.base import base_of, variants_in
from zermelo.model.variants.endless import Endless
from zermelo.model.variants.move_limit import MoveLimit
from zermelo.model.variants.payoffs import Komi, Misere
from zermelo.model.variants.pie import Pie


def pie(game: Game) -> Game:
    return Pie.of(game)


def misere(game: Game) -> Game:
    return Misere.of(game)


def komi(game: Game, amount: Any) -> Game:
    return Komi.of(game, _number(amount, "A komi"))


def move_limit(game: Game, plies: Any) -> Game:
    if not isinstance(plies := _number(plies, "A move limit"), int) or plies < 0:
        raise ZermeloError(f"A move limit is a whole number of plies, from 0, not {brief(plies)}.")
    return MoveLimit.of(_without_endless(game), plies)


def endless(game: Game, payoff: Any) -> Game:
    plain, payoff = _without_endless(game), _number(payoff, "A payoff")
    return Endless.of(plain, payoff) if payoff else plain


def _number(given: Any, what: str) -> Payoff:
    try:
        return as_weight(given)
    except ValueError:
        raise ZermeloError(f"{what} must be a finite number, not {brief(given)}.") from None


def _without_endless(game: Game) -> Game:
    """For a variant that overrules what endless play pays."""
    if not any(isinstance(variant, Endless) for variant in variants_in(game)):
        return game
    plain = base_of(game)
    for variant in variants_in(game):
        plain = plain if isinstance(variant, Endless) else variant.around(plain)
    return plain
