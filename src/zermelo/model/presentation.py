"""How a game looks to people. A game opts in by naming a mixin."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias

from zermelo.model.errors import ZermeloError
from zermelo.model.types import Move, Position

Spot: TypeAlias = str | tuple[int, int]  # its name, or its row and column from the top left


@dataclass(frozen=True)
class Picture:
    """A board: its `rows` from the top, with one mark for each spot.

    A row is a str, or a list of them. A dot is an empty spot, and a space is no spot. X and O are
    a cross and a nought, and any other mark is shown as it is, unless `pieces` maps it to other
    text or to a stone: a colour from CSS or #rrggbb, then any text on it, as in "red K".

    Spots are named as in chess, from a1 at the bottom left, unless `names` has a row of names for
    each row. Spots that share a name are clicked as one. With `lines`, pairs of spots to join,
    pieces stand on points and not in squares.
    """

    rows: Sequence[Sequence[str]]
    _: KW_ONLY
    pieces: Mapping[str, str] = field(default_factory=dict)
    names: Sequence[Sequence[str]] | None = None
    lines: Iterable[tuple[Spot, Spot]] | None = None
    style: Literal["plain", "chequered", "holes"] = "plain"
    shaded: Iterable[Spot] = ()
    caption: str = ""

    def __str__(self) -> str:
        from zermelo.model.boards.text import as_text

        return as_text(self._record())

    def to_svg(self) -> str:
        from zermelo.model.boards.svg import as_svg

        return as_svg(self._record())

    def write_svg(self, path: str | PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise ZermeloError(f"Cannot write a picture to {path}. End the name with .svg.")
        Path(path).write_text(self.to_svg(), encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _record(self) -> dict[str, Any]:
        from zermelo.model.boards.spots import PictureError, Spots

        try:
            return Spots(self).record()
        except PictureError as error:
            raise ZermeloError(f"The picture has {error}") from None

    def __post_init__(self) -> None:
        for name in ("lines", "shaded"):  # it may be drawn more than once
            if isinstance(given := getattr(self, name), Iterator):
                object.__setattr__(self, name, list(given))


class Presentation:
    """Write any of these methods. They are for people: JSON and tables never use them."""

    def draw(self, p: Position, /) -> str | None:
        """The board, as lines of text. By default it is the picture, in text."""
        return None

    def spell(self, p: Position, move: Move, /) -> str:
        """A move from `p`, as players write it."""
        return str(move)

    def picture(self, p: Position, /) -> Picture | None:
        """The board, for the explorer, reports and notebooks."""
        return None

    def clicks(self, p: Position, move: Move, /) -> Iterable[Spot] | None:
        """The spots of the picture to click, in order, to make a move. With none it gets a button.

        None stands for those that its label names, as in b2, e2e4 or 9x18x27.
        """
        return None


class Commentary:
    """The game's own words, for the explorer and for reports. Write any of these methods."""

    def sides(self) -> tuple[str, str] | None:
        """The players' names. One that is a colour, such as White, is also marked in it."""
        return None

    def announce(self, p: Position, distance: int, /) -> str | None:
        """What the winner does from here, to follow the name: "mates in 13"."""
        return None

    def ending(self, p: Position, /) -> str | None:
        """How the game has ended, such as "stalemate"."""
        return None

    def explain(self, p: Position, move: Move, /) -> str | None:
        """A sentence about a move or an outcome, if its label does not say enough."""
        return None
