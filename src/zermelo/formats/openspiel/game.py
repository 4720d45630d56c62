"""An OpenSpiel game as a Game. A move is an action's number."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from zermelo.formats.openspiel.keys import history_key
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.presentation import Presentation
from zermelo.model.types import Move, Payoff, Position

_START = "start"


class OpenSpielState(str):
    """A position. It is equal to another if its key is, and holds one state with that key."""

    __slots__ = ("state",)
    state: Any

    def __deepcopy__(self, memo: object) -> "OpenSpielState":
        return self  # the state is never changed, and OpenSpiel cannot copy every one this way


class OpenSpielGame(Presentation, Game):
    opening = ""  # the actions that lead to the start

    def __init__(self, spiel: Any, key: Callable[[Any], str]) -> None:
        self.spiel, self.name, self._key = spiel, str(spiel), key

    def position(self, state: Any) -> Position:
        """The position for one of OpenSpiel's states."""
        return self._keyed(state.clone())

    def state(self, p: Position) -> Any:
        """One of OpenSpiel's states for a position."""
        return p.state.clone()

    def start(self) -> Position:
        return self.parse(self.opening)

    def turn(self, p: Position, /) -> int:
        """At an end, and where chance moves, OpenSpiel names no player. It counts as the first."""
        return int(p.state.current_player() == 1)

    def payoff(self, p: Position, /) -> Payoff | None:
        if not p.state.is_terminal():
            return None
        first, second = p.state.returns()
        if not math.isclose(first + second, total := self.spiel.utility_sum() or 0, abs_tol=1e-9):
            raise ZermeloError(
                f"{self.name} says that its returns add up to {total:g}, but at position "
                f"{self.show(p)} they are {first:g} and {second:g}."
            )
        return int(first) if float(first).is_integer() else float(first)

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for action in p.state.legal_actions():
            yield action, self._keyed(p.state.child(action))

    def show(self, p: Position, /) -> str:
        return history_key(p.state) or _START

    def parse(self, text: str, /) -> Position:
        state = self.spiel.new_initial_state()
        for word in text.strip().removeprefix(_START).replace(",", " ").split():
            if word not in (legal := list(map(str, state.legal_actions()))):
                offer = f"those are {', '.join(legal)}" if legal else "the game is over"
                raise ValueError(
                    f"write the numbers of the actions from the start. {word!r} is not legal "
                    f"after {history_key(state) or 'none'}: {offer}"
                )
            state.apply_action(int(word))
        return self._keyed(state)

    def draw(self, p: Position, /) -> str:
        return str(self.state(p)).rstrip()

    def spell(self, p: Position, move: Move, /) -> str:
        state = self.state(p)
        return f"{move}: {state.action_to_string(state.current_player(), move)}"

    def _keyed(self, state: Any) -> OpenSpielState:
        position = OpenSpielState(self._key(state))
        position.state = state
        return position


class OpenSpielChanceGame(OpenSpielGame):
    def outcomes(self, p: Position, /) -> Iterator[tuple[Move, Position, float]]:
        for action, probability in p.state.chance_outcomes() if p.state.is_chance_node() else ():
            if probability:
                yield action, self._keyed(p.state.child(action)), probability
