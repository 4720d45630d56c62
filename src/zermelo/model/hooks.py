"""Hooks: methods that only make things faster. A game opts in by naming a mixin."""

from collections.abc import Iterable
from typing import TypeAlias

from zermelo.model.game import Game
from zermelo.model.types import Move, Payoff, Position

Bound: TypeAlias = Payoff | tuple[Payoff, int] | None


class SearchHooks:
    """Lets a game order and prune its moves and bound its value. Write either method, or both.

    Neither is called where `payoff` gives a number.
    """

    def candidates(self, p: Position, /) -> Iterable[tuple[Move, Position, int]]:
        """Each `(move, next position, priority)` worth searching. High priorities go first.

        One at least must be a best move, in value and in distance. If there are none, every move
        is searched.
        """
        return ()

    def bounds(self, p: Position, /) -> tuple[Bound, Bound]:
        """The worst and the best that the position can be for the first player.

        Each is None, a value, or `(value, distance)`. A quicker win is better, and a slower loss.
        """
        return None, None


def has_hooks(game: Game, mixin: type) -> bool:
    """Hooks are not inherited: a subclass may change the rules, so it must name the mixin too."""
    return mixin in type(game).__bases__
