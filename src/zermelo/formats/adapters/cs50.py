"""A module with the functions of CS50's tic-tac-toe project. `utility` is from X's side."""

from collections.abc import Iterator
from typing import Any

from zermelo.formats.adapters.adapter import Adapter
from zermelo.model.types import Move, Position


class CS50(Adapter):
    library = "CS50"
    needs = ("initial_state", "player", "actions", "result", "terminal", "utility")

    def take(self, game: Any) -> None:
        self.initial_state, self.player, self.actions = (
            game.initial_state,
            game.player,
            game.actions,
        )
        self.result, self.terminal, self.utility = game.result, game.terminal, game.utility
        self.first = game.player(game.initial_state())
        self.sign = 1 if self.first == getattr(game, "X", self.first) else -1

    def start(self) -> Position:
        return self.initial_state()

    def turn(self, p: Position, /) -> int:
        """At an end, `player` may give anything."""
        return 0 if self.player(p) == self.first else 1

    def payoff(self, p: Position, /) -> Any:
        return self.sign * self.utility(p) if self.terminal(p) else None

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for action in self.actions(p):
            yield action, self.result(p, action)
