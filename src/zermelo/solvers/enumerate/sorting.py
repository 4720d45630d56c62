"""Finding positions by sorting: what each tier leads to is piled up in runs, which are merged."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import keys_of
from zermelo.keys.widening import Rekey, with_room
from zermelo.runtime.jit import Array
from zermelo.solvers.enumerate.enumerator import Enumerator
from zermelo.solvers.enumerate.tier_group import TierGroup
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.index import Index, SortedKeys
from zermelo.store.runs import Packed, Pile, Piles, Run, Runs, index_of, pile_by_tier, union
from zermelo.store.tier import Tier
from zermelo.store.workspace import Workspace

R = TypeVar("R")

_ROOTS_AT_A_TIME = 1 << 12
_PROCESS_BYTES = 100 << 20


class Sorting(Enumerator):
    merges_tiers = True
    stepper: CompiledStepper

    def __init__(self, space: Workspace, bytes_to_solve: Callable[[int, int], int]) -> None:
        super().__init__(space, bytes_to_solve)
        self.waiting = Piles(Pile)  # the positions that the tiers so far lead to
        self._tiers: list[Tier] = []
        self._found = 0

    @staticmethod
    def bytes_needed(positions: int, arcs: int, largest_tier: int) -> int:
        return positions + 8 * largest_tier + min(16 * largest_tier, 1 << 28)

    def add(self, keys: Keys, tiers: Array) -> None:
        pile_by_tier(self.waiting, keys, tiers, self.space)
        self.work.advance()

    def add_roots(self) -> set[int]:
        stepper, rules = self.stepper, self.stepper.rules
        roots = iter([rules.start]) if stepper.stream_roots(self.add) else rules.roots()
        while arcs := [rules.arc_to(root) for root in islice(roots, _ROOTS_AT_A_TIME)]:
            keys = self._with_room(lambda: keys_of(stepper.codec, [a.representative for a in arcs]))
            self.add(keys, np.array([arc.tier for arc in arcs], np.int64))
        return set(self.waiting)

    def find(self, low: int, high: int) -> Tier | None:
        waiting = self.waiting
        members = [low] if low == high else [tier for tier in waiting if tier <= high]
        frontier = union([run for tier in members for run in waiting[tier].runs], self.space)
        if low == high:
            waiting[low] = Pile()  # there is no going back, so free its runs now
        group = TierGroup(self.space, low, high, frontier)
        del frontier
        return self.finish(group)

    def finish(self, group: TierGroup) -> Tier | None:
        work, waiting = self.work, self.waiting
        while len(group.frontier):
            if self._gives_up(group):
                return None
            self._with_room(group.advance, group)
            to_solve = self.bytes_to_solve(len(group.seen), group.staying_arcs)
            held = 0 if self.space.is_durable else 2 * (self._found + len(group.seen))
            work.require_in_all(_PROCESS_BYTES + max(held, to_solve * bool(group.staying_arcs)))
        for tier in [group.low] if group.low == group.high else list(waiting):
            if tier <= group.high:
                waiting.pop(tier, None)
        for tier, pile in group.leaving.items():
            waiting[tier].runs += pile.runs
        self._tiers.append(Tier(group.low, self._index(group.seen.runs), group.leads_to))
        self.boxes |= group.boxes
        self._found += len(group.seen)
        return self._tiers[-1]

    def _index(self, runs: list[Run]) -> Index:
        return index_of(runs, self.space)

    def _gives_up(self, group: TierGroup) -> bool:
        return group.is_too_large

    def _with_room(self, job: Callable[[], R], group: TierGroup | None = None) -> R:
        """Every key that is held here is translated to the wider layout."""
        work = self.work

        def rekey_all(convert: Rekey) -> None:
            def translate(keys: Keys) -> Keys:
                work.require(4 * len(keys) * 8 * self.stepper.codec.words)
                return arrays.sorted_distinct(convert(keys))

            for pile in self.waiting.values():
                pile.rekey(translate, self.space)
            for tier in self._tiers:
                assert isinstance(tier.index, SortedKeys)
                (held := Runs([Packed([tier.index])])).rekey(translate, self.space)
                tier.index = self._index(held.runs)
            if group:
                group.rekey(translate)

        return with_room(self.stepper, job, rekey_all)
