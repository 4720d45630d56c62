"""The rules as a search sees them: with the game's hooks, or with its `evaluate`."""

from typing import Any, NamedTuple

from zermelo.model.blame import brief
from zermelo.model.calls import ANSWERS_A_WATCH
from zermelo.model.hooks import SearchHooks, has_hooks, writes
from zermelo.model.numbers import as_payoff, plain_number
from zermelo.model.rules import Expansion, Rules
from zermelo.model.types import Payoff, Position

GREATEST_PRIORITY = 2**31 - 1
GREATEST_DISTANCE = 10**7  # that a bound may name
NO_DISTANCE = -1


class Hints(NamedTuple):
    """A position's bounds. For an estimate, `low` is what `evaluate` gives."""

    low: Payoff | None = None
    low_distance: int = NO_DISTANCE
    high: Payoff | None = None
    high_distance: int = NO_DISTANCE


class GuidedRules(Rules):
    def __init__(self, rules: Rules, hooks: bool, estimates: bool = False) -> None:
        vars(self).update(vars(rules))
        self.estimates = estimates
        hooked = hooks and not estimates and has_hooks(self.game, SearchHooks)
        self.prunes = hooked and writes(self.game, SearchHooks, "candidates")
        self.bounded = hooked and writes(self.game, SearchHooks, "bounds")

    def scan(self, p: Position) -> Expansion:
        """Like `expand`, with only the candidates if there are any, weighted by priority."""
        if self.prunes and self._payoff("payoff", p) is None:
            items = []
            for item in self.stream("candidates", p):
                items.append(self._candidate(p, item))
                if not len(items) % ANSWERS_A_WATCH:
                    self._piling_up("candidates", p, len(items))
            if items:
                moves = [(move, successor) for move, successor, _ in items]
                return Expansion(self.turn(p), None, moves, tuple(item[2] for item in items))
        return self.expand(p)

    def hints(self, p: Position) -> Hints:
        if not (self.estimates or self.bounded) or self._payoff("payoff", p) is not None:
            return Hints()
        if self.estimates:
            return Hints(self.evaluate(p))
        given = self.call("bounds", p)
        try:
            low, high = given
            return Hints(*_bound(low), *_bound(high))
        except (TypeError, ValueError):
            raise self._fault(
                "bounds", p,
                f"gave {brief(given)}. It must give two bounds, each None, a value, or "
                f"(value, distance) with a distance from 0 to {GREATEST_DISTANCE:,}.",
            ) from None  # fmt: skip

    def _candidate(self, p: Position, item: Any) -> tuple[Any, Position, int]:
        if isinstance(item, tuple | list) and len(item) == 3:
            priority = plain_number(item[2])
            if isinstance(priority, int) and abs(priority) <= GREATEST_PRIORITY:
                self._check_hashable(item[1], "candidates()", p)
                return item[0], item[1], int(priority)
        wanted = (
            "It must give (move, next position, priority), and a priority is an int of 32 bits."
        )
        raise self._fault("candidates", p, f"gave {brief(item)}. {wanted}")


def _bound(given: Any) -> tuple[Payoff | None, int]:
    if not isinstance(given, tuple):
        return as_payoff(given), NO_DISTANCE
    value, distance = given[0], plain_number(given[-1])
    if len(given) != 2 or not isinstance(distance, int) or not 0 <= distance <= GREATEST_DISTANCE:
        raise ValueError(given)
    return as_payoff(value), int(distance)
