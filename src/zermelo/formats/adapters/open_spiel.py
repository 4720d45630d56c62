"""OpenSpiel's games that are written in Python. A position is the state's own attributes.

They are held by a *stand-in*: an object whose class has the state's methods, and none of
OpenSpiel's C++. Rules that need what only that keeps, such as the history,
go through `formats/openspiel`.
"""

import copy
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from zermelo.formats.adapters.adapter import Adapter
from zermelo.model.game import Game
from zermelo.model.introspection import codes_in
from zermelo.model.types import Move, Position

_CHANCE = -1
_RULES = "current_player _legal_actions _apply_action is_terminal returns chance_outcomes"


class StandIn:
    spiel: Any

    def get_game(self) -> Any:
        return self.spiel

    def num_players(self) -> int:
        return 2

    def is_chance_node(self: Any) -> bool:
        return int(self.current_player()) == _CHANCE

    def legal_actions(self: Any) -> Any:
        return [] if self.is_terminal() else self._legal_actions(int(self.current_player()))


class OpenSpielInPython(Adapter):
    library = "OpenSpiel"
    needs = ("new_initial_state", "get_type", "num_players")

    @classmethod
    def fits(cls, thing: object) -> bool:
        return super().fits(thing) or _is_state(thing)

    @classmethod
    def of(cls, game: Any, /, **parameters: Any) -> Game:
        from zermelo.formats.openspiel import loading

        spiel = game.get_game() if _is_state(game) else game
        if _stand_in_members(spiel.new_initial_state()) is None:
            return loading.adapt(spiel, game if _is_state(game) else None)
        loading.demand_solvable(spiel)
        has_chance = spiel.get_type().chance_mode.name != "DETERMINISTIC"
        return (WithChance if has_chance else cls).named_after(spiel)(game, **parameters)

    def take(self, game: Any) -> None:
        self.spiel = game.get_game() if _is_state(game) else game
        state = game if _is_state(game) else game.new_initial_state()
        members = {**(_stand_in_members(state) or {}), "spiel": self.spiel}
        self.stand_in = type(type(state).__name__, (StandIn,), members)
        self.state = self.position(state)

    def position(self, state: Any) -> Position:
        """The position for one of OpenSpiel's states."""
        p: Any = object.__new__(self.stand_in)
        vars(p).update(copy.deepcopy(vars(state), {id(self.spiel): self.spiel}))
        return p

    def start(self) -> Position:
        return copy.deepcopy(self.state, {id(self.spiel): self.spiel})

    def turn(self, p: Position, /) -> int:
        return 1 if p.current_player() == 1 else 0

    def payoff(self, p: Position, /) -> Any:
        if not p.is_terminal():
            return None
        first = p.returns()[0]
        return int(first) if first == int(first) else float(first)

    def moves(self, p: Position, /) -> Iterator[tuple[Move, Position]]:
        for action in p.legal_actions():
            yield action, self.after(p, action)

    def after(self, p: Position, action: int) -> Position:
        child = copy.deepcopy(p)
        child._apply_action(action)
        return child

    def draw(self, p: Position, /) -> str:
        return str(p).rstrip()


class WithChance(OpenSpielInPython):
    def outcomes(self, p: Position, /) -> Iterator[tuple[Move, Position, Any]]:
        if p.is_chance_node():
            for action, probability in p.chance_outcomes():
                if probability:
                    yield action, self.after(p, action), probability


def _is_state(thing: object) -> bool:
    return "pyspiel" in sys.modules and isinstance(thing, sys.modules["pyspiel"].State)


def _stand_in_members(state: Any) -> dict[str, Any] | None:
    """Those of its classes that are written in Python. None if the rules call any of the rest."""
    native = sys.modules["pyspiel"].State
    own = [base for base in type(state).__mro__[::-1] if not base.__module__.startswith("pyspiel")]
    members = {
        name: one for base in own if issubclass(base, native) for name, one in vars(base).items()
    }
    names = _RULES.split()
    for name in names:
        if isinstance(
            method := getattr(members.get(name), "fget", members.get(name)), FunctionType
        ):
            mentioned = (word for code in codes_in(method.__code__) for word in code.co_names)
            names += set(mentioned).difference(names)
    missing = {*dir(native), "super"} - members.keys() - {*dir(StandIn), "chance_outcomes"}
    if "_apply_action" not in members or not missing.isdisjoint(names):
        return None
    return {name: one for name, one in members.items() if name not in ("__dict__", "__weakref__")}
