"""Minimax and alpha-beta as a textbook has them: no table, no symmetry and no hooks.

A textbook finds only the value, and its pass is the one that is counted and traced. The distance
and the best line come from a second pass, which also prefers a quick win and a slow loss.
"""

import math
import time
from dataclasses import replace
from itertools import count

from zermelo.model.rewards import gives_rewards
from zermelo.model.rules import Rules
from zermelo.model.types import Payoff, Position
from zermelo.runtime.work import Work
from zermelo.searchers.result import Limits, SearchResult
from zermelo.searchers.trace import mark_bounds, unfold
from zermelo.searchers.walk import Found, Walk, moves_of
from zermelo.steppers.payoffs import possible_payoffs


class Textbook:
    def __init__(self, rules: Rules, algorithm: str, limits: Limits, work: Work) -> None:
        self._rules, self._algorithm, self._limits, self._work = rules, algorithm, limits, work
        payoffs = possible_payoffs(rules.given) or [-math.inf, math.inf]
        self._payoffs = payoffs[0], payoffs[-1]

    def search(self, position: Position) -> SearchResult:
        depth, seconds = self._limits.depth, self._limits.seconds
        if seconds is None:
            return self._pass(self._nothing_known(position), self._walk(depth))
        deadline, known = time.monotonic() + seconds, self._nothing_known(position)
        for plies in count(1) if depth is None else range(min(1, depth), depth + 1):
            known = self._pass(known, walk := self._walk(plies, deadline))
            if known.proved or walk.stopped:
                break
        return known

    def trace(self, position: Position) -> SearchResult:
        """The tree is small, so nothing stops this search."""
        tree = unfold(self._rules, position, self._limits.depth)
        walk = replace(self._walk(self._limits.depth), must_stop=lambda: False)
        result = self._pass(self._nothing_known(position)._replace(trace=tree), walk)
        mark_bounds(tree)
        return result

    def _nothing_known(self, position: Position) -> SearchResult:
        return SearchResult(position, 0, None, None, False, self._payoffs, 0, 0, (), 0,
                            self._algorithm)  # fmt: skip

    def _walk(self, depth: int | None, deadline: float = math.inf) -> Walk:
        def must_stop() -> bool:
            self._work.advance(1)
            return self._limits.stop.is_set() or time.monotonic() >= deadline

        cuts = self._algorithm == "alphabeta"
        return Walk(self._rules, depth, cuts, self._rules.evaluate, self._payoffs, must_stop)

    def _pass(self, known: SearchResult, walk: Walk) -> SearchResult:
        """What is known after one more walk."""
        found = walk.run(known.position, trace=known.trace)
        lower, upper = max(known.bounds[0], found.lower[0]), min(known.bounds[1], found.upper[0])
        known = known._replace(
            nodes=known.nodes + walk.nodes, leaves=known.leaves + walk.leaves, bounds=(lower, upper)
        )
        if found.lower == found.upper:
            return self._with_distance(known, walk, found)
        if walk.stopped:
            if not known.depth:
                guess = self._rules.evaluate(known.position)
                known = _with_line(known._replace(value=guess), found, sure=True)
            return known._replace(value=min(max(known.value, lower), upper))
        if lower == upper:  # an earlier pass proved it
            return known
        # An evaluate() that strays beyond the payoffs still gets the textbook's value.
        value = found.score[0]
        bounds = min(lower, value), max(upper, value)
        return _with_line(known._replace(value=value, bounds=bounds, depth=walk.depth), found)

    def _with_distance(self, known: SearchResult, walk: Walk, found: Found) -> SearchResult:
        """Go on from a value that is proved."""
        value, distance = found.lower[0], None
        known = known._replace(value=value, bounds=(value, value), depth=walk.depth)
        if value and not self._rules.has_chance:
            worst: Payoff = self._payoffs[value < 0]  # for the winner
            second = replace(walk, cuts=True, estimate=lambda _: worst, with_distances=True)
            timed = second.run(known.position, ((value, -math.inf), (value, math.inf)))
            walk.stopped = second.stopped
            if timed.lower != timed.upper:
                return _with_line(known, found, sure=True)
            has_rewards = walk.met_rewards or gives_rewards(self._rules.given)
            found, distance = timed, None if has_rewards else int(abs(timed.lower[1]))
        proved = known._replace(proved=True, distance=distance, depth=None)
        return _with_line(proved, found, sure=True)


def _with_line(result: SearchResult, found: Found, sure: bool = False) -> SearchResult:
    line = tuple(moves_of(found.sure_line if sure else found.line))
    return result._replace(line=line, best_move=line[0] if line else None)
