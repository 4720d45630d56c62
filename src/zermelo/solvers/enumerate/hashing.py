"""The forward pass: number the positions breadth first, and keep their arcs."""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, distinct_boxes
from zermelo.keys.codec import NoKeyError
from zermelo.model.types import FIRST, Payoff
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.adjacency import AdjacencyBlock
from zermelo.solvers.enumerate.hash_index import FullError, HashIndex
from zermelo.solvers.enumerate.lookahead import Lookahead
from zermelo.solvers.enumerate.roots import add_roots
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.runs import Pile, Piles, Seen
from zermelo.store.values import Values

_RECENT = 1 << 13  # so many of the latest positions are shown to the lookahead
_WORTH_PACKING = 1 << 16  # positions
_MANY_ENDS = 0.1  # of the positions; with fewer, arcs to them are not looked for
_LEAST_BYTES = 16  # that a position takes, so no more than that many will fit
_AHEAD = 32


class StateGraph(NamedTuple):
    keys: Keys  # by number
    notes: Array  # by number: 2 * (the place of its payoff) + turn
    payoffs: list[Payoff]  # place 0 is for the positions that are not ends
    layers: list[list[AdjacencyBlock]]  # an arc leads at most one layer on


class _Loose(NamedTuple):
    """An AdjacencyBlock that is not yet packed."""

    numbers: slice
    states: Array
    arcs: Array


def find_state_graph(stepper: CompiledStepper, work: Work) -> StateGraph:
    work.begin("finding positions")
    return _Search(stepper, work).run()


def exit_codes(payoffs: list[Payoff], values: Values) -> Array:
    """The code of the value for each exit that an AdjacencyBlock may have."""
    codes = np.array([values.code(payoff) for payoff in payoffs], np.int64)
    return np.column_stack([codes, -codes]).reshape(-1)


class _Search:
    def __init__(self, stepper: CompiledStepper, work: Work) -> None:
        self._stepper, self._work, self._lock = stepper, work, threading.Lock()
        self._layers: list[list[AdjacencyBlock]] = []
        self._loose: list[list[_Loose]] = []  # the layers after those
        self._places = {GOES_ON: 0}  # of each payoff, by its box
        self._notes = np.zeros(0, np.uint8)
        self._stepped = self._ends = self._last_size = 0
        self._forecast = 0  # of the positions in the game

    def run(self) -> StateGraph:
        index, lookahead = self._roots(), Lookahead(self._stepper)
        while self._stepped < len(index):
            if lookahead.is_due(len(index) - self._stepped):
                recent, keys = Seen(), index.keys
                recent.add(arrays.sorted_distinct(keys[-_RECENT:].copy()), self._work)
                self._enter(index, lookahead.ahead(keys[self._stepped :], recent, 0))
                del keys
            self._step_layer(index)
            size = self._loose[-1][0].numbers.start - self._loose[0][0].numbers.start
            if size >= _WORTH_PACKING + 100 * len(self._places):
                self._pack(len(self._loose) - 1)  # all that these lead to has been stepped
        self._pack(len(self._loose))
        return StateGraph(index.keys, self._notes[: len(index)], self._payoffs(), self._layers)

    def _roots(self) -> HashIndex:
        piles = Piles(Pile)

        def widen(error: NoKeyError) -> None:
            convert = self._stepper.widen(error.positions)
            piles[0].rekey(lambda keys: arrays.sorted_distinct(convert(keys)))

        add_roots(self._stepper, piles, widen, self._work)
        index = HashIndex(self._stepper.codec.words, self._work)
        while piles[0].runs:
            run = piles[0].runs.pop()
            for piece in pieces(len(run), 1 << 16):
                self._enter(index, run[piece])
        return index

    def _enter(self, index: HashIndex, keys: Keys) -> None:
        try:
            index.numbers(keys)
        except FullError as error:
            self._grow(index, *error.args)
            index.numbers(keys)

    def _grow(self, index: HashIndex, least: int) -> None:
        needed = len(index) + least
        wanted = 4 * needed if needed < 1 << 18 else self._forecast
        affordable = len(index) + self._work.spare() // _LEAST_BYTES
        index.grow(max(min(wanted, affordable), needed * 17 // 16))

    def _step_layer(self, index: HashIndex) -> None:
        work, start, size = self._work, self._stepped, len(index) - self._stepped
        self._forecast = _forecast(len(index), size, size / (self._last_size or size))
        if len(self._notes) < len(index):
            self._notes.resize(len(index) + len(index) // 16, refcheck=False)
        shares = work.shared_out(size, self._stepper.batch_size)
        batches = [slice(start + at.start, start + at.stop) for at in shares]
        done: dict[int, _Loose] = {}
        mends: list[Callable[[], None]] = []  # what must be done while no thread is stepping

        def step(numbers: slice) -> None:
            try:
                if not mends:
                    done[numbers.start] = self._step(index, numbers)
            except FullError as error:
                mends.append(partial(self._grow, index, *error.args))
            except NoKeyError as error:
                mends.append(partial(self._widen, index, error.positions))

        while left := [batch for batch in batches if batch.start not in done]:
            work.map(step, left)
            if mends:
                mends[0]()
                mends.clear()
        self._loose.append([done[batch.start] for batch in batches])
        self._stepped, self._last_size = start + size, size

    def _widen(self, index: HashIndex, positions: list[object]) -> None:
        index.grow(len(index) * 3 // 2 + 1, self._stepper.widen(positions))

    def _step(self, index: HashIndex, numbers: slice) -> _Loose:
        batch = self._stepper.step(index.keys[numbers])
        arcs = index.numbers(batch.keys)
        arcs += arcs
        arcs += batch.sign < 0
        goes_on = batch.payoff == GOES_ON
        states = (2 * np.diff(batch.first) + batch.turn).astype(np.uint32).compress(goes_on)
        self._note(numbers, batch.payoff, batch.turn, len(goes_on) - len(states))
        self._work.advance(len(goes_on))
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
        self._work.require(400 * len(self._places))
        return [0, *map(self._stepper.boxes.payoff, list(self._places)[1:])]

    def _pack(self, count: int) -> None:
        """Pack the first loose layers. Of a position's arcs to ends only the best need be kept."""
        codes = exit_codes(payoffs := self._payoffs(), Values(payoffs))

        def pack(loose: _Loose) -> AdjacencyBlock:
            numbers, states, arcs = loose
            exits = np.zeros(len(states), np.int64)
            if self._ends >= _MANY_ENDS * self._stepped:
                arcs = arcs[: _fold_ends(states, arcs, self._notes, codes, exits)]
            self._work.advance()
            return AdjacencyBlock.of(numbers, states, exits, arcs)

        self._layers += [self._work.drain(pack, layer) for layer in self._loose[:count]]
        del self._loose[:count]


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
