"""OpenSpiel's pig, which is a draw after `horizon` moves: a counter that its text leaves out.

So the counter is part of the position. There are then up to `horizon` times as many, too many to
ask OpenSpiel about each. It is asked about the game with no horizon, and its answers are kept in
tables, which compile.
"""

from collections.abc import Iterator
from typing import Any

from zermelo.formats.openspiel.game import OpenSpielChanceGame, OpenSpielGame
from zermelo.formats.openspiel.keys import text_key
from zermelo.keys.codec import Numbering
from zermelo.model.errors import ZermeloError
from zermelo.model.types import Move, Payoff

Clocked = tuple[int, int]  # a place in the tables, and how many moves the players have made
_NO_HORIZON = 2**31 - 1
_MOST = {"winscore": 40, "diceoutcomes": 100}  # the tables have some 2 * winscore**3 places


class OpenSpielPig(OpenSpielGame):
    def __init__(self, spiel: Any) -> None:
        import pyspiel

        self.spiel, self.name = spiel, str(spiel)
        for key, most in _MOST.items():
            if spiel.get_parameters()[key] > most:
                raise ZermeloError(
                    f"{self.name} is too large, since every count of moves up to its horizon has "
                    f"its own positions. Give {key}={most} at most, or solve the built-in pig, "
                    "which has no horizon."
                )
        self.horizon = spiel.get_parameters()["horizon"]
        endless = pyspiel.load_game("pig", spiel.get_parameters() | {"horizon": _NO_HORIZON})
        self._endless = rules = OpenSpielChanceGame(endless, text_key)
        self._places = places = Numbering([rules.start()])
        self.turns: list[int] = []
        self.payoffs: list[int] = []
        self.choices: list[tuple[tuple[int, int], ...]] = []
        self.rolls: list[tuple[tuple[int, int, float], ...]] = []
        for p in places.positions:  # it grows
            self.turns.append(rules.turn(p))
            self.payoffs.append(int(rules.payoff(p) or 0))  # with no horizon there is no draw
            rolls = tuple((action, places.add(q), odds) for action, q, odds in rules.outcomes(p))
            self.rolls.append(rolls)
            self.choices.append(
                () if rolls else tuple((a, places.add(q)) for a, q in rules.moves(p))
            )

    def position(self, state: Any) -> Clocked:
        made = sum(step.player >= 0 for step in state.full_history())
        return self._place(" ".join(map(str, state.history()))), made

    def state(self, p: Clocked) -> Any:
        """It has the position's scores and turn, but is of the game with no horizon."""
        return self._endless.state(self._places.position(p[0]))

    def start(self) -> Clocked:
        return 0, 0

    def turn(self, p: Clocked, /) -> int:
        return self.turns[p[0]]

    def tier(self, p: Clocked, /) -> int:
        return p[1]

    def limits(self) -> tuple[Clocked, Clocked]:
        return (0, 0), (len(self.turns) - 1, max(self.horizon, 0))

    def payoff(self, p: Clocked, /) -> Payoff | None:
        return self.payoffs[p[0]] if self.payoffs[p[0]] or p[1] >= self.horizon else None

    def moves(self, p: Clocked, /) -> Iterator[tuple[Move, Clocked]]:
        for action, place in self.choices[p[0]]:
            yield action, (place, p[1] + 1)

    def outcomes(self, p: Clocked, /) -> Iterator[tuple[Move, Clocked, float]]:
        for action, place, probability in self.rolls[p[0]]:
            yield action, (place, p[1]), probability

    def show(self, p: Clocked, /) -> str:
        return f"{self._endless.show(self._places.position(p[0]))} @{p[1]}"

    def parse(self, text: str, /) -> Clocked:
        actions, at, made = text.partition("@")
        place, played = self.position(self._endless.parse(actions).state)
        if at and not made.strip().isdecimal():
            raise ValueError("after @, write how many moves the players have made")
        if (count := int(made) if at else played) > self.horizon:
            raise ValueError(f"the game is over after {self.horizon} moves")
        return place, count

    def _place(self, actions: str) -> int:
        return self._places.add(self._endless.parse(actions))
