"""The default search of a game without chance: prove what can be, and estimate the rest."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from zermelo.model.errors import ResourceError, VerificationError, ZermeloError
from zermelo.model.guided import GuidedRules
from zermelo.model.types import Move, Payoff, Position
from zermelo.runtime.work import CutShortError, Work
from zermelo.searchers.reachable import Reachable
from zermelo.searchers.result import Limits, SearchResult, proved_result
from zermelo.searchers.scanners import Scanners
from zermelo.searchers.table import deepening
from zermelo.searchers.table.inquiry import Inquiry, Line
from zermelo.searchers.table.news import news
from zermelo.searchers.table.scale import REWARDS_MET, distance_of, ordinal_of
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.team import Team
from zermelo.steppers.payoffs import possible_payoffs

_FIRST_TRY_SECONDS, _FIRST_TRY_HORIZON = 0.2, 16  # at solving the reachable graph
_LEAST_TRY_SECONDS, _QUIET_SECONDS = 3.0, 0.5


class TableSearch:
    def __init__(
        self, rules: GuidedRules, limits: Limits, seconds: float, reachable: Reachable, work: Work
    ) -> None:
        self._rules, self._limits, self._reachable, self._work = rules, limits, reachable, work
        self._known = possible_payoffs(rules.given) or []
        self._seconds, task = seconds, partial(deepening.prove, depth=limits.depth)
        self._provers = Team(
            Scanners(rules, seconds, limits.stepper, work), self._known, task, work
        )
        self._uncounted = 0.0  # the time spent compiling for the position in hand
        self._next_try: dict[Inquiry, float] = {}
        self._shortage: str | None = None
        self._checkpoints, self._helpers = None, None
        if limits.workdir:
            from zermelo.searchers.table.checkpoints import Checkpoints

            self._checkpoints = Checkpoints(*limits.workdir, rules, work)
            self._provers.scanners.least = self._checkpoints.layout
        if limits.cluster:
            from zermelo.searchers.table.helping import Helpers

            self._helpers = Helpers(
                limits.cluster,
                rules,
                rules.has_candidates or rules.bounded or rules.orders_by_bounds,
            )

    def answers(self, positions: list[Position]) -> Iterator[SearchResult | ZermeloError]:
        asked = list(map(self._opened, positions))
        at_once = self._limits.seconds is None and self._limits.depth is None
        if at_once:
            self._provers.add([item for item in asked if isinstance(item, Inquiry)])
        for place, item in enumerate(asked):
            if self._limits.stop.is_set() and place and not getattr(item, "nodes", 0):
                return
            if isinstance(item, Inquiry) and not at_once:
                self._provers.add([item])
            answer = self._answer(item) if isinstance(item, Inquiry) else item
            self._work.detail = ""
            if self._checkpoints and (place == len(asked) - 1 or self._limits.stop.is_set()):
                self._checkpoints.save_if_due(self._provers, is_last=True)
            if self._limits.proves and isinstance(answer, SearchResult):
                answer = self._with_proof(answer, item if isinstance(item, Inquiry) else None)
            yield answer

    def prove(self, position: Position, seconds: float) -> SearchResult:
        """Of a position that is not an end. If the time runs out, the answer is its bounds."""
        self._uncounted, inquiry = 0, self._inquiry(position)
        self._provers.add([inquiry])
        with self._rules.watched(self._work.advance):
            found = self._proved(inquiry, time.monotonic() + seconds)
        inquiry.is_over = True
        if inquiry.error:
            raise inquiry.error
        return found or self._unproved(inquiry)

    def _with_proof(self, result: SearchResult, inquiry: Inquiry | None) -> SearchResult:
        from zermelo.searchers.table import proving

        limits, work = self._limits, self._work
        if not result.proved:
            return result
        rules = self._rules.unguided().without_tiers().rooted_at(result.position)
        with suppress(CutShortError), work.until(limits.stop.is_set):
            if solved := self._reachable.holding(result.position):
                proof = proving.proof_from_solution(rules, solved, result, limits.winner_only, work)
            else:
                inquiry = inquiry or self._at_end(result)
                proof = proving.proof_from_table(
                    rules, self._provers, inquiry, result, self._has_rewards, work
                )
            return result._replace(proof=proof)
        return result

    @property
    def _has_rewards(self) -> bool:
        return bool(self._rules.scores or self._provers.commons.scale.flags & REWARDS_MET)

    def _at_end(self, result: SearchResult) -> Inquiry:
        inquiry = self._inquiry(result.position)
        inquiry.low = inquiry.high = ordinal_of(result.value), 0
        return inquiry

    def _tend(self, inquiry: Inquiry) -> None:
        """Between two rounds of the proof."""
        team, bounds = self._provers, self._bounds(inquiry)
        self._limits.tell(bounds)
        if inquiry.seconds > _QUIET_SECONDS:
            walker, moves = team.walkers[0], len(self._rules.scan(inquiry.position).moves)
            seconds = time.monotonic() - walker.asked_at
            seconds += self._checkpoints.earlier_seconds if self._checkpoints else 0
            self._work.detail = news(bounds, list(walker.path()), moves, seconds)
        if self._checkpoints:
            self._checkpoints.save_if_due(team)
        if self._helpers and not inquiry.is_over:
            self._helpers.tend(team, inquiry)

    def _bounds(self, inquiry: Inquiry) -> tuple[Payoff, Payoff]:
        scale, known = self._provers.commons.scale, self._known or [-math.inf, math.inf]
        low, high = scale.bound(inquiry.low[0], -1), scale.bound(inquiry.high[0], 1)
        return max(low, known[0]), min(high, known[-1])

    @cached_property
    def _estimators(self) -> Team:
        rules = GuidedRules(self._rules, hooks=False, estimates=True)
        task = partial(deepening.estimate, depth=self._limits.depth)
        return Team(
            Scanners(rules, self._seconds, self._limits.stepper, self._work), [], task, self._work
        )

    def _opened(self, position: Position) -> Inquiry | SearchResult | ZermeloError:
        try:
            payoff = self._rules.expand(position).payoff
        except ZermeloError as error:
            return error
        if payoff is not None:
            return proved_result(position, payoff, None if self._rules.scores else 0, (), 1, 1)
        return self._inquiry(position)

    def _inquiry(self, position: Position) -> Inquiry:
        return Inquiry(position, self._rules.turn(position), self._limits.winner_only)

    def _answer(self, inquiry: Inquiry) -> SearchResult | ZermeloError:
        limits, began = self._limits, time.monotonic()
        deadline, self._uncounted = began + (limits.seconds or math.inf), 0
        estimates = limits.depth is not None or self._rules.defines("evaluate")
        try:
            # Where there is an estimate to make, the proof has half of the time.
            found = self._proved(inquiry, (began + deadline) / 2 if estimates else deadline)
            inquiry.is_over = True
            if not found and not inquiry.error and (limits.seconds or limits.depth) and estimates:
                self._estimators.add([guess := Inquiry(inquiry.position, inquiry.side < 0)])
                self._run(self._estimators, guess, deadline, lambda: guess.estimate is not None)
                guess.is_over = True
                inquiry.take_estimate(guess)
            return found or inquiry.error or self._unproved(inquiry)
        except (VerificationError, ResourceError):
            raise
        except ZermeloError as error:
            return error

    def _proved(self, inquiry: Inquiry, deadline: float) -> SearchResult | None:
        """Deepening never proves a draw by repetition. So it takes turns with the solver."""
        may_solve = self._limits.depth is None

        def should_solve() -> bool:
            due = inquiry.seconds >= self._next_try.get(inquiry, _FIRST_TRY_SECONDS)
            due |= inquiry not in self._next_try and inquiry.horizon >= _FIRST_TRY_HORIZON
            return may_solve and inquiry.repeats and due and not inquiry.is_settled

        while True:
            self._run(self._provers, inquiry, deadline, lambda: inquiry.horizon > 0, should_solve)
            if (
                inquiry.winner_only
                and inquiry.is_settled
                and not self._provers.commons.scale.is_rough
            ):
                return self._unproved(inquiry)._replace(proved=True, depth=None)
            if found := inquiry.proof and self._from_proof(inquiry, inquiry.proof):
                return found
            if inquiry.error or not may_solve or self._is_stopped(deadline):
                return None
            is_last = inquiry.is_over or self._shortage is not None
            least = _LEAST_TRY_SECONDS + 2 * self._provers.scanners.compile_seconds
            seconds = math.inf if is_last else max(least, inquiry.seconds)
            self._next_try[inquiry] = inquiry.seconds + 3 * seconds
            found = self._reachable.solve(
                inquiry.position, min(deadline + self._uncounted, time.monotonic() + seconds)
            )
            if found:
                return found._replace(nodes=inquiry.nodes, leaves=inquiry.leaves)
            if is_last:
                return None

    def _run(
        self,
        team: Team,
        inquiry: Inquiry,
        deadline: float,
        has_begun: Callable[[], bool],
        should_pause: Callable[[], bool] = lambda: False,
    ) -> None:
        """However short the time, it searches one ply."""
        try:
            while not (inquiry.is_over or should_pause()):
                if self._is_stopped(deadline) and has_begun():
                    return
                if self._checkpoints and team is self._provers:
                    self._checkpoints.fill(team, inquiry.position)
                before = team.scanners.compile_seconds
                team.round(deadline + self._uncounted, should_pause)
                self._uncounted += team.scanners.compile_seconds - before
                if team is self._provers:
                    self._tend(inquiry)
        except ResourceError as error:
            if team is self._provers and not has_begun():
                raise
            self._shortage = str(error)

    def _is_stopped(self, deadline: float) -> bool:
        return self._limits.stop.is_set() or time.monotonic() >= deadline + self._uncounted

    def _from_proof(self, inquiry: Inquiry, proof: Line) -> SearchResult | None:
        if (value := self._provers.commons.scale.payoff(proof.score[0])) is None or not proof.moves:
            return None
        paid = self._rules.expand(proof.last).payoff  # in the rules' own class of number
        value = paid if paid is not None and paid == value else value
        distance = distance_of(proof.score)
        if value and distance > len(proof.moves) + MAX_PLY:  # only the hooks say that it will come
            return None
        counts, plies = (inquiry.nodes, inquiry.leaves), None if self._has_rewards else distance
        found = proved_result(inquiry.position, value, plies, proof.moves, *counts)
        return found._replace(note=self._provers.scanners.note)

    def _unproved(self, inquiry: Inquiry) -> SearchResult:
        low, high = self._bounds(inquiry)
        value: Payoff = 0
        line: tuple[Move, ...] = ()
        if guess := inquiry.estimate:
            value, line = self._estimators.commons.scale.nearest(guess.score[0]), guess.moves
        own_bound = low if inquiry.side > 0 else high
        if not line or (inquiry.safest >= 0 and inquiry.side * value < inquiry.side * own_bound):
            line = (self._rules.scan(inquiry.position).moves[inquiry.likeliest()][0],)
        note = self._shortage or self._reachable.shortage or self._provers.scanners.note
        return SearchResult(
            inquiry.position, min(max(value, low), high), None, line[0], False, (low, high),
            inquiry.nodes, inquiry.leaves, line, guess.depth if guess else inquiry.horizon, "table",
            note,
        )  # fmt: skip
