"""Positions in URLs.

An address is `position=TEXT` where `parse` reads the text back. Elsewhere it is the way there:
`moves=0.2`, the moves' places in the rules' order, from the start or from a `position`.
"""

import re
from contextlib import suppress
from itertools import chain, islice, product
from urllib.parse import quote

from zermelo.api.solution import Solution
from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.rules import Rules
from zermelo.model.text import printable
from zermelo.model.types import Position

_LONGEST_TEXT = 2000  # characters, so that a URL holds it
_ESCAPE = re.compile(r"(\\(?:[nrt]|x[0-9a-f]{2}|u20[0-9a-f]{2}))")
_MOST_READINGS = 256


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


def unescaped(solution: Solution, text: str) -> str:
    """The game's own text for the position that the page shows as `text`, and else `text`.

    A backslash may begin the escape of a control character, or be the name's own.
    """
    rules, parts = solution.core.rules, _ESCAPE.split(text)
    if len(parts) == 1:
        return text
    options = [
        (part.encode().decode("unicode_escape"), part) if place % 2 else (part,)
        for place, part in enumerate(parts)
    ]
    for reading in chain([text], map("".join, islice(product(*options), _MOST_READINGS))):
        with suppress(ZermeloError):
            solution.value(position := rules.parse(reading))
            if printable(rules.show(position)).strip() == text.strip():
                return reading
    return text


def _address(text: str) -> str:
    """Mail and Markdown take a mark at the end of a link, or a bracket, for their own."""
    written = quote(text, safe="/,:")
    return "position=" + re.sub(r"[^0-9A-Za-z]$", lambda mark: f"%{ord(mark[0]):02X}", written)
