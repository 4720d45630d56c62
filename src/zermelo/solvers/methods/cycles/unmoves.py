"""Retrograde analysis with no stored arcs: the game's `unmoves` finds each position's sources.

The offers are those of `retrograde`, in the same order, but there is no queue. A position holds its
best exit in the tier's own columns until an offer settles it, and the positions of each size of
score are found by a scan. So it needs only a byte more for each:

    state = 2 * (moves not yet offered) + turn, and less than 2 once it is settled

A winning exit settles a position at once, though a quicker offer may still improve on it.

Under a symmetry, several moves may lead to one representative, and not as many unmoves back. So
both directions count each pair of a row and a sign once.

A false `unmoves` would give wrong values in silence. So each position has a second byte, the sum of
a hash of the arcs that lead to it, and its unmoves must add up to the same. One that is missing or
extra always shows. One that stands in for another shows 127 times in 128, so unless the hooks are
trusted, the finished table is checked against the moves as well.
"""

import heapq
import threading
from typing import Any, NamedTuple

import numpy as np

from zermelo.keys.boxing import GOES_ON
from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import add_to, prefetch, read_shared, swap_if, unwrapped
from zermelo.runtime.work import pieces
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.steppers.batch import Batch
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.stepper import Stepper
from zermelo.store.index import Finder
from zermelo.store.tier import Tier
from zermelo.store.values.scores import (
    UNKNOWN,
    code_of,
    distance_of,
    longest_of,
    score_of,
    write_scores,
)
from zermelo.store.workspace import Workspace

_CHUNK_BITS = 18  # a scan takes in the rows of one chunk
_LONGEST_FRONTIER, _SHORTEST_BATCH = 1 << 20, 1 << 9
_STAMPS, _AHEAD, _REPEATED = 1 << 10, 24, -2


class _Columns(NamedTuple):
    codes: Array
    distances: Array
    state: Array
    sums: Array


class UnmovesError(Exception):
    """The argument is the row of a position whose unmoves are not the moves that lead to it."""


class UnmovesSolver(TierSolver):
    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 2 * positions

    def solve(self, tier: Tier) -> None:
        stepper, values, finder = self.backward.stepper, self.values, tier.index.open(self.work)
        assert isinstance(stepper, DenseStepper)
        analysis = _Unmoving(len(tier.index), finder, values.dtype, self.backward.space)
        self.backward.visit_exits(tier, analysis.add, analysis.added, analysis.save)
        try:
            codes, distances, turns = analysis.solve(stepper.backwards)
        except UnmovesError as error:
            raise stepper.false_unmoves(int(finder.keys_at(np.array(error.args))[0, 0])) from None
        columns = {"codes": codes, "distances": distances}
        values.fill(tier, columns, [values.counts(columns, turns)])


class _Unmoving:
    """Give it every batch of a tier, on any threads, and then solve."""

    def __init__(self, size: int, finder: Finder, code_type: np.dtype, space: Workspace) -> None:
        space.work.require(size * (3 + code_type.itemsize))
        self._finder, self._space, self._work = finder, space, space.work
        self._lock = threading.Lock()
        blank = [np.zeros(size, kind) for kind in (code_type, "u1", "u1", "u1")]
        state: Any = space.restore() or (blank, [], False, 0)
        columns, due, self._has_arcs, self.added = state
        self._columns = _Columns(*columns)
        # By size of score, the chunks that may hold it; and a heap of those sizes, negated.
        self._due = {size: set(chunks) for size, chunks in due}
        self._sizes = sorted(-size for size in self._due)

    def save(self, added: int) -> None:
        """While no thread works, once so many rows have been added."""

        def state() -> list[Any]:
            due = [(size, sorted(chunks)) for size, chunks in self._due.items()]
            return [self._columns, due, self._has_arcs, added]

        self._space.save(state)

    def add(self, rows: slice, batch: Batch, targets: Array, best_exits: Array) -> None:
        """`targets` has the row of each arc that stays in the tier, and -1 for the others."""
        counts = _distinct(batch, targets)
        self._has_arcs |= bool(counts.any())
        scores = np.where(best_exits == UNKNOWN, 0, best_exits)
        is_won = np.where(batch.turn == FIRST, scores > 0, scores < 0)
        is_open = ~is_won & (batch.payoff == GOES_ON)
        state = 2 * (counts + (best_exits == 0)) * is_open + batch.turn
        sizes = np.unique(np.abs(scores))
        _add_up(rows.start, batch, targets, self._columns.sums)
        with self._lock:
            self._make_room("state", int(state.max()))
            self._make_room("distances", longest_of(sizes))
            self._columns.state[rows] = state
            write_scores(scores, self._columns.codes[rows], self._columns.distances[rows])
            chunks = range(rows.start >> _CHUNK_BITS, (rows.stop - 1 >> _CHUNK_BITS) + 1)
            for size in sizes[sizes > 0].tolist():
                self._schedule(size, set(chunks))

    def solve(self, backwards: Stepper) -> tuple[Array, Array, Array]:
        """The codes, the distances and the turns. Raises UnmovesError."""
        while self._sizes and self._has_arcs:
            size = -heapq.heappop(self._sizes)
            self._make_room("distances", distance_of(size) + 1)
            chunks, frontier = sorted(self._due.pop(size)), list[Array]()
            for chunk in chunks:
                frontier.append(self._settled_at(size, chunk))
                if chunk == chunks[-1] or sum(map(len, frontier)) > _LONGEST_FRONTIER:
                    self._offer_from(np.concatenate(frontier), size, backwards)
                    frontier.clear()
            self.save(len(self._columns.state))
        codes, distances, state, _ = self._columns
        for piece in pieces(len(state), 1 << _CHUNK_BITS):
            codes[piece] *= state[piece] < 2
            distances[piece] *= state[piece] < 2
        return codes, distances, np.bitwise_and(state, 1, out=state).astype(np.uint8, copy=False)

    def _make_room(self, name: str, number: int) -> None:
        column = getattr(self._columns, name)
        if (kind := np.min_scalar_type(number)).itemsize > column.itemsize:
            self._work.require(len(column) * kind.itemsize)
            self._columns = self._columns._replace(**{name: column.astype(kind)})

    def _schedule(self, size: int, chunks: set[int]) -> None:
        if chunks and size not in self._due:
            heapq.heappush(self._sizes, -size)
        if chunks:
            self._due.setdefault(size, set()).update(chunks)

    def _settled_at(self, size: int, chunk: int) -> Array:
        codes, distances, state, _ = self._columns
        start = chunk << _CHUNK_BITS
        rows = start + np.flatnonzero(distances[start:][: 1 << _CHUNK_BITS] == distance_of(size))
        found: Array = rows[(np.abs(codes[rows]) == code_of(size)) & (state[rows] < 2)]
        return found

    def _offer_from(self, frontier: Array, size: int, backwards: Stepper) -> None:
        columns, work = self._columns, self._work
        touched = np.zeros((len(columns.state) >> _CHUNK_BITS) + 1, np.uint8)

        def offer(piece: slice) -> None:
            rows = frontier[piece]
            batch = backwards.step(self._finder.keys_at(rows))
            sources = self._finder.rows(batch.keys)
            _distinct(batch, sources)
            if (wrong := _make_offers(rows, batch, sources, size - 1, columns, touched)) >= 0:
                raise UnmovesError(int(wrong))
            work.advance()

        share = max(-(-len(frontier) // work.threads), _SHORTEST_BATCH)
        work.map(offer, pieces(len(frontier), min(share, backwards.batch_size)))
        self._schedule(size - 1, set(np.flatnonzero(touched).tolist()))


def _distinct(batch: Batch, rows: Array) -> Array:
    """Strike out each position's repeated arcs, and count the rest that have a row."""
    counts = np.zeros(len(batch.turn), np.int64)
    _strike_repeats(batch, rows, np.full(_STAMPS, -1), counts)
    return counts


@kernel
def _strike_repeats(batch: Batch, rows: Array, stamps: Array, counts: Array) -> None:
    """`stamps` has the last position to have had each hash, so that few arcs need a search."""
    batch, rows, stamps = unwrapped(batch), unwrapped(rows), unwrapped(stamps)
    for i in range(len(counts)):
        count = 0
        for arc in range(batch.first[i], batch.first[i + 1]):
            row = rows[arc]
            hashed = row * 40_503 >> 11 & _STAMPS - 1
            if (stamps[hashed] == i) & (row >= 0):
                for earlier in range(batch.first[i], arc):
                    if rows[earlier] == row and batch.sign[earlier] == batch.sign[arc]:
                        rows[arc] = _REPEATED
            stamps[hashed] = i
            count += rows[arc] >= 0
        counts[i] = count


@inline
def _hash(source: int, sign: int) -> int:
    """Never 0, so one arc more or less always shows."""
    return ((2 * source + (sign < 0)) * 40_503 >> 9 & 127) + 1


@kernel
def _add_up(start: int, batch: Batch, targets: Array, sums: Array) -> None:
    batch, targets, sums = unwrapped(batch), unwrapped(targets), unwrapped(sums)
    last = len(targets) - 1
    for i in range(len(batch.turn)):
        for arc in range(batch.first[i], batch.first[i + 1]):
            prefetch(sums, targets[min(arc + _AHEAD, last)])
            if targets[arc] >= 0:
                add_to(sums, targets[arc], _hash(start + i, batch.sign[arc]))


@kernel
def _make_offers(
    rows: Array, batch: Batch, sources: Array, size: int, columns: _Columns, touched: Array
) -> int:
    """Returns -1, or the row of a position whose unmoves do not add up."""
    batch, sources, columns = unwrapped(batch), unwrapped(sources), unwrapped(columns)
    last = len(sources) - 1
    for i in range(len(rows)):
        code, total = int(columns.codes[rows[i]]), 0
        for arc in range(batch.first[i], batch.first[i + 1]):
            prefetch(columns.state, sources[min(arc + _AHEAD, last)])
            prefetch(columns.distances, sources[min(arc + _AHEAD, last)])
            source = sources[arc]
            if source < 0 or _is_end(columns, source):
                continue  # it is illegal, or in another tier, or an end
            total += _hash(source, batch.sign[arc])
            if _takes(columns, source, code * batch.sign[arc], size):
                touched[source >> _CHUNK_BITS] = 1
        if total & 255 != columns.sums[rows[i]]:
            return int(rows[i])
    return -1


@inline
def _is_end(columns: _Columns, row: int) -> bool:
    """Or it is worth 0 for sure. A thread that settles a position writes its distance first."""
    return read_shared(columns.state, row) < 2 and not columns.distances[row]


@inline
def _takes(columns: _Columns, row: int, code: int, size: int) -> bool:
    """On any number of threads. The offers that race are of one size, so they write the same."""
    while True:
        state = read_shared(columns.state, row)
        side = 1 if state & 1 == FIRST else -1
        is_welcome, after = side * code > 0, state - 2
        if not is_welcome and state < 2:
            return False
        takes = False
        if is_welcome or state < 4:
            held = side * score_of(int(columns.codes[row]), int(columns.distances[row]))
            takes = (state >= 2 or 0 < held < size) if is_welcome else not 0 < -held <= size
            after = state & 1
        if takes:
            columns.codes[row], columns.distances[row] = code, distance_of(size)
        if after == state or swap_if(columns.state, row, state, after):
            return takes
