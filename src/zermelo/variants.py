"""Games that are made from others: with a pie rule, a komi, a move limit, and more.

Each takes whatever `zermelo.solve` does, and gives a Game. They keep the symmetry, the tiers and
the presentation that still hold, and one may be applied to another.
"""

from zermelo.formats.games import as_game
from zermelo.model.game import Game
from zermelo.model.types import Payoff
from zermelo.model.variants import making

__all__ = ["endless", "komi", "misere", "move_limit", "pie"]


def pie(game: object) -> Game:
    """Once the first turn is over, the other player may take over that side in place of moving."""
    return making.pie(as_game(game, "pie"))


def misere(game: object) -> Game:
    """Every payoff and reward is negated, so whoever would have won loses."""
    return making.misere(as_game(game, "misere"))


def komi(game: object, amount: Payoff) -> Game:
    """The amount is taken off the payoff at every end."""
    return making.komi(as_game(game, "komi"), amount)


def move_limit(game: object, plies: int) -> Game:
    """If the game is not over after so many plies, it ends there and pays 0."""
    return making.move_limit(as_game(game, "move_limit"), plies)


def endless(game: object, payoff: Payoff) -> Game:
    """Endless play pays the first player this, in place of 0."""
    return making.endless(as_game(game, "endless"), payoff)
