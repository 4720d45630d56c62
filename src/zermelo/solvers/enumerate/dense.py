"""Finding the positions of dense tables: a bit for each slot whose position is to be solved."""

import threading
from collections.abc import Callable

import numpy as np

from zermelo.keys.arrays import signed
from zermelo.keys.boxing import distinct_boxes
from zermelo.model.errors import VerificationError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.enumerator import Enumerator
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.store.bitmap import Bitmap
from zermelo.store.found import groups
from zermelo.store.tier import Tier

_NUMBERS_AT_A_TIME = 1 << 16


class Dense(Enumerator):
    stepper: DenseStepper

    def __init__(
        self, stepper: DenseStepper, work: Work, bytes_to_solve: Callable[[int, int], int]
    ) -> None:
        super().__init__(stepper, work, bytes_to_solve)
        self._codec = stepper.codec
        self.waiting: dict[int, Array] = {}  # by tier, the positions that are known to be wanted
        self._lock, rules = threading.Lock(), stepper.codec.rules
        # Whole tables need no stepping, unless their arcs or payoffs must be known first.
        is_simple = rules.has_roots and stepper.has_unmoves
        self._payoffs = possible_payoffs(rules.game) if is_simple else None
        for payoff in self._payoffs or ():
            forms = [payoff, *([int(payoff), float(payoff)] if payoff % 1 == 0 else []), -0.0]
            self.boxes.update(map(stepper.boxes.box, forms))

    @staticmethod
    def bytes_needed(positions: int, arcs: int, largest_tier: int) -> int:
        return positions // 2

    def add_roots(self) -> set[int]:
        codec = self._codec
        start = codec.rules.arc_to(codec.rules.start)
        if fault := codec.fault_at(start.representative):
            raise VerificationError(fault)
        self._mark(start.tier, np.array([codec.key(start.representative)], np.int64))
        return set(codec.sizes if codec.rules.has_roots else self.waiting)

    def find(self, low: int, high: int) -> Tier:
        if self._codec.rules.has_roots:
            self._mark_all(low)
        leads_to = {low} if self._payoffs else self._spread(low) if low in self.waiting else set()
        bits = self.waiting.pop(low, np.zeros(0, np.uint32))
        return Tier(low, Bitmap.of(self._codec.first_key(low), bits), leads_to)

    def bits(self, tier: int) -> Array:
        if tier not in self.waiting:
            self.work.require(self._codec.sizes[tier] // 2)
            self.waiting[tier] = np.zeros(-(-self._codec.sizes[tier] // 32), np.uint32)
        return self.waiting[tier]

    def _mark(self, tier: int, keys: Array) -> None:
        with self._lock:
            _set_bits(self.bits(tier), keys, self._codec.first_key(tier))

    def _mark_all(self, tier: int) -> None:
        first, as_bytes = self._codec.first_key(tier), self.bits(tier).view(np.uint8)

        def mark(piece: slice) -> None:
            keys = np.arange(first + piece.start, first + piece.stop, dtype=np.uint64)
            found = self.stepper.are_positions(keys.reshape(-1, 1))
            packed = np.packbits(found, bitorder="little")
            as_bytes[piece.start // 8 :][: len(packed)] = packed
            self.work.advance(int(np.count_nonzero(found)))

        self.work.map(mark, pieces(self._codec.sizes[tier], _NUMBERS_AT_A_TIME))

    def _spread(self, tier: int) -> set[int]:
        """Step the tier's marked positions and mark where they lead, until none is new."""
        marks, first, leads_to = self.waiting[tier], self._codec.first_key(tier), set[int]()
        stepped = np.zeros_like(marks)
        while len(frontier := Bitmap.of(first, marks & ~stepped)):
            stepped[:] = marks
            batches = pieces(len(frontier), self.stepper.batch_size)
            leads_to.update(*self.work.map(lambda at: self._step(tier, frontier.read(at)), batches))
        return leads_to

    def _step(self, tier: int, keys: Array) -> set[int]:
        batch, codec, leads_to = self.stepper.step(keys), self._codec, set()
        self.boxes.update(distinct_boxes(batch.payoff).tolist())
        for reached, places in groups(batch.tier) if len(batch.tier) else ():
            targets = signed(batch.keys).take(places)
            end = codec.first_key(reached) + codec.sizes.get(reached, 0)
            if reached < tier or targets.max() >= end:
                raise self.stepper.fault(keys, batch, int(places[targets.argmax()]))
            self._mark(reached, targets)
            leads_to.add(reached)
        self.work.advance(len(keys) * (not codec.rules.has_roots))
        return leads_to


@kernel
def _set_bits(bits: Array, keys: Array, first_key: int) -> None:
    for key in keys:
        bits[key - first_key >> 5] |= 1 << (key - first_key & 31)
