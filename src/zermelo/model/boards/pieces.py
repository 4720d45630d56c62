"""What a mark on a board looks like. board.js has the same rules."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

CHESSMEN = "♔♕♖♗♘♙♚♛♜♝♞♟"
_SOFTER = {"black": "#101012", "white": "#fbfaf5", "red": "#cf2f2a", "yellow": "#f7cf33"}
_LIGHT = 140  # of 255: a stone that is lighter takes dark lettering


class Paint(NamedTuple):
    fill: str
    edge: str
    lettering: str


class Piece(NamedTuple):
    text: str
    colour: str | None = None  # of a stone, as it was written


def piece_of(look: str) -> Piece:
    word, _, text = look.partition(" ")
    return Piece(text, word) if paint_of(word) else Piece("" if look == "." else look)


@lru_cache(1024)
def paint_of(colour: str) -> Paint | None:
    """For a name from CSS in lower case, or for #rgb or #rrggbb."""
    if len(colour) < 3 or not (colour.islower() or colour[0] == "#"):
        return None
    import webcolors

    with suppress(ValueError):
        fill = _SOFTER.get(colour) or (
            colour if colour[0] == "#" else webcolors.name_to_hex(colour)
        )
        red, green, blue = rgb = webcolors.hex_to_rgb(fill)
        lightness = 0.299 * red + 0.587 * green + 0.114 * blue
        edge = webcolors.rgb_to_hex([part // 2 if lightness > 40 else 138 for part in rgb])
        return Paint(fill, edge, "#1d1d1f" if lightness > _LIGHT else "#ffffff")
    return None
