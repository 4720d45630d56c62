"""The positions between the root of a search and where it is now.

A position that repeats on the path is worth 0. Each player has a best strategy that never comes
back to a position that favours them, so this changes neither the root's value nor its distance.
That fails across a chance move, which may fall otherwise the next time.
"""

from typing import Literal

from zermelo.model.errors import ZermeloError
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, Expansion, Position
from zermelo.solvers.methods.scoring import ScoringCycleError

Leaf = Literal["end", "repetition", "horizon"]


class Path:
    def __init__(self, rules: Rules, depth: int | None) -> None:
        self._rules, self._depth = rules, depth
        self._plies: dict[Position, list[int]] = {}  # where each position is on the path
        self._chance_plies = [-1]
        self._positions: list[Position] = []
        self._scorings: list[int] = []  # how many moves had scored before each

    def look(self, position: Position, scorings: int = 0) -> tuple[Expansion, Leaf | None]:
        """The position that comes next, and why the search goes no deeper, if it does not."""
        expansion = self._rules.expand(position)
        if expansion.payoff is not None:
            return expansion, "end"
        if plies := self._plies.get(position):
            if scorings > self._scorings[plies[-1]]:
                cycle = self._positions[plies[-1] :]
                turn = next(
                    i
                    for i, n in enumerate([*self._scorings, scorings][plies[-1] + 1 :])
                    if n > self._scorings[plies[-1]]
                )
                raise ScoringCycleError(cycle[turn:] + cycle[:turn]).worded(self._rules.unreduced())
            if plies[-1] > self._chance_plies[-1]:
                return expansion, "repetition"
            if self._depth is None:
                raise ZermeloError(
                    f"Chance can bring play back to position {self._rules.describe(position)}, so "
                    "the search has no end. Give it a depth or a time limit, or solve the game."
                )
        return expansion, "horizon" if len(self._positions) == self._depth else None

    def enter(self, position: Position, turn: int, scorings: int = 0) -> None:
        self._scorings.append(scorings)
        ply = len(self._positions)
        self._positions.append(position)
        self._plies.setdefault(position, []).append(ply)
        self._chance_plies.append(ply if turn == CHANCE else self._chance_plies[-1])

    def leave(self) -> None:
        self._chance_plies.pop()
        self._scorings.pop()
        plies = self._plies[position := self._positions.pop()]
        plies.pop()
        if not plies:
            del self._plies[position]
