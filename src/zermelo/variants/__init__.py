"""Games that are made from others: with a pie rule, a komi, a move limit, and more.

Each takes whatever `zermelo.solve` does, and gives a Game. They keep the symmetry, the tiers and
the presentation that still hold, and one may be applied to another.
"""

from typing import Any

from zermelo.model.blame import brief
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.numbers import as_weight
from zermelo.model.types import Payoff
from zermelo.model.variant import base_of, variants_in
from zermelo.variants._endless import Endless
from zermelo.variants._move_limit import MoveLimit
from zermelo.variants._payoffs import Komi, Misere
from zermelo.variants._pie import Pie

__all__ = ["endless", "komi", "misere", "move_limit", "pie"]


def pie(game: Any) -> Game:
    """Once the first turn is over, the other player may take over that side in place of moving."""
    return Pie.of(_game(game, "pie"))


def misere(game: Any) -> Game:
    """Every payoff and reward is negated, so whoever would have won loses."""
    return Misere.of(_game(game, "misere"))


def komi(game: Any, amount: Payoff) -> Game:
    """The amount is taken off the payoff at every end."""
    return Komi.of(_game(game, "komi"), _number(amount, "A komi"))


def move_limit(game: Any, plies: int) -> Game:
    """If the game is not over after so many plies, it ends there and pays 0."""
    if not isinstance(plies := _number(plies, "A move limit"), int) or plies < 0:  # type: ignore[assignment]
        raise ZermeloError(f"A move limit is a whole number of plies, from 0, not {brief(plies)}.")
    return MoveLimit.of(_without_endless(_game(game, "move_limit")), plies)


def endless(game: Any, payoff: Payoff) -> Game:
    """Endless play pays the first player this, in place of 0."""
    plain, payoff = _without_endless(_game(game, "endless")), _number(payoff, "A payoff")
    return Endless.of(plain, payoff) if payoff else plain


def _game(game: Any, caller: str) -> Game:
    from zermelo.formats.games import as_game
    from zermelo.model.methods import check_methods

    check_methods(found := as_game(game, caller))
    return found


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
