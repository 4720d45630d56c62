"""Finding the positions of one tier, or of a few small ones at once, from those that lead in."""

from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import distinct_boxes
from zermelo.keys.widening import Rekey
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.bitset import Bitset
from zermelo.solvers.enumerate.lookahead import Lookahead
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.found import groups
from zermelo.store.runs import Pile, Piles, Seen, pile_by_tier, union

LARGEST_GROUP = 1 << 18  # several tiers are one group only if they hold no more positions than this
_FEW_ARCS, _MOST_STRAYS = 1 << 13, 64  # in a batch; and how many such batches may wait


class _Expanded(NamedTuple):
    """What one batch leads to."""

    runs: dict[int, Keys]  # by tier; the group's own tiers count as its lowest
    staying_arcs: int
    boxes: list[int]
    strays: tuple[Keys, Array] | None = None  # a few arcs that leave, and their tiers, unsorted


class TierGroup:
    """The tiers from `low` to `high`. Call `advance` until the frontier is empty."""

    def __init__(
        self, stepper: CompiledStepper, low: int, high: int, frontier: Keys, work: Work
    ) -> None:
        self.low, self.high, self.frontier = low, high, frontier
        self.seen, self.leaving, self.staying_arcs = Seen(), Piles(Pile), 0
        self.boxes: set[int] = set()  # of every payoff met
        self._stepper, self._work, self._lookahead = stepper, work, Lookahead(stepper)
        self._strays: list[tuple[Keys, Array]] = []
        self._found_before = work.positions
        self.seen.add(frontier, work)

    @property
    def is_too_large(self) -> bool:
        return self.high > self.low and len(self.seen) > LARGEST_GROUP

    @property
    def leads_to(self) -> set[int]:
        return {*self.leaving, *([self.low] if self.staying_arcs else [])}

    def advance(self) -> None:
        """Step the frontier. The new positions that stay are the next one. Raises NoKeyError."""
        work = self._work
        if self._lookahead.is_due(len(self.frontier)):
            ahead = arrays.sorted_distinct(
                self._lookahead.ahead(self.frontier, self.seen, self.high)
            )
            self.seen.add(ahead, work)
            self.frontier = np.concatenate([self.frontier, ahead])
        staying, staying_arcs = Pile(), 0
        batches = pieces(len(self.frontier), self._stepper.batch_size)
        work.positions = self._found_before + len(self.seen) - len(self.frontier)
        bitset = Bitset.for_successors(len(self.frontier), self._stepper.codec.shape.bits, work)

        def pile(tier: int) -> Pile:
            return staying if tier == self.low else self.leaving[tier]

        for wave in pieces(len(batches), 32 * work.threads):
            for result in work.map(partial(self._expand, bitset), batches[wave]):
                self.boxes.update(result.boxes)
                staying_arcs += result.staying_arcs
                for tier, run in result.runs.items():
                    pile(tier).add(run, work)
                self._strays += [result.strays] if result.strays else []
        if bitset and bitset.tier is not None:
            pile(bitset.tier).runs.append(bitset.run(work))
        del bitset
        self.staying_arcs += staying_arcs
        self.frontier = self.frontier[:0]
        if staying.runs:
            self.frontier = union(staying.runs, work, without=self.seen.runs)
            staying.runs.clear()
            self.seen.add(self.frontier, work)
        if not len(self.frontier) or len(self._strays) >= _MOST_STRAYS:
            self._sort_strays()

    def rekey(self, translate: Rekey) -> None:
        self._sort_strays()
        self.frontier = translate(self.frontier)
        self.seen.rekey(translate)
        for pile in self.leaving.values():
            pile.rekey(translate)

    def _sort_strays(self) -> None:
        if self._strays:
            keys, tiers = map(np.concatenate, zip(*self._strays))
            pile_by_tier(self.leaving, keys, tiers, self._work)
            self._strays.clear()

    def _expand(self, bitset: Bitset | None, piece: slice) -> _Expanded:
        batch = self._stepper.step(self.frontier[piece])
        self._work.advance(piece.stop - piece.start)
        boxes = distinct_boxes(batch.payoff).tolist()
        if not len(batch.keys):
            return _Expanded({}, 0, boxes)
        least, greatest = int(batch.tier.min()), int(batch.tier.max())
        if greatest <= self.high:
            by_tier = {self.low: batch.keys}
        elif least == greatest:
            by_tier = {least: batch.keys}
        elif len(batch.keys) < _FEW_ARCS:  # sorting these by tier can wait until there are more
            is_leaving = batch.tier > self.high
            stays, leaves = np.flatnonzero(~is_leaving), np.flatnonzero(is_leaving)
            runs = {self.low: arrays.sorted_distinct(batch.keys[stays])} if len(stays) else {}
            return _Expanded(runs, len(stays), boxes, (batch.keys[leaves], batch.tier[leaves]))
        else:
            tiers = np.where(batch.tier <= self.high, self.low, batch.tier)
            by_tier = {tier: batch.keys.take(places, axis=0) for tier, places in groups(tiers)}
        staying_arcs = len(by_tier.get(self.low, ()))
        main = max(by_tier, key=lambda tier: len(by_tier[tier]))
        if bitset and bitset.add(main, by_tier[main]):
            del by_tier[main]
        runs = {tier: arrays.sorted_distinct(keys) for tier, keys in by_tier.items()}
        return _Expanded(runs, staying_arcs, boxes)
