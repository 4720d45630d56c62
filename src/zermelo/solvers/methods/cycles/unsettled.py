"""The positions that `passes` has not yet settled, and one pass over some of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.steppers.batch import Batch
from zermelo.store.values.narrow import Scale
from zermelo.store.values.scores import narrow_distance, one_ply_earlier

NEVER = 2**63 - 1  # a bar under which nothing is settled
_AHEAD = 48


class Tally(NamedTuple):
    """What a pass has done."""

    settled: int = 0
    won: int = 0  # of those, by the player to move
    lost: int = 0
    longest: int = 0  # of their distances
    reach: int = 0  # no position that is still unsettled has a greater absolute score than this
    lacks_room: int = 0  # 1 if one would be settled but for its distance

    def plus(self, other: "Tally") -> "Tally":
        sums = [a + b for a, b in zip(self[:3], other[:3])]
        return Tally(*sums, *map(max, self[3:], other[3:]))


class Unsettled(NamedTuple):
    """Some positions, in order."""

    rows: Array
    states: Array  # 2 * (how many arcs) + turn, in 32 bits
    best: Array  # its narrow score by the best move to a settled position, or as an end
    arcs: Array  # 2 * (the row that it leads to) + swapped

    @classmethod
    def of(cls, rows: Array, batch: Batch, targets: Array, best: Array) -> "Unsettled":
        """`targets` has each arc's row, or -1 if it leaves the tier."""
        states, arcs = np.empty(len(rows), np.uint32), np.empty(len(targets), rows.dtype)
        return cls(rows, states, best, arcs[: _gather(batch, targets, states, arcs)])

    @classmethod
    def joined(cls, parts: Sequence["Unsettled"]) -> "Unsettled":
        return parts[0] if len(parts) == 1 else cls._make(map(np.concatenate, zip(*parts)))

    def after_pass(self, scores: Array, scale: Scale, bar: int) -> tuple["Unsettled", Tally]:
        """It is used up. A position is settled if it has no arc left, or its best reaches `bar`."""
        first, first_arc, *tally = _settle(self, scores, scale, bar)
        rest = Unsettled(
            self.rows[first:], self.states[first:], self.best[first:], self.arcs[first_arc:]
        )
        return rest, Tally(first, *tally)


@kernel
def _gather(batch: Batch, targets: Array, states: Array, arcs: Array) -> int:
    batch, targets, states, arcs = unwrapped((batch, targets, states, arcs))
    count = 0
    for i in range(len(states)):
        before = count
        for arc in range(batch.first[i], batch.first[i + 1]):
            arcs[count] = 2 * max(targets[arc], 0) + (batch.sign[arc] < 0)
            count += targets[arc] >= 0
        states[i] = 2 * (count - before) + batch.turn[i]
    return count


@kernel
def _settle(
    part: Unsettled, scores: Array, scale: Scale, bar: int
) -> tuple[int, int, int, int, int, int, int]:
    """Move what stays to the end of each array. Gives where that begins, and then a Tally."""
    part, scores, unknown = unwrapped(part), unwrapped(scores), scale.unknown
    first, first_arc, stop = len(part.states), len(part.arcs), len(part.arcs)
    won = lost = longest = reach = lacks_room = 0
    for i in range(len(part.states) - 1, -1, -1):
        turn, start = part.states[i] & 1, stop - (part.states[i] >> 1)
        side, kept, seen = 1 if turn == FIRST else -1, first_arc, unknown
        top = unknown if part.best[i] == unknown else side * part.best[i]
        # At the bar itself, a position that was settled since the last look may still beat it.
        for at in range(stop - 1, stop - 1 if top > bar else start - 1, -1):
            prefetch(scores, part.arcs[max(at - _AHEAD, 0)] >> 1)
            part.arcs[kept - 1] = arc = int(np.int64(part.arcs[at]))
            score = int(np.int64(scores[arc >> 1]))
            is_open = score == unknown
            seen = max(seen, score if is_open else score * side * (1 - 2 * (arc & 1)))
            kept -= is_open
        stop, top = start, max(top, seen if seen == unknown else one_ply_earlier(seen))
        is_decided = ((kept == first_arc) | (top >= bar)) & (bar != NEVER)
        distance = narrow_distance(top, scale.bits) if is_decided else 0
        if is_decided and distance + 1 < 1 << scale.bits:
            scores[part.rows[i]] = side * top
            won, lost = won + (top > 0), lost + (top < 0)
            longest, reach = max(longest, distance), max(reach, abs(top) - 1)
        else:
            first -= 1
            part.rows[first], part.states[first] = part.rows[i], 2 * (first_arc - kept) + turn
            part.best[first] = top if top == unknown else side * top
            first_arc = first_arc if is_decided else kept
            part.states[first] = turn if is_decided else part.states[first]
            reach, lacks_room = max(reach, abs(top) if is_decided else top), lacks_room | is_decided
    return first, first_arc, won, lost, longest, reach, lacks_room
