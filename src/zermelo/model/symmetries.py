"""The mixin by which a game lists its symmetries."""

import enum
from collections.abc import Iterable
from typing import Any

from zermelo.model import notation, records
from zermelo.model.game import Game
from zermelo.model.types import Position


class Symmetries:
    """Lets `verify` prove a game's symmetry with no extra memory.

    Write `images`. A game that has no `canonical` then takes the least image.
    """

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if getattr(cls, "canonical", None) is Game.canonical:
            cls.canonical = least_image  # type: ignore[attr-defined]

    def images(self, p: Position, /) -> Iterable[Position]:
        """Every position that is equivalent to `p`, in any order. Some may repeat.

        One that has the other player to move has the sides swapped.
        """
        raise NotImplementedError


def least_image(game: Any, p: Position, /) -> Position:
    least = p
    for image in game.images(p):
        least = lesser(image, least)
    return least


def lesser(a: Any, b: Any) -> Any:
    return a if precedes(a, b) else b


def precedes(a: Any, b: Any) -> bool:
    """Python's order where it has one. Elsewhere, some order that is the same on every run."""
    if isinstance(a, tuple) and isinstance(b, tuple):
        for own, other in zip(a, b):
            if own != other:
                return precedes(own, other)
        return len(a) < len(b)
    if isinstance(a, int | float) and isinstance(b, int | float):
        return a < b
    if a is None or b is None:
        return b is not None
    if type(a) is not type(b):
        return type(a).__name__ < type(b).__name__
    if isinstance(a, enum.Enum):
        return bool(a.name < b.name)
    if isinstance(a, frozenset):
        return set_precedes(a, b)
    if (fields := records.fields(a)) is not None:
        return precedes(fields, records.fields(b))
    return bool(a < b)


def set_precedes(a: frozenset[Any], b: frozenset[Any]) -> bool:
    return notation.show(a) < notation.show(b)
