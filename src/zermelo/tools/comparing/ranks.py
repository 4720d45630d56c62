"""With chance: whether a table's ranks show that play makes progress (docs/internals/theory.md)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from zermelo.formats.table_reader import TableRow
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, SECOND, Position
from zermelo.runtime.work import Work
from zermelo.tools.comparing.records import Fault
from zermelo.tools.comparing.values import StatedValues

RANKS = ("lower_rank", "upper_rank")  # the first player's, and the second's


class _Claim(NamedTuple):
    """What a row says that one player is sure of."""

    bound: Fraction  # on that player's own payoff
    rank: Fraction
    fault: Fault  # if play makes no progress from here


class Ranks:
    """A rank is wrong only if the table's own rows show it, so a missing successor passes."""

    def __init__(self, rules: Rules, values: StatedValues) -> None:
        self._rules, self._values = rules, values
        self._claims: dict[tuple[Position, int], _Claim] = {}  # by representative and player

    def add(self, row: TableRow, position: Position, text: str) -> None:
        arc = self._rules.arc_to(position)
        for player, side in ((FIRST, "lower"), (SECOND, "upper")):
            if cell := getattr(row, column := RANKS[player]).strip():
                bound = self._values.exactly(row, side if getattr(row, side).strip() else "value")
                claim = _Claim(
                    -bound if player else bound,
                    self._values.exactly(row, column),
                    Fault(row.line, text, column, cell, ""),
                )
                self._claims[arc.representative, player ^ (arc.sign < 0)] = claim

    def faults(self, work: Work) -> Iterator[Fault]:
        for (position, player), claim in self._claims.items():
            work.advance()
            if claim.bound > 0 and not self._progresses(position, player, claim):
                yield claim.fault

    def _progresses(self, position: Position, player: int, claim: _Claim) -> bool:
        turn, _, moves, *_ = expansion = self._rules.expand(position)
        arcs = (self._rules.arc_to(successor) for _, successor in moves)
        after = (self._claims.get((arc.representative, player ^ (arc.sign < 0))) for arc in arcs)
        gains = ((1 - 2 * player) * Fraction(reward) for reward in expansion.paid)
        rises = [
            c is None or (c.bound + gain, -c.rank * (c.bound > 0)) > (claim.bound, -claim.rank)
            for c, gain in zip(after, gains)
        ]
        return any(rises) if rises and turn in (player, CHANCE) else all(rises)
