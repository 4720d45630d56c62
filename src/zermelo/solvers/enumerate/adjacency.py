"""The arcs of a batch of positions, kept in little room.

An arc is 2 * target + swapped. Positions that were met together are alike, so a position's n-th arc
is often near the n-th arc of the one before. Then only the gap between them is kept, in 16 bits.
"""

from typing import NamedTuple

import numpy as np

from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped

_HALF = 1 << 15  # the gaps are from -_HALF up to _HALF
_COLUMNS = 64  # of a position's arcs, so many have one of their own to be near


class AdjacencyBlock(NamedTuple):
    """Each array has an item for each position in `numbers` that is not an end."""

    numbers: slice
    states: Array  # 2 * (how many arcs) + turn
    exits: Array  # 2 * (the place of a payoff) + swapped, for its best move to an end; or 0
    is_far: Array  # a bit for each arc
    gaps: Array
    far: Array

    @classmethod
    def of(cls, numbers: slice, states: Array, exits: Array, arcs: Array) -> "AdjacencyBlock":
        """`states` is of 32 bits."""
        is_far, gaps, far = (np.empty(len(arcs) + 1, kind) for kind in ("u1", "u2", arcs.dtype))
        count = _pack(states, arcs, np.zeros(_COLUMNS, np.int64), is_far, gaps, far)
        packed = np.packbits(is_far[:-1]), gaps[: len(arcs) - count + 1], far[: count + 1]
        return cls(numbers, _narrow(states), _narrow(exits), *(part.copy() for part in packed))

    def opened(self) -> tuple[Array, Array]:
        """The states, in 32 bits, and the arcs."""
        states, is_far = self.states.astype(np.uint32), np.unpackbits(self.is_far)
        arcs = np.empty(len(self.gaps) + len(self.far) - 2, self.far.dtype)
        _unpack(states, arcs, np.zeros(_COLUMNS, np.int64), is_far, self.gaps, self.far)
        return states, arcs


def _narrow(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


@kernel
def _pack(states: Array, arcs: Array, last: Array, is_far: Array, gaps: Array, far: Array) -> int:
    """Returns how many arcs are far. To save a branch, each is written both ways."""
    arcs, last, is_far, gaps, far = unwrapped((arcs, last, is_far, gaps, far))
    at = count = 0
    for state in states:
        for column in range(state >> 1):
            gap = arcs[at] - last[column & _COLUMNS - 1] + _HALF
            last[column & _COLUMNS - 1] = far[count] = arcs[at]
            gaps[at - count] = gap & 2 * _HALF - 1
            is_far[at] = overflows = gap & -2 * _HALF != 0
            count += overflows
            at += 1
    return count


@kernel
def _unpack(
    states: Array, arcs: Array, last: Array, is_far: Array, gaps: Array, far: Array
) -> None:
    arcs, last, is_far, gaps, far = unwrapped((arcs, last, is_far, gaps, far))
    at = count = 0
    for state in states:
        for column in range(state >> 1):
            near = last[column & _COLUMNS - 1] + gaps[at - count] - _HALF
            chosen = -int(np.int64(is_far[at]))
            last[column & _COLUMNS - 1] = arcs[at] = near ^ (near ^ far[count]) & chosen
            count -= chosen
            at += 1
