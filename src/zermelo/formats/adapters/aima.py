"""aima-python's `Game` and `StochasticGame`. `utility` is asked about the player who starts."""

from collections.abc import Iterator
from typing import Any

from zermelo.formats.adapters.adapter import Adapter, printed
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.types import Move, Position


class Aima(Adapter):
    library = "aima-python"
    needs = ("actions", "result", "utility")

    @classmethod
    def fits(cls, thing: object) -> bool:
        ends = (hasattr(thing, name) for name in ("terminal_test", "is_terminal"))
        return super().fits(thing) and any(ends)

    @classmethod
    def of(cls, game: Any, /, **parameters: Any) -> Game:
        if cls is Aima and hasattr(game, "chances"):
            return StochasticAima.of(game, **parameters)
        return super().of(game, **parameters)

    def take(self, game: Any) -> None:
        if not hasattr(game, "initial"):
            raise ZermeloError(f"{type(game).__name__} must set `initial` to its first state.")
        self.game = game
        # The book's fourth edition renames the test, and reads the turn from the state.
        self.is_over = getattr(game, "terminal_test", None) or game.is_terminal
        self.to_move = getattr(game, "to_move", _to_move)
        self.first = self.to_move(game.initial)

    def start(self) -> Position:
        return self.game.initial

    def turn(self, p: Position, /) -> int:
        return 0 if self.to_move(p) == self.first else 1

    def payoff(self, p: Position, /) -> Any:
        return self.game.utility(p, self.first) if self.is_over(p) else None

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for action in self.game.actions(p):
            yield action, self.game.result(p, action)

    def draw(self, p: Position, /) -> str | None:
        return printed(lambda: self.game.display(p))


class StochasticAima(Aima):
    """Chance moves before each turn. A position is a state, and whether that has happened."""

    def start(self) -> Position:
        return self.game.initial, False

    def turn(self, p: Position, /) -> int:
        return super().turn(p[0])

    def payoff(self, p: Position, /) -> Any:
        return None if p[1] else super().payoff(p[0])

    def outcomes(self, p: Position, /) -> Iterator[tuple[Move, Position, Any]]:
        if not p[1]:
            for chance in self.game.chances(p[0]):
                yield chance, (self.game.outcome(p[0], chance), True), self.game.probability(chance)

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for action, state in super().moves(p[0]):
            yield action, (state, False)

    def draw(self, p: Position, /) -> str | None:
        return super().draw(p[0])


def _to_move(state: Any) -> Any:
    return state.to_move
