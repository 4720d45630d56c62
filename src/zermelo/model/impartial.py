"""The class that a user extends to write an impartial game's rules."""

from collections.abc import Iterable
from itertools import islice

from zermelo.model import notation
from zermelo.model.frozen.forms import thaw
from zermelo.model.frozen.freezer import Freezer, can_change
from zermelo.model.random_play import MOVES_A_POSITION, random_play
from zermelo.model.types import Move, Position

_EXAMPLES = 500


class Impartial:
    """A game in which both players have the same moves, and whoever cannot move loses.

    Write `start` and `moves`. A position holds no turn. The constructor's arguments are the game's
    parameters.
    """

    def start(self) -> Position:
        """The first position."""
        raise NotImplementedError

    def moves(self, p: Position, /) -> Iterable[tuple[Move, Position]]:
        """Each `(move, next position)`."""
        raise NotImplementedError

    def parts(self, p: Position, /) -> Iterable[Position]:
        """Positions whose sum is `p`: each move is made in one of them, and leaves the rest alone.

        A part may be given in any form that plays alike, such as a mirror image.
        """
        return (p,)

    def show(self, p: Position, /) -> str:
        """The position as one line of text."""
        return notation.show(Freezer(self).freeze(p) if can_change(p) else p)

    def parse(self, text: str, /) -> Position:
        """The position that `show` writes as `text`. Raises ValueError if there is none."""
        return thaw(notation.parse(text, _examples(self)))


def _examples(game: Impartial) -> list[Position]:
    freeze = Freezer(game).freeze

    def moves(p: Position) -> list[tuple[Move, Position]]:
        return [(move, freeze(successor)) for move, successor in game.moves(thaw(p))]

    played = random_play([freeze(game.start())], moves, lambda p: p, _EXAMPLES * MOVES_A_POSITION)
    return list(islice(played, _EXAMPLES))
