"""The values of a state graph: by passes while they pay, and then by retrograde analysis.

A pass drops each arc that leads to a settled position, and keeps the best of them as an exit. It
settles a position that has no arcs left, or whose exit is as good as any arc could yet prove:

    Before pass n, from 0, every position is settled whose value is the greatest payoff, for either
    side, within n plies. So any other is worth less than an exit to one of those.

Passes go from the last position to the first, so one is enough where each arc leads a layer on.
They need no arcs turned round, and any number of threads share one: a position's score is a single
word, and it is right whenever it is read.

Scores here are narrow. A position whose distance would not fit is left to the retrograde analysis.
"""

from typing import NamedTuple

import numpy as np

from zermelo.model.types import FIRST
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.adjacency import AdjacencyBlock
from zermelo.solvers.enumerate.hashing import StateGraph, exit_codes
from zermelo.solvers.methods.cycles.retrograde import Outcome, Retrograde
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.store.bitmap import Bitmap
from zermelo.store.ordering import in_order
from zermelo.store.tier import Columns, Tier
from zermelo.store.values.base import Values
from zermelo.store.values.scores import (
    UNKNOWN,
    longest_of,
    narrow_distance,
    one_ply_earlier,
    widen_scores,
    write_scores,
)

_LEAST_BITS = 8  # for a distance
_MOST_PASSES = 200  # fewer plies than those bits hold
_WORTH_GOING_ON = 0.86  # the most of the positions and arcs that two passes may leave
_PART = 1 << 19  # positions and arcs
_BYTES_IN_HAND = 64  # for each of those, while a thread works on the part
_PIECE = 1 << 17
_AHEAD = 32


class _Open(NamedTuple):
    """Some positions that are not yet settled, in order."""

    numbers: Array
    states: Array  # 2 * (how many arcs) + turn
    best: Array  # the best score among the settled positions that it can move to
    arcs: Array

    @property
    def size(self) -> int:
        return len(self.numbers) + len(self.arcs)


class _Known(NamedTuple):
    scores: Array  # by number
    bits: int  # of a distance
    unknown: int  # the least number of their type


class PassesSolver(TierSolver):
    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return arcs  # the hash table is freed first

    def solve(self, tier: Tier) -> None:
        graph, values = tier.index, self.values
        assert isinstance(graph, StateGraph)
        memory.give_back()
        passes = _Passes(graph, values, self.work)
        passes.pass_while_it_pays()
        columns = passes.finish()
        counts = values.counts(columns, graph.notes)
        del passes, graph.notes
        memory.give_back()
        tier.index, ordered = in_order(graph.keys, list(columns.values()), self.work)
        values.fill(tier, dict(zip(columns, ordered)), [counts])


class _Passes:
    """It empties the graph's layers."""

    def __init__(self, graph: StateGraph, values: Values, work: Work) -> None:
        self._graph, self._values, self._work = graph, values, work
        code_bits = values.greatest_code.bit_length() + 1
        width = next(width for width in (16, 32, 64) if width - code_bits >= _LEAST_BITS)
        work.require(len(graph.notes) * width // 8)
        scores = np.empty(len(graph.notes), f"i{width // 8}")
        self._known = known = _Known(scores, min(width - code_bits, 32), -(1 << width - 1))
        self._by_exit = (exit_codes(graph.payoffs, values) << known.bits).astype(scores.dtype)
        self._by_exit[:2] = known.unknown
        self._parts: list[_Open] = []

        def score_ends(at: slice) -> None:
            scores[at] = self._by_exit.take(graph.notes[at] >> 1 << 1)
            work.advance(int(np.count_nonzero(graph.notes[at] > 1)))

        work.map(score_ends, pieces(len(scores), _PIECE))

    def pass_while_it_pays(self) -> None:
        layers, greatest = self._graph.layers, self._values.greatest_code << self._known.bits

        def first_pass(block: AdjacencyBlock) -> _Open:
            return self._after_pass(self._opened(block), greatest)

        while layers:
            layer = sorted(layers.pop(), key=lambda block: block.numbers.start)
            self._parts += self._work.drain(first_pass, layer)
        self._tidy()
        self._parts.sort(key=lambda part: -int(part.numbers[0]))
        sizes = [self._size()]
        while self._parts and len(sizes) < _MOST_PASSES:
            if len(sizes) > 2 and sizes[-1] > _WORTH_GOING_ON * sizes[-3]:
                break  # wins and losses take turns, so passes are judged in pairs
            self._pass_over_all(greatest - len(sizes))
            sizes.append(self._size())

    def finish(self) -> Columns:
        known, work, parts = self._known, self._work, pieces(len(self._known.scores), _PIECE)
        self._pass_over_all(None)
        work.require(sum(part.numbers.nbytes for part in self._parts))
        rest = np.concatenate([np.zeros(0, np.uint32), *(p.numbers for p in self._parts[::-1])])
        memory.give_back()
        solved = self._by_retrograde() if len(rest) else None
        known.scores[rest] = 0
        longest = max(work.map(lambda at: longest_of(self._full(known.scores[at])), parts))
        longest = max(longest, longest_of(solved.step_sizes) if solved else 0)
        columns = self._values.new_columns(len(known.scores), longest, work)
        codes, distances = columns.values()

        def write(at: slice) -> None:
            write_scores(self._full(known.scores[at]), codes[at], distances[at])

        work.map(write, parts)
        if solved:
            solved.write(codes, distances, work, rest)
        return columns

    def _opened(self, block: AdjacencyBlock) -> _Open:
        states, arcs = block.opened()
        numbers = block.numbers.start + np.flatnonzero(self._graph.notes[block.numbers] < 2)
        return _Open(numbers.astype(arcs.dtype), states, self._by_exit.take(block.exits), arcs)

    def _size(self) -> int:
        return sum(part.size for part in self._parts)

    def _tidy(self) -> None:
        self._parts = [part for part in self._parts if part.size]

    def _pass_over_all(self, bar: int | None) -> None:
        """Parts that have shrunk are joined on the way."""
        most = self._work.share(_PART, _BYTES_IN_HAND)
        groups, size = list[list[_Open]](), most
        for part in self._parts:
            if (size := size + part.size) > most:
                groups.append([])
                size = part.size
            groups[-1].insert(0, part)

        def joined(group: list[_Open]) -> _Open:
            part = _Open(*map(np.concatenate, zip(*group))) if len(group) > 1 else group[0]
            group.clear()
            return self._after_pass(part, bar)

        self._parts.clear()
        self._parts = self._work.map(joined, groups)
        self._tidy()

    def _after_pass(self, part: _Open, bar: int | None) -> _Open:
        """An exit that is worth `bar` cannot be beaten. With None, nothing is settled."""
        first, first_arc = _settle(part, self._known, max(bar or 0, 1), bar is not None)
        self._work.advance(first)
        numbers, states, best = (_from(first, column) for column in part[:3])
        return _Open(numbers, states, best, _from(first_arc, part.arcs))

    def _by_retrograde(self) -> Outcome:
        """The positions that are left have rows in the order of their numbers."""
        known, work = self._known, self._work
        bits = np.zeros(-(-len(known.scores) // 32), np.uint32)
        for at in pieces(len(known.scores), _PIECE):
            marks = np.packbits(known.scores[at] == known.unknown, bitorder="little")
            bits.view(np.uint8)[at.start // 8 :][: len(marks)] = marks
        rest = Bitmap.of(0, bits)
        finder, analysis = rest.open(work), Retrograde(len(rest), work)

        def add(part: _Open) -> None:
            start = rest.row(int(part.numbers[0]))
            first = np.concatenate([[0], np.cumsum(part.states >> 1, dtype=np.int64)])
            turn, sign = (part.states & 1).astype(np.uint8), 1 - 2 * (part.arcs & 1).astype(np.int8)
            targets = finder.rows((part.arcs >> 1).astype(np.uint64).reshape(-1, 1))
            exits = self._full(part.best)
            exits -= np.sign(exits) * (exits != UNKNOWN)  # one ply earlier
            analysis.add(start, turn, first, sign, targets, exits)
            work.advance(len(turn))

        work.require(_BYTES_IN_HAND * sum(sorted(p.size for p in self._parts)[-work.threads :]))
        work.drain(add, self._parts)
        memory.give_back()
        return analysis.solve()

    def _full(self, scores: Array) -> Array:
        full = np.empty(len(scores), np.int64)
        widen_scores(scores, self._known.bits, self._known.unknown, full)
        return full


def _from(first: int, array: Array) -> Array:
    """The rest of an array. It is copied once that frees a fair share of its memory."""
    rest, whole = array[first:], array if array.base is None else array.base
    return rest.copy() if 6 * len(rest) < 5 * len(whole) else rest


@kernel
def _settle(part: _Open, known: _Known, bar: int, settles: bool) -> tuple[int, int]:
    """Move what stays open to the end of each array, and say where its positions and arcs begin."""
    part, scores = unwrapped(part), unwrapped(known.scores)
    first, first_arc, stop = len(part.states), len(part.arcs), len(part.arcs)
    for i in range(len(part.states) - 1, -1, -1):
        turn, start = part.states[i] & 1, stop - (part.states[i] >> 1)
        side, kept = 1 if turn == FIRST else -1, first_arc
        top = known.unknown if part.best[i] == known.unknown else side * part.best[i]
        for at in range(stop - 1, stop - 1 if settles and top >= bar else start - 1, -1):
            prefetch(scores, part.arcs[max(at - _AHEAD, 0)] >> 1)
            part.arcs[kept - 1] = arc = int(np.int64(part.arcs[at]))
            score = int(np.int64(scores[arc >> 1]))
            is_open = score == known.unknown
            top = max(top, score if is_open else score * side * (1 - 2 * (arc & 1)))
            kept -= is_open
        stop = start
        has_room = (
            narrow_distance(top, known.bits) + 1 < 1 << known.bits
        )  # always, if it reaches the bar
        if settles and (kept == first_arc or top >= bar) and has_room:
            scores[part.numbers[i]] = one_ply_earlier(side * top)
        else:
            first -= 1
            part.numbers[first], part.states[first] = part.numbers[i], 2 * (first_arc - kept) + turn
            part.best[first], first_arc = top if top == known.unknown else side * top, kept
    return first, first_arc
