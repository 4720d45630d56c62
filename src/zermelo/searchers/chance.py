"""The default search of a game with chance: expectiminimax to a depth, or else the solver."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from zermelo.keys.codec import keys_of
from zermelo.model.errors import ResourceError, VerificationError, ZermeloError
from zermelo.model.guided import GuidedRules
from zermelo.model.types import CHANCE, Expansion, Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.searchers.expectiminimax import Plies, as_float, backed_up, paying, signed
from zermelo.searchers.reachable import OutOfTime, Reachable
from zermelo.searchers.result import Limits, SearchResult, proved_result
from zermelo.searchers.scanners import Scanners
from zermelo.steppers.payoffs import possible_payoffs


class ChanceSearch:
    def __init__(
        self, rules: GuidedRules, limits: Limits, seconds: float, reachable: Reachable, work: Work
    ) -> None:
        self._rules = GuidedRules(rules, hooks=False, estimates=True)
        self._limits, self._reachable, self._work = limits, reachable, work
        self._scanners = Scanners(self._rules, seconds, limits.stepper, work)
        self._range = -math.inf, math.inf
        if known := possible_payoffs(rules.given):
            ends = np.array([as_float(known[0]), as_float(known[-1])])
            is_exact = ends.tolist() == [known[0], known[-1]]
            self._range = tuple((ends if is_exact else np.nextafter(ends, self._range)).tolist())

    def answers(self, positions: list[Position]) -> Iterator[SearchResult | ZermeloError]:
        for position in positions:
            try:
                yield self._answer(position)
            except (VerificationError, ResourceError):
                raise
            except ZermeloError as error:
                yield error
            if self._limits.stop.is_set():
                return

    def _answer(self, position: Position) -> SearchResult:
        root, depth, seconds = (
            self._rules.expand(position),
            self._limits.depth,
            self._limits.seconds,
        )
        if root.payoff is not None:
            return proved_result(position, root.payoff, None, (), 1, 1)
        began = time.monotonic()
        deadline = began + (seconds or math.inf)
        if depth is None and (found := self._reachable.solve(position, (began + deadline) / 2)):
            return found
        plies, signs = self._deepened(
            position, root, deadline, depth or (math.inf if seconds else 1)
        )
        rows = paying(
            signed(plies.values(*self._range), signs), np.array([*map(as_float, root.paid)])
        )
        weights = np.array([as_float(weight) for weight in root.weights] or [0.0] * len(rows))
        (row,) = backed_up(np.array([root.turn]), np.array([0]), rows, weights)
        value, low, high = row.tolist()
        low, high = max(low, self._range[0]), min(high, self._range[1])
        line = () if root.turn == CHANCE else (root.moves[rows[:, 0].tolist().index(value)][0],)
        proved, note = plies.is_complete, self._reachable.shortage or self._scanners.note
        return SearchResult(
            position, min(max(value, low), high), None, line[0] if line else None, proved,
            (low, high), plies.nodes + 1, plies.leaves, line, None if proved else len(plies),
            "table", note,
        )  # fmt: skip

    def _deepened(
        self, position: Position, root: Expansion, deadline: float, depth: float
    ) -> tuple[Plies, Array]:
        """The plies below the root, and the signs of its moves. It does one however late it is."""
        arcs, scanners = self._rules.arcs(position, root), self._scanners
        roots = [arc.representative for arc in arcs]
        plies: Plies | None = None
        deepest: Plies | None = None

        def check() -> None:
            if deepest and (self._limits.stop.is_set() or time.monotonic() > deadline):
                raise OutOfTime

        def deepen() -> None:
            nonlocal plies, deepest
            stepper = scanners.current
            plies = plies or Plies(stepper, keys_of(stepper.codec, roots), self._work)
            plies.deepen(check)
            deepest = max(plies, deepest or plies, key=len)

        def restart(_: object = None) -> None:
            nonlocal plies
            plies = None

        with suppress(OutOfTime):
            while not deepest or (len(deepest) < depth and not deepest.is_complete):
                if plies and scanners.should_compile(plies.arcs):
                    scanners.compile(roots)
                    restart()
                scanners.run(deepen, restart)
        assert deepest is not None
        return deepest, np.array([arc.sign for arc in arcs])
