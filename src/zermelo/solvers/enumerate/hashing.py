"""Finding the positions of a game that is one tier: number them as they come, and keep the arcs.

So the rules are run just once at each position. That takes much memory, so a game that proves to be
large is handed over to `sorting`. So is one with rewards, for which these arcs have no room.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, SCORES, distinct_boxes
from zermelo.keys.widening import Rekey, with_room
from zermelo.model.types import FIRST, Payoff
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate.adjacency import AdjacencyBlock
from zermelo.solvers.enumerate.enumerator import Enumerator
from zermelo.solvers.enumerate.hash_index import FullError, HashIndex
from zermelo.solvers.enumerate.lookahead import Lookahead
from zermelo.solvers.enumerate.sorting import Sorting
from zermelo.solvers.enumerate.tier_group import NARROW, TierGroup
from zermelo.steppers.batch import boxes_met
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.index import Finder
from zermelo.store.runs import Run, batches, stretches, union
from zermelo.store.tier import Tier
from zermelo.store.values.base import Values
from zermelo.store.workspace import Workspace

_RECENT = 1 << 13  # so many of the latest positions are shown to the lookahead
_WORTH_PACKING = 1 << 16  # positions
_MANY_ENDS = 0.1  # of the positions; with fewer, arcs to them are not looked for
_LEAST_BYTES = 16  # that a position takes, so no more than that many will fit
_AHEAD = 32
# With slow rules, with quick ones, and with quick ones that have many moves.
_MOST_BYTES = 1 << 31, 1 << 28, 1 << 25
_MISS_SECONDS = 3e-8  # what an arc will cost besides, once the index outgrows the cache
_WIDE_GAME = 12  # moves
_WIDE_LAYER = 1 << 12  # positions; sorting is slow on narrow ones


@dataclass
class StateGraph:
    """An index in the order that the positions were met. It is sorted once they are solved."""

    keys: Keys  # by number
    notes: Array  # by number: 2 * (the place of its payoff) + turn
    payoffs: list[Payoff]  # place 0 is for the positions that are not ends
    layers: list[list[AdjacencyBlock]]  # an arc leads at most one layer on

    @property
    def words(self) -> int:
        return int(self.keys.shape[1])

    def __len__(self) -> int:
        return len(self.keys)

    def read(self, rows: slice) -> Keys:
        return self.keys[rows]

    def row(self, key: int) -> int:
        raise NotImplementedError

    def open(self, work: Work) -> Finder:
        raise NotImplementedError


class _Loose(NamedTuple):
    """An AdjacencyBlock that is not yet packed."""

    numbers: slice
    states: Array
    arcs: Array


def exit_codes(payoffs: list[Payoff], values: Values) -> Array:
    """The code of the value for each exit that an AdjacencyBlock may have."""
    codes = np.array([values.code(payoff) for payoff in payoffs], np.int64)
    return np.column_stack([codes, -codes]).reshape(-1)


class Hashing(Enumerator):
    stepper: CompiledStepper

    def __init__(self, space: Workspace, bytes_to_solve: Callable[[int, int], int]) -> None:
        super().__init__(space, bytes_to_solve)
        self._lock, self._sorting = threading.Lock(), Sorting(space, bytes_to_solve)
        self._layers: list[list[AdjacencyBlock]] = []
        self._loose: list[list[_Loose]] = []  # the layers after those
        self._places = {GOES_ON: 0}  # of each payoff, by its box
        self._notes = np.zeros(0, np.uint8)
        self._stepped = self._arcs = self._ends = 0
        self._sizes: list[int] = []  # of the layers
        self._in_rules = self._in_index = 0.0  # seconds
        self._forecast = 0  # of the positions in the game

    @staticmethod
    def bytes_needed(positions: int, arcs: int, largest_tier: int) -> int:
        sorting = Sorting.bytes_needed(positions, arcs, largest_tier)
        return min(_hashed_bytes(positions, arcs), max(2 * _MOST_BYTES[1], sorting))

    def add_roots(self) -> set[int]:
        return self._sorting.add_roots()

    def find(self, low: int, high: int) -> Tier | None:
        index, lookahead = self._roots(), Lookahead(self.stepper)
        while self._stepped < len(index) or SCORES in self.boxes:
            if SCORES in self.boxes or self._is_too_large(len(index)):
                keys, stepped = index.keys, self._stepped
                del index
                group = self._as_group(keys[:stepped], keys[stepped:])
                del keys
                tier, self.boxes = self._sorting.finish(group), self._sorting.boxes
                return tier
            if lookahead.is_due(len(index) - self._stepped):
                keys = index.keys
                recent = [arrays.sorted_distinct(keys[-_RECENT:].copy())]
                self._enter(index, lookahead.ahead(keys[self._stepped :], recent, 0))
                del keys
            self._step_layer(index)
            size = self._loose[-1][0].numbers.start - self._loose[0][0].numbers.start
            if size >= _WORTH_PACKING + 100 * len(self._places):
                self._pack(len(self._loose) - 1)  # all that these lead to has been stepped
        self._pack(len(self._loose))
        self.boxes = self._places.keys() - {GOES_ON}
        graph = StateGraph(index.keys, self._notes[: len(index)], self._payoffs(), self._layers)
        self._notes = self._notes[:0].copy()  # so that they are freed with the graph
        return Tier(low, graph, leads_to={low})

    def _roots(self) -> HashIndex:
        index, runs = HashIndex(self.stepper.codec.words, self.work), self._sorting.waiting[0].runs
        while runs:
            for keys in batches(stretches(runs.pop()), 1 << 16):
                self._enter(index, keys)
        return index

    def _is_too_large(self, met: int) -> bool:
        """Sorting runs the rules twice, so it waits longer if they take most of the time."""
        degree = self._arcs / max(self._stepped, 1)
        is_wide, rules_are_slow = degree >= _WIDE_GAME, self._in_rules > 2 * self._in_index
        most = _MOST_BYTES[0 if rules_are_slow else 2 if is_wide else 1]
        needed = _hashed_bytes(met, int(met * degree))
        is_shallow = met - self._stepped >= max(_WIDE_LAYER, 4 * met // NARROW)
        return is_shallow and needed > min(most, self.work.limit // 4)

    def _as_group(self, stepped: Keys, frontier: Keys) -> TierGroup:
        def sort(keys: Keys) -> Run:
            parts = [keys[at] for at in self.work.shared_out(len(keys), 1 << 21)]
            return union(
                [keys[:0].copy(), *self.work.map(arrays.sorted_distinct, parts)], self.space
            )

        self._layers, self._loose, self._notes = [], [], self._notes[:0].copy()
        self.work.positions = 0
        group = TierGroup(self.space, 0, 0, sort(frontier))
        group.seen.add(sort(stepped), self.space)
        group.layers[:0] = self._sizes
        group.staying_arcs, group.boxes = self._arcs, self.boxes | self._places.keys() - {GOES_ON}
        return group

    def _enter(self, index: HashIndex, keys: Keys) -> None:
        try:
            index.numbers(keys)
        except FullError as error:
            self._grow(index, *error.args)
            index.numbers(keys)

    def _grow(self, index: HashIndex, least: int) -> None:
        needed = len(index) + least
        wanted = 4 * needed if needed < 1 << 18 else self._forecast
        affordable = len(index) + self.work.spare() // _LEAST_BYTES
        index.grow(max(min(wanted, affordable), needed * 17 // 16))

    def _step_layer(self, index: HashIndex) -> None:
        work, start, size = self.work, self._stepped, len(index) - self._stepped
        self._forecast = _forecast(
            len(index), size, size / (self._sizes[-1] if self._sizes else size)
        )
        if len(self._notes) < len(index):
            self._notes.resize(len(index) + len(index) // 16, refcheck=False)
        shares = work.shared_out(size, self.stepper.batch_size)
        parts = [slice(start + at.start, start + at.stop) for at in shares]
        done: dict[int, _Loose] = {}
        shortages: list[int] = []  # the index can grow only while no thread is stepping

        def step(numbers: slice) -> None:
            try:
                if not shortages and numbers.start not in done:
                    done[numbers.start] = self._step(index, numbers)
            except FullError as error:
                shortages.extend(error.args)

        def rekey(convert: Rekey) -> None:
            index.grow(len(index) * 3 // 2 + 1, convert)

        while len(done) < len(parts):
            with_room(self.stepper, lambda: work.map(step, parts), rekey)
            if shortages:
                self._grow(index, shortages[0])
                shortages.clear()
        self._loose.append([done[part.start] for part in parts])
        self._stepped = start + size
        self._sizes.append(size)
        work.between_waves(self._sizes)
        self._arcs += sum(len(loose.arcs) for loose in done.values())

    def _step(self, index: HashIndex, numbers: slice) -> _Loose:
        began, batch, stepped = (
            time.thread_time(),
            self.stepper.step(index.keys[numbers]),
            time.thread_time(),
        )
        arcs = index.numbers(batch.keys)
        self._in_rules += stepped - began
        self._in_index += time.thread_time() - stepped + _MISS_SECONDS * len(arcs)
        if len(batch.reward):
            self.boxes.update(boxes_met(batch))
        arcs += arcs
        arcs += batch.sign < 0
        goes_on = batch.payoff == GOES_ON
        states = (2 * np.diff(batch.first) + batch.turn).astype(np.uint32).compress(goes_on)
        self._note(numbers, batch.payoff, batch.turn, len(goes_on) - len(states))
        self.work.advance(len(goes_on))
        return _Loose(numbers, states, arcs)

    def _note(self, numbers: slice, payoff: Array, turn: Array, ends: int) -> None:
        boxes = np.sort([GOES_ON, *distinct_boxes(payoff).tolist()])
        which = boxes.searchsorted(payoff)
        with self._lock:
            places = [self._places.setdefault(t, len(self._places)) for t in boxes.tolist()]
            kind = np.min_scalar_type(2 * len(self._places))
            self._notes = self._notes.astype(kind, copy=False)
            self._notes[numbers] = 2 * np.array(places, kind).take(which) + turn
            self._ends += ends

    def _payoffs(self) -> list[Payoff]:
        self.work.require(400 * len(self._places))
        return [0, *map(self.stepper.boxes.payoff, list(self._places)[1:])]

    def _pack(self, count: int) -> None:
        """Pack the first loose layers. Of a position's arcs to ends only the best need be kept."""
        codes = exit_codes(payoffs := self._payoffs(), Values(payoffs))

        def pack(loose: _Loose) -> AdjacencyBlock:
            numbers, states, arcs = loose
            exits = np.zeros(len(states), np.int64)
            if self._ends >= _MANY_ENDS * self._stepped:
                arcs = arcs[: _fold_ends(states, arcs, self._notes, codes, exits)]
            self.work.advance()
            return AdjacencyBlock.of(numbers, states, exits, arcs)

        self._layers += [self.work.drain(pack, layer) for layer in self._loose[:count]]
        del self._loose[:count]


def _hashed_bytes(positions: int, arcs: int) -> int:
    return 14 * positions + 5 * arcs // 2


def _forecast(met: int, layer: int, growth: float) -> int:
    """How many positions a game may have, from those met so far and the last layer of them.

    About half of a game is met before its layers begin to shrink. After that, memory is near its
    peak, so the guess is modest.
    """
    if growth >= 1:
        return int(2 * (met + layer * min(growth, 3)))
    return int(met + min(layer / (1 - growth), 0.4 * met))


@kernel
def _fold_ends(states: Array, arcs: Array, notes: Array, codes: Array, exits: Array) -> int:
    """Move the arcs that do not lead to ends to the front, and count them."""
    states, arcs, notes, codes, exits = unwrapped((states, arcs, notes, codes, exits))
    at = kept = 0
    for i in range(len(states)):
        side, best, before = 1 if states[i] & 1 == FIRST else -1, -(1 << 62), kept
        for _ in range(states[i] >> 1):
            prefetch(notes, arcs[min(at + _AHEAD, len(arcs) - 1)] >> 1)
            arcs[kept] = arc = int(np.int64(arcs[at]))
            way_out = int(np.int64(notes[arc >> 1])) & ~1 | arc & 1
            best = max(best, side * codes[way_out] << 32 | way_out if way_out > 1 else -(1 << 62))
            kept += way_out < 2
            at += 1
        states[i], exits[i] = 2 * (kept - before) + (states[i] & 1), best & 0xFFFFFFFF
    return kept
