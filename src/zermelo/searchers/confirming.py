"""Proving, in the unreduced game, what a search has found with `canonical`."""

import time
from collections.abc import Callable
from contextlib import suppress

from zermelo.model.errors import ResourceError, VerificationError
from zermelo.model.rules import Rules
from zermelo.model.text import counted, value_text
from zermelo.model.types import Position
from zermelo.proof.referee import SYMMETRY_ADVICE
from zermelo.runtime.work import CutShortError, Work
from zermelo.searchers.reachable import Reachable
from zermelo.searchers.result import Limits, SearchResult
from zermelo.solvers.checked import with_symmetry_proved
from zermelo.solvers.solving import solve_rules

Prover = Callable[[Position, float], SearchResult | None]  # searches for so many seconds

_LEAST_SECONDS = 0.5
_TO_EXPLAIN = 20.0  # seconds, to find the position at fault


class Confirmer:
    """It searches again for as long, and then solves the unreduced game if that is small."""

    def __init__(self, rules: Rules, prove: Prover, limits: Limits, work: Work) -> None:
        self._rules, self._prove, self._stop, self._work = rules, prove, limits.stop, work
        self._winner_only = limits.winner_only
        self._reachable = Reachable(rules.unreduced(), limits.stop, work)

    def confirmed(self, answer: SearchResult, seconds: float) -> SearchResult:
        """Raises VerificationError if the unreduced game has another value."""
        position, seconds = answer.position, max(seconds, _LEAST_SECONDS)
        if self._stop.is_set() or not answer.proved:
            return answer
        deadline = time.monotonic() + seconds
        second = self._reachable.known(position)
        with suppress(ResourceError):
            second = second or self._prove(position, seconds)
        if not (second and second.proved):
            second = self._reachable.solve(position, deadline, unless_small=True) or second
        if second is None:
            return answer
        lower, upper = answer.bounds
        is_apart = upper < second.bounds[0] or second.bounds[1] < lower
        has_distances = second.proved and not self._winner_only
        has_distances &= None not in (second.distance, answer.distance)  # as with rewards
        if is_apart or (has_distances and second.distance != answer.distance):
            raise self._fault(answer, second)
        if not second.proved:
            return answer
        return second._replace(nodes=answer.nodes, leaves=answer.leaves, note=answer.note)

    def _fault(self, answer: SearchResult, second: SearchResult) -> VerificationError:
        """A solve's own proof, if it is quick, raises a better message than this."""
        rules, work = self._rules.rooted_at(answer.position).without_tables(), self._work
        deadline = time.monotonic() + _TO_EXPLAIN
        with (
            suppress(CutShortError, ResourceError),
            work.until(lambda: time.monotonic() > deadline),
        ):
            with_symmetry_proved(solve_rules(rules, work), 0, work)
        return VerificationError(
            f"With {rules.name}.canonical(), position {rules.describe(answer.position)} has "
            f"{_text(answer)}, but without it {_text(second)}. {SYMMETRY_ADVICE}"
        )


def _text(result: SearchResult) -> str:
    lower, upper = map(value_text, result.bounds)
    if lower != upper:
        return f"a value from {lower} to {upper}"
    return f"value {lower}" + (f" in {counted(result.distance, 'ply')}" if result.distance else "")
