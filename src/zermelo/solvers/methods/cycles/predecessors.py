"""The arcs that stay in a tier: kept batch by batch, then turned round.

The targets are cut into *buckets*, each small enough for the cache. A batch's arcs are kept by
bucket, so each needs only the low bits of its two ends:

    target in the bucket | source in the batch, 15 bits | swapped

They are turned round a partition of the buckets at a time, which is then freed. So an arc never
takes much more room than it does in the end.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.runtime import malloc
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work, pieces

_SOURCE_BITS = 15
_BUCKET_BITS, _WIDE_BUCKET_BITS = 16, 21
_MOST_NARROW = 1 << 28  # positions, beyond which there would be too many narrow buckets
_PARTITIONS = 16
_WORTH_GIVING_BACK = 1 << 22  # bytes


class Predecessors(NamedTuple):
    first: Array  # the arcs into position p are first[p] to first[p + 1]
    arcs: Array  # 2 * source + swapped


class _Part(NamedTuple):
    """The arcs from the batch that begins at row `start` to one partition."""

    start: int
    edges: Array  # where each bucket's arcs begin, and where the last one's end
    arcs: Array


class _Partition(NamedTuple):
    """Its parts, as rows."""

    starts: Array
    edges: Array
    arcs: Array


class InnerArcs:
    def __init__(self, size: int, work: Work) -> None:
        self.row_type = np.dtype(np.uint32 if size < 2**31 else np.int64)
        is_narrow = size <= _MOST_NARROW
        self._bits, self._type = (_BUCKET_BITS, "u4") if is_narrow else (_WIDE_BUCKET_BITS, "i8")
        self._size, self._work, self._buckets = size, work, (size - 1 >> self._bits) + 1
        self._ranges = pieces(self._buckets, max(-(-self._buckets // _PARTITIONS), work.threads))
        self._partitions: list[list[_Part]] = [[] for _ in self._ranges]

    def add(self, start: int, firsts: Array, sign: Array, targets: Array) -> Array:
        """`targets` has each arc's row, or -1 if it leaves. Returns how many stay, by position."""
        degrees = np.empty(len(firsts) - 1, np.uint32)
        for at in pieces(len(degrees), 1 << _SOURCE_BITS):
            first, edges = firsts[at.start : at.stop + 1], np.zeros(self._buckets + 3, np.int64)
            arcs = np.empty(first[-1] - first[0], self._type)
            _by_bucket(first, sign, targets, self._bits, degrees[at], edges, arcs)
            for buckets, partition in zip(self._ranges, self._partitions):
                own = edges[buckets.start + 1 : buckets.stop + 2]
                if own[0] < own[-1]:
                    kept = (own - own[0]).astype(np.uint32), arcs[own[0] : own[-1]].copy()
                    partition.append(_Part(start + at.start, *kept))
        return degrees

    def reversed(self) -> Predecessors:
        work, total = self._work, sum(len(p.arcs) for parts in self._partitions for p in parts)
        work.require(4 * self._size + 8 * total // len(self._partitions))
        first = np.zeros(self._size + 1, np.uint32 if total < 2**32 else np.int64)
        graph, done = Predecessors(first, np.empty(total, self.row_type)), 0
        for buckets, parts in zip(self._ranges, self._partitions):
            partition = self._gathered(parts, buckets.stop - buckets.start)
            ends = done + np.cumsum([0, *np.diff(partition.edges).sum(axis=0).tolist()])
            lows = range(buckets.start << self._bits, self._size, 1 << self._bits)
            jobs = zip(range(len(ends) - 1), lows, ends.tolist())
            work.map(partial(self._turn_round, partition, graph), jobs)
            done = int(ends[-1])
        first[-1] = total
        return graph

    def _gathered(self, parts: list[_Part], buckets: int) -> _Partition:
        """It empties the list."""
        self._work.require(2 * sum(part.arcs.nbytes for part in parts))
        edges = np.array([part.edges for part in parts], np.int64).reshape(-1, buckets + 1)
        edges[1:] += np.cumsum(edges[:-1, -1:], axis=0)
        starts = np.array([part.start for part in parts], np.int64)
        arcs = np.concatenate([np.zeros(0, self._type), *(part.arcs for part in parts)])
        parts.clear()
        if arcs.nbytes > _WORTH_GIVING_BACK:
            malloc.give_back()
        return _Partition(starts, edges, arcs)

    def _turn_round(
        self, partition: _Partition, graph: Predecessors, job: tuple[int, int, int]
    ) -> None:
        bucket, low, before = job
        first = graph.first[low : min(low + (1 << self._bits), self._size)]
        _by_target(partition, bucket, before, first, graph.arcs)
        self._work.advance()


@kernel
def _by_bucket(
    first: Array, sign: Array, targets: Array, bits: int, degrees: Array, edges: Array, arcs: Array
) -> None:
    """A counting sort. Bucket b's arcs will begin at `edges[b + 1]`, after those that leave."""
    first, sign, targets, edges, arcs = unwrapped((first, sign, targets, edges, arcs))
    for arc in range(first[0], first[len(degrees)]):
        edges[(targets[arc] >> bits) + 3] += 1
    for bucket in range(1, len(edges)):
        edges[bucket] += edges[bucket - 1]
    for i in range(len(degrees)):
        staying = 0
        for arc in range(first[i], first[i + 1]):
            cursor, low = (targets[arc] >> bits) + 2, targets[arc] & (1 << bits) - 1
            arcs[edges[cursor]] = (low << _SOURCE_BITS | i) << 1 | (sign[arc] < 0)
            edges[cursor] += 1
            staying += targets[arc] >= 0
        degrees[i] = staying


@kernel
def _by_target(partition: _Partition, bucket: int, before: int, first: Array, arcs: Array) -> None:
    """Each `first[p]` begins at the end of p's arcs, and steps back as they are filled in."""
    partition, first, arcs = unwrapped((partition, first, arcs))
    for part in range(len(partition.starts)):
        for at in range(partition.edges[part, bucket], partition.edges[part, bucket + 1]):
            first[partition.arcs[at] >> _SOURCE_BITS + 1] += 1
    for target in range(len(first)):
        before += first[target]
        first[target] = before
    for part in range(len(partition.starts)):
        for at in range(partition.edges[part, bucket], partition.edges[part, bucket + 1]):
            target = partition.arcs[at] >> _SOURCE_BITS + 1
            first[target] -= 1
            arcs[first[target]] = 2 * partition.starts[part] + (
                partition.arcs[at] & (2 << _SOURCE_BITS) - 1
            )
