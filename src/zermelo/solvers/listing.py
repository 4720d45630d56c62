"""The forward pass over dense tables: a bit for each position that is to be solved."""

import threading
from collections import defaultdict

import numpy as np

from zermelo.keys.tickets import distinct_tickets
from zermelo.model.errors import VerificationError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.reach import Reached
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.store.bitmap import Bitmap
from zermelo.store.lookup import groups
from zermelo.store.table import Tier

_NUMBERS_AT_A_TIME = 1 << 16


def list_positions(stepper: DenseStepper, has_unmoves: bool, work: Work) -> Reached:
    work.begin("finding positions")
    return _Listing(stepper, work).run(has_unmoves)


class _Listing:
    def __init__(self, stepper: DenseStepper, work: Work) -> None:
        self._stepper, self._codec, self._work = stepper, stepper.codec, work
        self._marks: dict[int, Array] = {}
        self._leads_to: defaultdict[int, set[int]] = defaultdict(set)
        self._tickets: set[int] = set()
        self._lock = threading.Lock()

    def run(self, has_unmoves: bool) -> Reached:
        """Whole tables need no stepping, unless their arcs or payoffs must be known first."""
        codec, rules, is_whole = self._codec, self._codec.rules, self._codec.rules.has_roots
        payoffs = possible_payoffs(rules.game) if is_whole and has_unmoves else None
        for payoff in payoffs or ():
            twins = [payoff, *([int(payoff), float(payoff)] if payoff % 1 == 0 else []), -0.0]
            self._tickets.update(map(self._stepper.tickets.ticket, twins))
        start = rules.arc_to(rules.start)
        if fault := codec.fault_at(start.representative):
            raise VerificationError(fault)
        self._mark(start.tier, np.array([codec.key(start.representative)], np.int64))
        tiers = []
        for low in codec.sizes:
            if is_whole:
                self._mark_all(low)
            if payoffs:
                self._leads_to[low].add(low)
            elif low in self._marks:
                self._spread(low)
            if len(index := Bitmap.of(codec.first_key(low), self._marks.pop(low, _NO_BITS))):
                tiers.append(Tier(low, index))
        numbers = {tier.low: number for number, tier in enumerate(tiers)}
        for tier in tiers:
            tier.leads_to = {numbers[low] for low in self._leads_to[tier.low]}
        return Reached(tiers, self._tickets)

    def _bits(self, tier: int) -> Array:
        if tier not in self._marks:
            self._work.require(self._codec.sizes[tier] // 2)
            self._marks[tier] = np.zeros(-(-self._codec.sizes[tier] // 32), np.uint32)
        return self._marks[tier]

    def _mark(self, tier: int, keys: Array) -> None:
        with self._lock:
            _set_bits(self._bits(tier), keys, self._codec.first_key(tier))

    def _mark_all(self, tier: int) -> None:
        first, as_bytes = self._codec.first_key(tier), self._bits(tier).view(np.uint8)

        def mark(piece: slice) -> None:
            keys = np.arange(first + piece.start, first + piece.stop, dtype=np.uint64)
            found = self._stepper.are_positions(keys.reshape(-1, 1))
            packed = np.packbits(found, bitorder="little")
            as_bytes[piece.start // 8 :][: len(packed)] = packed
            self._work.advance(int(np.count_nonzero(found)))

        self._work.map(mark, pieces(self._codec.sizes[tier], _NUMBERS_AT_A_TIME))

    def _spread(self, tier: int) -> None:
        """Step the tier's marked positions and mark where they lead, until none is new."""
        marks, first = self._marks[tier], self._codec.first_key(tier)
        stepped = np.zeros_like(marks)
        while len(frontier := Bitmap.of(first, marks & ~stepped)):
            stepped[:] = marks
            batches = pieces(len(frontier), self._stepper.batch_size)
            self._work.map(lambda slots: self._step(tier, frontier.read(slots)), batches)

    def _step(self, tier: int, keys: Array) -> None:
        batch, codec = self._stepper.step(keys), self._codec
        self._tickets.update(distinct_tickets(batch.payoff).tolist())
        for reached, places in groups(batch.tier) if len(batch.tier) else ():
            targets = batch.keys.reshape(-1).view(np.int64).take(places)
            end = codec.first_key(reached) + codec.sizes.get(reached, 0)
            if reached < tier or targets.max() >= end:
                raise self._stepper.fault(keys, batch, int(places[targets.argmax()]))
            self._mark(reached, targets)
            self._leads_to[tier].add(reached)
        self._work.advance(len(keys) * (not codec.rules.has_roots))


_NO_BITS = np.zeros(0, np.uint32)


@kernel
def _set_bits(bits: Array, keys: Array, first_key: int) -> None:
    for key in keys:
        bits[key - first_key >> 5] |= 1 << (key - first_key & 31)
