"""easyAI's `TwoPlayerGame`. The game object is the position, and it scores for the mover."""

import copy
import inspect
from collections.abc import Iterator
from typing import Any

from zermelo.formats.adapters.adapter import Adapter, printed
from zermelo.model.errors import ZermeloError
from zermelo.model.types import Move, Position


class Player:
    """Some games keep a player's pieces or score on the player."""


class EasyAI(Adapter):
    library = "easyAI"
    needs = ("possible_moves", "make_move", "is_over", "switch_player")

    @classmethod
    def supplied(cls, foreign: type) -> dict[str, Any]:
        takes_players = "players" in inspect.signature(foreign).parameters
        return {"players": [Player(), Player()]} if takes_players else {}

    def take(self, game: Any) -> None:
        self.state = state = _without_engines(game)
        self.is_old = not hasattr(state, "current_player")  # before easyAI 2
        self.scores, self.loses, self.wins = (hasattr(state, n) for n in ("scoring", "lose", "win"))
        if not (self.scores or self.loses or self.wins):
            raise ZermeloError(
                f"{type(game).__name__} does not say who has won. Give it scoring(), or lose(), "
                "which easyAI asks about the player whose turn it is."
            )
        if self.is_old and not hasattr(state, "nplayer"):
            raise ZermeloError(f"{type(game).__name__} must set current_player to 1 or 2.")
        self.first = self._mover(state)

    def start(self) -> Position:
        return copy.deepcopy(self.state)

    def turn(self, p: Position, /) -> int:
        return 0 if self._mover(p) == self.first else 1

    def payoff(self, p: Position, /) -> Any:
        if not p.is_over():
            return None
        if self.scores:
            score = p.scoring()
        else:
            score = -1 if self.loses and p.lose() else 1 if self.wins and p.win() else 0
        return score + 0 if self.turn(p) == 0 else 0 - score

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for move in p.possible_moves():
            after = p.copy()
            after.make_move(move)
            after.switch_player()
            yield move, after

    def draw(self, p: Position, /) -> str | None:
        return printed(lambda: p.show())

    def _mover(self, p: Position) -> Any:
        return p.nplayer if self.is_old else p.current_player


def _without_engines(game: Any) -> Any:
    """A copy, with nothing of what easyAI's own players and searches keep on it."""
    players = getattr(game, "players", None) or ()
    engines = {id(one.AI_algo): None for one in players if hasattr(one, "AI_algo")}
    state = copy.deepcopy(game, engines)
    for player in getattr(state, "players", None) or ():
        if hasattr(player, "AI_algo"):
            del player.AI_algo
            vars(player).pop("move", None)
    vars(state).pop("ai_move", None)
    return state
