"""A sweep in place, on any number of threads, whose result does not depend on their number.

The nodes are cut into waves. A wave reads what earlier waves wrote, but none of its own results:
those go to scratch space first, and are then copied in. Waves are too short to hand out from
Python, so each thread claims the next chunk itself, and waits until the step before it is done.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zermelo.runtime.jit import Array, inline
from zermelo.runtime.primitives import fence, read_shared, swap_if
from zermelo.runtime.work import Work

CHUNK = 1 << 10  # nodes
_WAVES, _FEWEST_CHUNKS = 256, 4  # in a sweep; in a wave
_CLAIMED, _DONE = 0, 16  # two counters, in cache lines of their own


class Waves(NamedTuple):
    low: int  # the nodes
    high: int
    descends: bool
    chunks: int  # in a wave
    scratch: Array
    counters: Array

    @classmethod
    def of(cls, low: int, high: int, descends: bool) -> "Waves":
        chunks = max((high - low) // (_WAVES * CHUNK), _FEWEST_CHUNKS)
        return cls(
            low, high, descends, chunks, np.empty(2 * chunks * CHUNK), np.zeros(32, np.int64)
        )

    def sweep(self, function: Callable[["Waves"], int], work: Work) -> float:
        """Run a kernel on each thread. Of the floats whose bits they return, the greatest."""
        self.counters[:] = 0
        work.compile_kernels()
        work.advance()
        threads = min(work.threads, self.chunks, math.ceil((self.high - self.low) / (8 * CHUNK)))
        return float(np.array(work.map(function, [self] * max(threads, 1))).view(float).max())


@inline
def next_chunk(waves: Waves, bounds: Array, has_done_one: bool) -> tuple[int, int, int]:
    """A range of nodes, and the place in `scratch` for their bounds. At the end that is -1."""
    while True:
        if has_done_one:
            fence()
            _count(waves.counters, _DONE)
        step, chunk = divmod(_count(waves.counters, _CLAIMED), waves.chunks)
        length = waves.chunks * CHUNK
        count = (waves.high - waves.low + length - 1) // length
        if step >> 1 >= count:
            return 0, 0, -1
        first = waves.low + length * (count - 1 - (step >> 1) if waves.descends else step >> 1)
        while read_shared(waves.counters, _DONE) < step * waves.chunks:
            pass
        start = min(first + chunk * CHUNK, waves.high)
        stop, at = min(start + CHUNK, waves.high), 2 * chunk * CHUNK
        if not step & 1:
            return start, stop, at
        for place in range(2 * (stop - start)):
            bounds[2 * start + place] = waves.scratch[at + place]
        has_done_one = True


@inline
def _count(counters: Array, which: int) -> int:
    """Add one. Returns the count before."""
    while True:
        before = read_shared(counters, which)
        if swap_if(counters, which, before, before + 1):
            return before


@inline
def as_bits(number: float) -> int:
    return int(np.float64(number).view(np.int64))
