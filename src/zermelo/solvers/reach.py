"""The forward pass: find every position that can be reached, one tier at a time."""

import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.keys.tickets import distinct_tickets
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.solvers import retrograde
from zermelo.solvers.runs import Pile, Rekey, Seen, union
from zermelo.solvers.scout import scout
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import keys_of
from zermelo.store.index import SortedKeys
from zermelo.store.lookup import groups
from zermelo.store.table import Tier

_SMALL_TIER = 1 << 15  # after a tier smaller than this, take more tiers at once
_LARGEST_BAND = 1 << 18  # but never so many that they hold more positions than this
_NARROW, _DEEP = 128, 64  # after _DEEP frontiers narrower than _NARROW, send the scout ahead


class Reached(NamedTuple):
    tiers: list[Tier]
    tickets: set[int]  # of every payoff met


@dataclass
class _Band:
    """The tiers from `low` to `high`, while their positions are being found."""

    low: int
    high: int
    frontier: Keys
    seen: Seen = field(default_factory=Seen)
    leaving: defaultdict[int, Pile] = field(default_factory=lambda: defaultdict(Pile))
    staying_arcs: int = 0


class _Expanded(NamedTuple):
    """What one batch leads to."""

    runs: dict[int, Keys]  # by tier; the band's own tiers count as its lowest
    staying_arcs: int
    tickets: list[int]


def reach(stepper: CompiledStepper, work: Work) -> Reached:
    work.begin("finding positions")
    return _Search(stepper, work).run()


class _Search:
    def __init__(self, stepper: CompiledStepper, work: Work) -> None:
        self._stepper, self._work = stepper, work
        self._waiting: defaultdict[int, Pile] = defaultdict(Pile)
        self._tiers: list[Tier] = []
        self._tickets: set[int] = set()
        self._found = self._narrow_frontiers = 0

    def run(self) -> Reached:
        self._add_roots()
        span = 1
        while self._waiting:
            size = self._close_band(span)
            span = 2 * span if size is not None and size < _SMALL_TIER else max(span // 4, 1)
        lows = [tier.low for tier in self._tiers]
        for tier in self._tiers:
            tier.leads_to = {bisect.bisect_right(lows, reached) - 1 for reached in tier.leads_to}
        return Reached(self._tiers, self._tickets)

    def _add_roots(self) -> None:
        rules = self._stepper.rules
        roots = iter([rules.start]) if self._stepper.stream_roots(self._wait) else rules.roots()
        while arcs := [rules.arc_to(root) for root in islice(roots, 1 << 12)]:
            try:
                keys = keys_of(self._stepper.codec, arcs)
            except NoKeyError as error:
                self._widen(error)
                keys = keys_of(self._stepper.codec, arcs)
            self._wait(keys, np.array([arc.tier for arc in arcs], np.int64))

    def _wait(self, keys: Keys, tiers: Array) -> None:
        for tier, places in groups(tiers):
            self._waiting[tier].add(arrays.sorted_distinct(keys[places]), self._work)
        self._work.advance()

    def _close_band(self, span: int) -> int | None:
        """Store the next `span` tiers as one, and return its size; or None if it is too large."""
        work, low = self._work, min(self._waiting)
        members = [low] if span == 1 else [t for t in self._waiting if t < low + span]
        frontier = union([run for tier in members for run in self._waiting[tier].runs], work)
        band = _Band(low, min(low + span, 2**63) - 1, frontier)
        if span == 1:
            self._waiting[low] = Pile()  # there is no going back, so free its runs now
        band.seen.add(frontier, work)
        del frontier
        while len(band.frontier):
            if span > 1 and len(band.seen) > _LARGEST_BAND:
                return None
            try:
                self._advance(band)
            except NoKeyError as error:
                translate = self._widen(error)
                band.frontier = translate(band.frontier)
                band.seen.rekey(translate)
                for pile in band.leaving.values():
                    pile.rekey(translate)
        for tier in members:
            del self._waiting[tier]
        for tier, pile in band.leaving.items():
            for run in pile.runs:
                self._waiting[tier].runs.append(run)
        leads_to = {*band.leaving, *([low] if band.staying_arcs else [])}
        self._tiers.append(Tier(low, SortedKeys.of(union(band.seen.runs, work), work), leads_to))
        self._found += len(band.seen)
        return len(band.seen)

    def _advance(self, band: _Band) -> None:
        """Step the frontier, and make the new positions that stay in the band the next one."""
        work = self._work
        self._narrow_frontiers += len(band.frontier) < _NARROW
        if len(band.frontier) < _NARROW and self._narrow_frontiers > _DEEP:
            ahead = scout(self._stepper, band.frontier, band.seen, band.high)
            band.seen.add(ahead, work)
            band.frontier = np.concatenate([band.frontier, ahead])
        staying, staying_arcs = Pile(), 0
        batches = pieces(len(band.frontier), self._stepper.batch_size)
        work.positions = self._found + len(band.seen) - len(band.frontier)
        for wave in pieces(len(batches), 32 * work.threads):
            for result in work.map(lambda piece: self._expand(band, piece), batches[wave]):
                self._tickets.update(result.tickets)
                staying_arcs += result.staying_arcs
                for tier, run in result.runs.items():
                    (staying if tier == band.low else band.leaving[tier]).add(run, work)
        band.staying_arcs += staying_arcs
        band.frontier = band.frontier[:0]
        if staying.runs:
            band.frontier = union(staying.runs, work, without=band.seen.runs)
            del staying
            band.seen.add(band.frontier, work)
        # Stop as soon as it is plain that the backward pass will not fit.
        cyclic = retrograde.bytes_needed(len(band.seen), band.staying_arcs)
        work.require(2 * self._found + (cyclic if band.staying_arcs else 0))

    def _expand(self, band: _Band, piece: slice) -> _Expanded:
        batch = self._stepper.step(band.frontier[piece])
        self._work.advance(piece.stop - piece.start)
        tickets = distinct_tickets(batch.payoff).tolist()
        if not len(batch.keys):
            return _Expanded({}, 0, tickets)
        least, greatest = int(batch.tier.min()), int(batch.tier.max())
        if greatest <= band.high:
            by_tier = {band.low: batch.keys}
        elif least == greatest:
            by_tier = {least: batch.keys}
        else:
            tiers = np.where(batch.tier <= band.high, band.low, batch.tier)
            by_tier = {tier: batch.keys.take(places, axis=0) for tier, places in groups(tiers)}
        runs = {tier: arrays.sorted_distinct(keys) for tier, keys in by_tier.items()}
        return _Expanded(runs, len(by_tier.get(band.low, ())), tickets)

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
