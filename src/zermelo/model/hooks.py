"""Hooks: methods that only make things faster. A game opts in by naming a mixin."""

from collections.abc import Iterable, Mapping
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


class DenseTables:
    """Numbers a game's positions, so that a solution takes two bytes for each and stores no key.

    Write `tables`, `slot` and `position_at`. With `unmoves` too, no arc is stored either. If the
    game has any `positions()`, every position of its tables is solved, and those must be the same
    positions. Otherwise only those are solved that the start reaches.
    """

    def tables(self) -> Mapping[int, int]:
        """How many slots each tier has, by the number that `tier` gives. No move may leave them."""
        raise NotImplementedError

    def slot(self, p: Position, /) -> int:
        """A representative's number within its tier, from 0. No two may share one."""
        raise NotImplementedError

    def position_at(self, tier: int, slot: int, /) -> Position | None:
        """The position with this number, or None if there is no legal one.

        One that is not its own representative, or whose number is another, counts as None.
        """
        raise NotImplementedError

    def unmoves(self, p: Position, /) -> Iterable[Position]:
        """Every position of the same tier that has a move to `p`.

        It may also give ends, positions of other tiers, and illegal ones whose slots are empty.
        """
        raise NotImplementedError

    def table_for(self, p: Position, /) -> str | None:
        """For a message: the parameters with which the tables would hold `p`, as in "pieces=5"."""
        return None


def has_hooks(game: Game, mixin: type) -> bool:
    """Hooks are not inherited: a subclass may change the rules, so it must name the mixin too."""
    return mixin in type(game).__bases__


def writes(game: Game, mixin: type, method: str) -> bool:
    return getattr(type(game), method) is not getattr(mixin, method)
