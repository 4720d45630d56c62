"""The forward pass over dense tables: a bit for each position that is to be solved."""

import threading

import numpy as np

from zermelo.keys.arrays import signed
from zermelo.keys.boxing import distinct_boxes
from zermelo.model.errors import VerificationError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.sorting import Reached
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.store.bitmap import Bitmap
from zermelo.store.found import groups
from zermelo.store.table import Tier

_NUMBERS_AT_A_TIME = 1 << 16


def list_positions(stepper: DenseStepper, work: Work) -> Reached:
    work.begin("finding positions")
    listing = Listing(stepper, work)
    listing.mark_start()
    tiers = [tier for tier in map(listing.close, stepper.codec.sizes) if len(tier.index)]
    return Reached.of(tiers, listing.boxes)


class Listing:
    def __init__(self, stepper: DenseStepper, work: Work) -> None:
        self._stepper, self._codec, self._work = stepper, stepper.codec, work
        self.marks: dict[int, Array] = {}  # by tier, the positions that are known to be wanted
        self.boxes: set[int] = set()
        self._lock, rules = threading.Lock(), stepper.codec.rules
        # Whole tables need no stepping, unless their arcs or payoffs must be known first.
        is_simple = rules.has_roots and stepper.has_unmoves
        self._payoffs = possible_payoffs(rules.game) if is_simple else None
        for payoff in self._payoffs or ():
            twins = [payoff, *([int(payoff), float(payoff)] if payoff % 1 == 0 else []), -0.0]
            self.boxes.update(map(stepper.boxes.box, twins))

    def mark_start(self) -> None:
        codec = self._codec
        start = codec.rules.arc_to(codec.rules.start)
        if fault := codec.fault_at(start.representative):
            raise VerificationError(fault)
        self._mark(start.tier, np.array([codec.key(start.representative)], np.int64))

    def close(self, low: int) -> Tier:
        """A tier, once all before it are closed. Its `leads_to` has the game's own numbers."""
        if self._codec.rules.has_roots:
            self._mark_all(low)
        leads_to = {low} if self._payoffs else self._spread(low) if low in self.marks else set()
        bits = self.marks.pop(low, np.zeros(0, np.uint32))
        return Tier(low, Bitmap.of(self._codec.first_key(low), bits), leads_to)

    def bits(self, tier: int) -> Array:
        if tier not in self.marks:
            self._work.require(self._codec.sizes[tier] // 2)
            self.marks[tier] = np.zeros(-(-self._codec.sizes[tier] // 32), np.uint32)
        return self.marks[tier]

    def _mark(self, tier: int, keys: Array) -> None:
        with self._lock:
            _set_bits(self.bits(tier), keys, self._codec.first_key(tier))

    def _mark_all(self, tier: int) -> None:
        first, as_bytes = self._codec.first_key(tier), self.bits(tier).view(np.uint8)

        def mark(piece: slice) -> None:
            keys = np.arange(first + piece.start, first + piece.stop, dtype=np.uint64)
            found = self._stepper.are_positions(keys.reshape(-1, 1))
            packed = np.packbits(found, bitorder="little")
            as_bytes[piece.start // 8 :][: len(packed)] = packed
            self._work.advance(int(np.count_nonzero(found)))

        self._work.map(mark, pieces(self._codec.sizes[tier], _NUMBERS_AT_A_TIME))

    def _spread(self, tier: int) -> set[int]:
        """Step the tier's marked positions and mark where they lead, until none is new."""
        marks, first, leads_to = self.marks[tier], self._codec.first_key(tier), set[int]()
        stepped = np.zeros_like(marks)
        while len(frontier := Bitmap.of(first, marks & ~stepped)):
            stepped[:] = marks
            batches = pieces(len(frontier), self._stepper.batch_size)
            leads_to.update(
                *self._work.map(lambda at: self._step(tier, frontier.read(at)), batches)
            )
        return leads_to

    def _step(self, tier: int, keys: Array) -> set[int]:
        batch, codec, leads_to = self._stepper.step(keys), self._codec, set()
        self.boxes.update(distinct_boxes(batch.payoff).tolist())
        for reached, places in groups(batch.tier) if len(batch.tier) else ():
            targets = signed(batch.keys).take(places)
            end = codec.first_key(reached) + codec.sizes.get(reached, 0)
            if reached < tier or targets.max() >= end:
                raise self._stepper.fault(keys, batch, int(places[targets.argmax()]))
            self._mark(reached, targets)
            leads_to.add(reached)
        self._work.advance(len(keys) * (not codec.rules.has_roots))
        return leads_to


@kernel
def _set_bits(bits: Array, keys: Array, first_key: int) -> None:
    for key in keys:
        bits[key - first_key >> 5] |= 1 << (key - first_key & 31)
