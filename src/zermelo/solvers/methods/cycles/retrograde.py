"""Retrograde analysis: the values of a tier that has moves inside it, cycles included.

A solved position *offers* its score, one ply earlier, to each position that can move to it. Ends,
and moves that leave the tier, make the first offers. Offers are made in order of falling size: the
greatest payoff first, whichever player it favours, and of equal ones the nearest first.

    A player takes the first offer that favours them: every later one is smaller or slower.
    A player is stuck with an offer against them only when it is their last move: every earlier
    one was larger or quicker.

Taking an offer makes only smaller ones, so a plain queue keeps the order. A position that never
takes one has a move to another such position or to a 0, and no move that wins: its value is 0.
Offers of one size may be made in any order, and so on many threads.
Each arc carries one offer, so the time is linear in the arcs. See docs/internals/theory.md.
"""

import threading
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch, read_shared, swap_if, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.methods.cycles.predecessors import InnerArcs, Predecessors
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.steppers.batch import Batch
from zermelo.store.tier import Tier
from zermelo.store.values.scores import UNKNOWN, longest_of, write_scores

BYTES_A_SEED = 40  # while the seeds are sorted
_OFFERS_AT_A_TIME = 1 << 22
_WIDE_STEP, _LONGEST_JOB = 1 << 12, 1 << 16  # positions whose offers all the threads make
_AHEAD = 8  # how far down the queue to prefetch


class RetrogradeSolver(TierSolver):
    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 8 * positions + 5 * arcs

    def solve(self, tier: Tier) -> None:
        size, work, values = len(tier.index), self.work, self.values
        analysis = Retrograde(size, work)

        def add(rows: slice, _: Keys, batch: Batch, targets: Array, best_exits: Array) -> None:
            analysis.add(rows.start, batch.turn, batch.first, batch.sign, targets, best_exits)

        self.backward.visit_exits(tier, add)
        outcome = analysis.solve()
        columns = values.new_columns(size, longest_of(outcome.step_sizes), work)
        outcome.write(columns["codes"], columns["distances"], work)
        values.fill(tier, columns, [values.counts(columns, outcome.turns)])


class _Seeds(NamedTuple):
    """The first offers: of an end to itself, and of a position's best move out of the tier."""

    rows: Array
    scores: Array


class _Queue(NamedTuple):
    """The solved positions, in the order that they were solved. Scores fall along it in steps."""

    entries: Array  # 2 * row, + 1 if the score is negative
    step_starts: Array  # where each step begins
    step_sizes: Array  # the absolute score of its positions
    cursors: Array  # how far the work has got, at the places named below


_NEXT_SEED, _HEAD, _HEAD_STEP, _TAIL, _STEPS = range(5)


class Outcome(NamedTuple):
    """Every position's turn, and the finished queue: the positions whose value is not 0."""

    turns: Array
    entries: Array
    step_starts: Array
    step_sizes: Array

    def write(self, codes: Array, distances: Array, work: Work) -> None:
        """Fill in the columns, where the value is not 0."""

        def write(piece: slice) -> None:
            rows, scores = self.scores(piece)
            parts = np.empty(len(rows), codes.dtype), np.empty(len(rows), distances.dtype)
            write_scores(scores, *parts)
            codes[rows], distances[rows] = parts

        work.map(write, pieces(len(self.entries), 1 << 17))

    def scores(self, piece: slice) -> tuple[Array, Array]:
        """The rows and the scores of a piece of the queue."""
        low, high = self.step_starts.searchsorted([piece.start, piece.stop - 1], "right") - 1
        counts = np.diff([piece.start, *self.step_starts[low + 1 : high + 1].tolist(), piece.stop])
        sizes, entries = self.step_sizes[low : high + 1].repeat(counts), self.entries[piece]
        return entries >> 1, np.where(entries & 1, -sizes, sizes)


class Retrograde:
    """Give it every batch of a tier, on any threads, and then solve."""

    def __init__(self, size: int, work: Work) -> None:
        work.require(RetrogradeSolver.bytes_needed(size, 0))
        self._work, self._arcs = work, InnerArcs(size, work)
        self._states: dict[int, Array] = {}
        self._seeds: list[_Seeds] = []

    def add(
        self, start: int, turn: Array, first: Array, sign: Array, targets: Array, best_exits: Array
    ) -> None:
        """The rows from `start` on. `targets` has each arc's row, or -1 if it leaves the tier."""
        has_exit = best_exits != UNKNOWN  # only the best of the exits matters: count them as one
        state = 2 * (self._arcs.add(start, first, sign, targets) + has_exit) + turn
        self._states[start] = state.astype(np.min_scalar_type(state.max()))
        seeds = np.flatnonzero(has_exit & (best_exits != 0))
        places = (start + seeds).astype(self._arcs.row_type)
        self._seeds.append(_Seeds(places, best_exits[seeds]))

    def solve(self) -> Outcome:
        work, predecessors = self._work, self._arcs.reversed()
        size = len(predecessors.first) - 1
        work.require(8 * size + BYTES_A_SEED * sum(len(part.rows) for part in self._seeds))
        # 2 * (moves not yet offered) + turn; less than 2 once the position is solved.
        state = np.concatenate([self._states.pop(start) for start in sorted(self._states)])
        seeds = _Seeds(*map(np.concatenate, zip(*self._seeds)))
        order = _falling_order(np.abs(seeds.scores))
        seeds, self._seeds = _Seeds(seeds.rows[order], seeds.scores[order]), []
        starts, sizes = np.empty((2, size), np.int64)  # touched only as far as there are steps
        queue = _Queue(np.empty(size, seeds.rows.dtype), starts, sizes, np.zeros(5, np.int64))
        wide = _WIDE_STEP if work.threads > 1 else size + 1
        while stop := _propagate(predecessors, state, seeds, queue, wide):
            if stop > 0:
                self._offer_together(predecessors, state, queue, stop)
            work.advance()
        tail, steps = queue.cursors[_TAIL], queue.cursors[_STEPS]
        turns = np.bitwise_and(state, 1, out=state).astype(np.uint8, copy=False)
        return Outcome(turns, queue.entries[:tail], starts[:steps], sizes[:steps])

    def _offer_together(self, graph: Predecessors, state: Array, queue: _Queue, stop: int) -> None:
        """From the head of the queue up to `stop`, where its step ends."""
        work, cursors = self._work, queue.cursors
        entries, size = (
            queue.entries[cursors[_HEAD] : stop],
            queue.step_sizes[cursors[_HEAD_STEP]] - 1,
        )
        tail, steps, lock = int(cursors[_TAIL]), cursors[_STEPS], threading.Lock()

        def offer(at: slice) -> None:
            solved, start = np.empty(_LONGEST_JOB, entries.dtype), np.array([at.start, -1])
            while start[0] < at.stop:
                count = _offer_shared(graph, state, entries[: at.stop], start, solved)
                with lock:
                    queue.entries[cursors[_TAIL] :][:count] = solved[:count]
                    cursors[_TAIL] += count
            work.advance()

        work.map(
            offer, pieces(len(entries), min(len(entries) // (2 * work.threads) + 1, _LONGEST_JOB))
        )
        cursors[_HEAD] = stop
        if cursors[_TAIL] > tail and queue.step_sizes[steps - 1] != size:
            queue.step_starts[steps], queue.step_sizes[steps] = tail, size
            cursors[_STEPS] += 1


def _falling_order(sizes: Array) -> Array:
    """A radix sort, so linear: NumPy's stable sort is one, on digits of 16 bits."""
    order = np.arange(len(sizes))
    for shift in range(0, 64, 16):
        digits = ~(sizes >> shift).astype(np.uint16)
        if len(digits) and digits.min() < digits.max():
            order = order[digits[order].argsort(kind="stable")]
    return order


@kernel
def _propagate(graph: Predecessors, state: Array, seeds: _Seeds, queue: _Queue, wide: int) -> int:
    """Make offers in order, from the seeds or the queue. Gives 0 when done, and -1 for a pause.

    It leaves a step of `wide` positions or more to the caller, and gives where that step ends.
    """
    graph, state, seeds, queue = unwrapped((graph, state, seeds, queue))
    cursors, made = queue.cursors, 0
    while made < _OFFERS_AT_A_TIME:
        seed, head, size = cursors[_NEXT_SEED], cursors[_HEAD], 0
        if head < cursors[_TAIL]:
            following = cursors[_HEAD_STEP] + 1
            cursors[_HEAD_STEP] += (
                following < cursors[_STEPS] and head == queue.step_starts[following]
            )
            size = queue.step_sizes[cursors[_HEAD_STEP]] - 1  # one ply earlier
        if seed < len(seeds.rows) and abs(seeds.scores[seed]) >= size:
            _offer(state, queue, seeds.rows[seed], abs(seeds.scores[seed]), seeds.scores[seed] < 0)
            cursors[_NEXT_SEED] += 1
        elif size:
            following = cursors[_HEAD_STEP] + 1
            stop = queue.step_starts[following] if following < cursors[_STEPS] else cursors[_TAIL]
            if stop - head >= wide:
                return int(stop)
            if head + 3 * _AHEAD < cursors[_TAIL]:
                _look_ahead(graph, state, queue.entries, head)
            entry = queue.entries[head]
            for arc in range(graph.first[entry >> 1], graph.first[(entry >> 1) + 1]):
                _offer(state, queue, graph.arcs[arc] >> 1, size, (graph.arcs[arc] ^ entry) & 1 == 1)
                made += 1
            cursors[_HEAD] += 1
        else:
            return 0
        made += 1
    return -1


@kernel
def _offer_shared(
    graph: Predecessors, state: Array, entries: Array, start: Array, solved: Array
) -> int:
    """On any number of threads, until `solved` is full. `start` is an entry, and its arc or -1."""
    graph, state, entries, solved = unwrapped((graph, state, entries, solved))
    count = 0
    for head in range(start[0], len(entries)):
        if head + 3 * _AHEAD < len(entries):
            _look_ahead(graph, state, entries, head)
        entry = entries[head]
        for arc in range(max(graph.first[entry >> 1], start[1]), graph.first[(entry >> 1) + 1]):
            if count == len(solved):
                start[0], start[1] = head, arc
                return count
            position, negative = graph.arcs[arc] >> 1, (graph.arcs[arc] ^ entry) & 1
            while True:
                old = read_shared(state, position)
                new = old - 2 if (old >= 4) & (negative == (old & 1 == FIRST)) else old & 1
                if old < 2 or swap_if(state, position, old, new):
                    break
            solved[count] = 2 * position + negative
            count += (old >= 2) & (new < 2)
        start[1] = -1
    start[0] = len(entries)
    return count


@inline
def _offer(state: Array, queue: _Queue, position: int, size: int, negative: bool) -> None:
    unoffered, turn = state[position] >> 1, state[position] & 1
    if unoffered > 1 and negative == (turn == FIRST):
        state[position] -= 2
    elif unoffered:
        state[position] = turn
        tail, steps = queue.cursors[_TAIL], queue.cursors[_STEPS]
        if steps == 0 or queue.step_sizes[steps - 1] != size:
            queue.step_starts[steps], queue.step_sizes[steps] = tail, size
            queue.cursors[_STEPS] += 1
        queue.entries[tail] = 2 * position + negative
        queue.cursors[_TAIL] += 1


@inline
def _look_ahead(graph: Predecessors, state: Array, entries: Array, head: int) -> None:
    """Fetch, in three stages, what the positions further down the queue will need."""
    prefetch(graph.first, entries[head + 3 * _AHEAD] >> 1)
    prefetch(graph.arcs, graph.first[entries[head + 2 * _AHEAD] >> 1])
    soon = entries[head + _AHEAD] >> 1
    for arc in range(graph.first[soon], graph.first[soon + 1]):
        prefetch(state, graph.arcs[arc] >> 1)
