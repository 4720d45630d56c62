"""The rules as a search sees them: with the game's hooks, or with its `evaluate`."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from zermelo.model.blame import brief, move_text
from zermelo.model.calls import ANSWERS_A_WATCH
from zermelo.model.errors import VerificationError
from zermelo.model.hooks import SearchHooks, has_hooks, writes
from zermelo.model.numbers import as_payoff, plain_number
from zermelo.model.rewards import gives_rewards
from zermelo.model.rules import Rules
from zermelo.model.types import Expansion, Move, Payoff, Position

GREATEST_PRIORITY = 2**31 - 1
GREATEST_DISTANCE = 10**7  # that a bound may name
NO_DISTANCE = -1


class Hints(NamedTuple):
    """A position's bounds. For an estimate, `low` is what `evaluate` gives."""

    low: Payoff | None = None
    low_distance: int = NO_DISTANCE
    high: Payoff | None = None
    high_distance: int = NO_DISTANCE


class Scan(NamedTuple):
    expansion: Expansion
    priorities: tuple[int, ...] = ()  # of its moves, if the game gives any

    @property
    def moves(self) -> list[tuple[Move, Position]]:
        return self.expansion.moves


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class GuidedRules(Rules):
    """Hooks that are not trusted only put the moves in order, so they cannot change an answer."""

    estimates: bool
    has_candidates: bool
    prunes: bool
    scores: bool | None  # whether moves give rewards, if that is plain
    bounded: bool
    orders_by_bounds: bool

    def __init__(self, rules: Rules, hooks: bool, estimates: bool = False) -> None:
        hooked = hooks and not estimates and has_hooks(rules.game, SearchHooks)
        scores = gives_rewards(rules.given)  # a candidate has no reward
        has_candidates = hooked and writes(rules.game, SearchHooks, "candidates") and not scores
        has_bounds = hooked and writes(rules.game, SearchHooks, "bounds")
        vars(self).update(
            vars(rules),
            estimates=estimates,
            has_candidates=has_candidates,
            prunes=has_candidates and rules.trust and scores is False,
            scores=scores,
            bounded=has_bounds and rules.trust,
            orders_by_bounds=has_bounds and not (rules.trust or has_candidates),
        )

    @property
    def may_count(self) -> bool:
        """Whether a search may order the moves by counting replies."""
        return not (self.estimates or self.prunes or self.has_chance)

    def unguided(self) -> Rules:
        rules = object.__new__(Rules)
        vars(rules).update(vars(self))
        return rules

    def scan(self, p: Position) -> Scan:
        """Like `expand`, with priorities. Candidates come first, or if it prunes, alone."""
        items = self._candidates(p)
        if items and self.prunes:
            moves = [(move, successor) for move, successor, _ in items]
            return Scan(Expansion(self.turn(p), None, moves), tuple(item[2] for item in items))
        expansion = self.expand(p)
        if items:
            return self._candidates_first(p, expansion, items)
        if self.orders_by_bounds and not expansion.weights:
            return Scan(expansion, tuple(self._promise(p, q) for _, q in expansion.moves))
        return Scan(expansion)

    def _candidates(self, p: Position) -> list[tuple[Move, Position, int]]:
        items: list[tuple[Move, Position, int]] = []
        if self.has_candidates and self._payoff("payoff", p) is None:
            for item in self.stream("candidates", p):
                items.append(self._candidate(p, item))
                if not len(items) % ANSWERS_A_WATCH:
                    self._piling_up("candidates", p, len(items))
        return items

    def _candidates_first(
        self, p: Position, expansion: Expansion, items: list[tuple[Move, Position, int]]
    ) -> Scan:
        paid, side, places = expansion.paid, 1 - 2 * expansion.turn, dict[Position, int]()
        for place, (_, successor) in enumerate(expansion.moves):
            if side * paid[place] > side * paid[places.setdefault(successor, place)]:
                places[successor] = place
        for move, successor, _ in items:
            if successor not in places:
                raise VerificationError(self.no_such_move(p, move, successor))
        chosen = {successor for _, successor, _ in items}
        others = [i for i, (_, successor) in enumerate(expansion.moves) if successor not in chosen]
        order = [places[successor] for _, successor, _ in items] + others
        priorities = [item[2] for item in items] + [-GREATEST_PRIORITY] * len(others)
        return Scan(expansion.only(order), tuple(priorities))

    def no_such_move(self, p: Position, move: Move, successor: Position) -> str:
        return (
            f"{self.at('candidates', p)} gives the move {move_text(move)} to "
            f"{self.describe(successor)}, which moves() does not."
        )

    def _promise(self, p: Position, successor: Position) -> int:
        if self._payoff("payoff", successor) is None:
            self._bounds(successor)  # for its message, if it is malformed
        return promise(self.game, p, successor)

    def hints(self, p: Position) -> Hints:
        if not (self.estimates or self.bounded) or self._payoff("payoff", p) is not None:
            return Hints()
        return Hints(self.evaluate(p)) if self.estimates else self._bounds(p)

    def _bounds(self, p: Position) -> Hints:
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


def promise(game: Any, p: Position, successor: Position) -> int:
    """A priority for a move, from the signs of the bounds where it leads. It compiles."""
    paid = game.payoff(successor)
    low, high = game.bounds(successor) if paid is None else (paid, paid)
    merit = _sign(low, -1) + _sign(high, 1)
    return -merit if game.turn(p) else merit


def _sign(bound: Any, unknown: int) -> int:
    value = bound[0] if isinstance(bound, tuple) else bound
    return unknown if value is None else 1 if value > 0 else -1 if value < 0 else 0


def _bound(given: Any) -> tuple[Payoff | None, int]:
    if not isinstance(given, tuple):
        return as_payoff(given), NO_DISTANCE
    value, distance = given[0], plain_number(given[-1])
    if len(given) != 2 or not isinstance(distance, int) or not 0 <= distance <= GREATEST_DISTANCE:
        raise ValueError(given)
    return as_payoff(value), int(distance)
