"""Positions in URLs.

An address is `position=TEXT` where `parse` reads the text back. Elsewhere it is the way there:
`moves=0.2`, the moves' places in the rules' order, from the start or from a `position`.
"""

import re
from contextlib import suppress
from urllib.parse import quote

from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.rules import Rules
from zermelo.model.types import Position

_LONGEST_TEXT = 2000  # characters, so that a URL holds it


class Route:
    """The way to the position at an address."""

    def __init__(self, rules: Rules, text: str | None, moves: str) -> None:
        if not re.fullmatch(r"([0-9]{1,9}(\.[0-9]{1,9})*)?", moves):
            raise ZermeloError(f"Cannot read the moves {quoted(moves)}. They are written as 0.2.1.")
        self._rules = rules
        self.position = rules.start if text is None else rules.parse(text)
        self.address = self._by_text(self.position) or ("" if text is None else _address(text))
        self._passed = {self.position: self.address}  # so that a cycle does not lengthen it
        for place in map(int, moves.split(".") if moves else ()):
            self._follow(place)

    def after(self, place: int, successor: Position) -> str:
        """The address that a move from here leads to."""
        if successor in self._passed:
            return self._passed[successor]
        if address := self._by_text(successor):
            return address
        if "moves=" in self.address:  # a text's own = is escaped
            return f"{self.address}.{place}"
        return f"{self.address}&moves={place}".removeprefix("&")

    def _follow(self, place: int) -> None:
        moves = self._rules.expand(self.position).moves
        if place >= len(moves):
            where = self._rules.describe(self.position)
            raise ZermeloError(f"Position {where} has no move {place}: it has {len(moves)} in all.")
        self.position = moves[place][1]
        self.address = self._passed[self.position] = self.after(place, self.position)

    def _by_text(self, p: Position) -> str | None:
        text = self._rules.show(p)
        with suppress(ZermeloError, UnicodeError):
            if len(text) <= _LONGEST_TEXT and self._rules.parse(text) == p:
                return _address(text)
        return None


def _address(text: str) -> str:
    return f"position={quote(text, safe='/,():')}"
