"""The built-in games. Each is a rules file like any user's.

A solution file knows a built-in game by its `version`, which stands for its positions, moves,
`canonical` and `tier`. Files must open in every later release, so those may not change.
"""

from zermelo.games.checkers import Checkers
from zermelo.games.chess import Chess, WholeChess
from zermelo.games.connect_four import ConnectFour
from zermelo.games.go import Go
from zermelo.games.mill import Mill
from zermelo.games.pig import Pig
from zermelo.games.tic_tac_toe import TicTacToe
from zermelo.games.ur import Ur
from zermelo.model.game import Game
from zermelo.model.variants.base import base_of

__all__ = ["Checkers", "Chess", "ConnectFour", "Go", "Mill", "Pig", "TicTacToe", "Ur", "WholeChess"]

BUILT_IN = {
    "tic-tac-toe": TicTacToe,
    "connect-four": ConnectFour,
    "chess": Chess,
    "checkers": Checkers,
    "go": Go,
    "mill": Mill,
    "pig": Pig,
    "ur": Ur,
    "whole-chess": WholeChess,
}
WHOLE_GAMES = {"chess": "whole-chess"}  # which a search takes for a position beyond the tables


def is_built_in(game: Game) -> bool:
    """The tests prove the symmetries and hooks of these, so long as no method is replaced."""
    cls = type(game := base_of(game))
    return cls in BUILT_IN.values() and not any(callable(getattr(cls, n, 0)) for n in vars(game))
