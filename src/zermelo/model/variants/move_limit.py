"""A limit on the length of a game."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from zermelo.model.methods import defines
from zermelo.model.text import counted
from zermelo.model.types import Position
from zermelo.model.variants.base import Staged


class Timed(NamedTuple):
    position: Position
    plies: int  # that have been played


class MoveLimit(Staged):
    word, record = "move-limit", Timed
    adds = ("stuck", "tier")

    def __init__(self, game: Any, plies: int) -> None:
        super().__init__(game, plies)
        self.limit, self.has_chance = plies, defines(game, "outcomes")

    def begun_at(self, inner: Position) -> Timed:
        return Timed(inner, 0)

    def moves(self, p: Timed, /) -> Iterator[Any]:
        if p.plies < self.limit:
            for item in self.game.moves(p.position):
                yield (item[0], Timed(item[1], p.plies + 1), *item[2:])

    def outcomes(self, p: Timed, /) -> Iterator[Any]:
        if p.plies < self.limit:
            for item in self.chances(p.position):
                yield (item[0], Timed(item[1], p.plies + 1), *item[2:])

    def stuck(self, p: Timed, /) -> Any:
        """A game that ends on the last ply keeps its result."""
        return 0 if self.can_go_on(p.position) else self.game.stuck(p.position)

    def can_go_on(self, inner: Position) -> bool:
        if self.has_chance:
            for _ in self.chances(inner):
                return True
        for _ in self.game.moves(inner):
            return True
        return False

    def ending(self, p: Timed, /) -> Any:
        goes_on = self.game.payoff(p.position) is None and self.can_go_on(p.position)
        return "the move limit" if goes_on else super().ending(p)

    def tier(self, p: Timed, /) -> int:
        return p.plies

    def limits(self) -> Any:
        limits = self.game.limits()
        return limits and (Timed(limits[0], 0), Timed(limits[1], self.limit))

    def show(self, p: Timed, /) -> Any:
        text = self.game.show(p.position)
        return f"{text} (after {counted(p.plies, 'ply')})" if p.plies else text

    def parse(self, text: str, /) -> Timed:
        if not (found := re.fullmatch(r"(?s)(.*) \(after (\d[\d,]*) (?:ply|plies)\)\s*", text)):
            return self.begun_at(self.game.parse(text))
        if (plies := int(found[2].replace(",", ""))) > self.limit:
            raise ValueError(f"the game ends after {counted(self.limit, 'ply')}")
        return Timed(self.game.parse(found[1]), plies)
