"""Fonts in which matplotlib can draw people's names, in any script."""

from collections.abc import Iterable
from contextlib import suppress

from zermelo.model.text import printable

_USUAL = "DejaVu Sans"  # it comes with matplotlib
_NO_LETTERS = {0xFFFE, 0xFFFF, *range(0xD800, 0xE000)}  # no SVG may hold these


class Fonts:
    """The usual font, and after it installed ones that have the letters that it lacks."""

    def __init__(self, texts: Iterable[str]) -> None:
        from matplotlib.font_manager import fontManager

        self.families = [_USUAL]
        self._lacking = set(map(ord, printable("".join(texts)))) - _letters(_USUAL)
        # The last resort has every letter, but only as a box.
        plain = {
            font.name
            for font in fontManager.ttflist
            if (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
        }
        for family in sorted(plain):
            if self._lacking and (found := self._lacking & _letters(family)):
                self.families.append(family)
                self._lacking -= found

    def drawable(self, text: str) -> str:
        """One of the texts, with each letter that no font has written as Python would write it."""
        return printable(text).translate({code: ascii(chr(code))[1:-1] for code in self._lacking})


def _letters(family: str) -> set[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    with suppress(OSError, RuntimeError, ValueError):  # it has been removed, or is damaged
        file = findfont(FontProperties(family=[family]), fallback_to_default=False)
        return get_font(file).get_charmap().keys() - _NO_LETTERS
    return set()
