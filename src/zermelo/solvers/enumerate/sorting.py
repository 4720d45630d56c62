"""The forward pass in memory: find every position that can be reached, one tier at a time."""

import bisect
from collections.abc import Iterable
from typing import NamedTuple

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate.roots import add_roots
from zermelo.solvers.enumerate.tier_group import TierGroup, highest, next_span
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.index import SortedKeys
from zermelo.store.runs import Pile, Piles, Rekey, pile_by_tier, union
from zermelo.store.table import Tier


class Reached(NamedTuple):
    tiers: list[Tier]
    boxes: set[int]  # of every payoff met

    @classmethod
    def of(cls, tiers: list[Tier], boxes: set[int]) -> "Reached":
        """From tiers whose `leads_to` still has the game's own numbers."""
        lows = [tier.low for tier in tiers]
        for tier in tiers:
            tier.leads_to = {bisect.bisect_right(lows, reached) - 1 for reached in tier.leads_to}
        return cls(tiers, boxes)


def reach(stepper: CompiledStepper, work: Work, more: Iterable[tuple[Keys, Array]] = ()) -> Reached:
    """`more` has the keys and the tiers of positions to begin from, besides the rules' own."""
    work.begin("finding positions")
    return _Search(stepper, work).run(more)


class _Search:
    def __init__(self, stepper: CompiledStepper, work: Work) -> None:
        self._stepper, self._work, self._waiting = stepper, work, Piles(Pile)
        self._tiers: list[Tier] = []
        self._boxes: set[int] = set()
        self._found = 0

    def run(self, more: Iterable[tuple[Keys, Array]]) -> Reached:
        add_roots(self._stepper, self._waiting, self._widen, self._work)
        for keys, tiers in more:
            pile_by_tier(self._waiting, keys, tiers, self._work)
        span = 1
        while self._waiting:
            span = next_span(span, self._close_group(span))
        return Reached.of(self._tiers, self._boxes)

    def _close_group(self, span: int) -> int | None:
        """Store the next `span` tiers as one, and return its size; or None if it is too large."""
        work, low = self._work, min(self._waiting)
        members = [low] if span == 1 else [t for t in self._waiting if t < low + span]
        frontier = union([run for tier in members for run in self._waiting[tier].runs], work)
        if span == 1:
            self._waiting[low] = Pile()  # there is no going back, so free its runs now
        work.positions = self._found
        group = TierGroup(self._stepper, low, highest(low, span), frontier, work)
        del frontier
        while len(group.frontier):
            if group.is_too_large:
                return None
            try:
                group.advance()
            except NoKeyError as error:
                group.rekey(self._widen(error))
            work.require(2 * self._found + group.bytes_to_solve())
        for tier in members:
            del self._waiting[tier]
        for tier, pile in group.leaving.items():
            self._waiting[tier].runs += pile.runs
        index = SortedKeys.of(union(group.seen.runs, work), work)
        self._tiers.append(Tier(low, index, group.leads_to))
        self._boxes |= group.boxes
        self._found += len(index)
        return len(index)

    def _widen(self, error: NoKeyError) -> Rekey:
        """Make room in the key for new positions, and translate every key that is held here."""
        work, convert = self._work, self._stepper.widen(error.positions)

        def translate(keys: Keys) -> Keys:
            work.require(4 * len(keys) * 8 * self._stepper.codec.words)
            return arrays.sorted_distinct(convert(keys))

        for pile in self._waiting.values():
            pile.rekey(translate)
        for tier in self._tiers:
            tier.index = SortedKeys.of(translate(tier.index.read(slice(0, len(tier.index)))), work)
        return translate
