"""Running ahead in a game that is deep and narrow.

Each frontier costs some calls from Python, which would add up in a game a million plies deep. The
lookahead walks on alone, in native code, and brings back enough positions to fill a frontier. They
are then stepped like any others, so the lookahead may skip whatever it finds awkward.
"""

import numpy as np

from zermelo.keys.arrays import Keys, is_less, lower_bound
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import call_native
from zermelo.steppers.batch import Batch
from zermelo.steppers.compiled import CompiledStepper

_DISTANCE = 1 << 12
_MOST_RUNS = 24  # each of a Seen's is over twice as long as the next
_NARROW, _DEEP = 128, 64  # after _DEEP frontiers narrower than _NARROW, the lookahead runs


class Lookahead:
    def __init__(self, stepper: CompiledStepper) -> None:
        self._stepper, self._narrow_frontiers = stepper, 0

    def is_due(self, frontier_size: int) -> bool:
        """Ask once for each frontier."""
        self._narrow_frontiers += frontier_size < _NARROW
        return frontier_size < _NARROW and self._narrow_frontiers > _DEEP

    def ahead(self, frontier: Keys, seen: list[Keys], last_tier: int) -> Keys:
        """Some positions that the frontier leads to, not `seen`, in tiers up to `last_tier`.

        They are in the order that they were met.
        """
        queue = np.zeros((len(frontier) + _DISTANCE, frontier.shape[1]), np.uint64)
        queue[: len(frontier)] = frontier
        runs = (*filter(len, seen), *[queue[:0]] * _MOST_RUNS)[:_MOST_RUNS]
        table = np.zeros(4 * _DISTANCE, np.int64)
        program, frame, batch = self._stepper.native()
        call = (program.native.address, frame.ctypes.data, queue.ctypes.data)
        end = _walk(call, batch, queue, len(frontier), runs, table, last_tier)
        return queue[len(frontier) : end]


@kernel
def _walk(
    call: tuple[int, int, int],
    batch: Batch,
    queue: Keys,
    tail: int,
    runs: tuple[Keys, ...],
    table: Array,
    last_tier: int,
) -> int:
    """Breadth first, until the queue is full. `table` hashes the new keys to their places in it."""
    address, frame, queue_address = call
    head = 0
    while head < tail < len(queue):
        stepped = call_native(address, frame, queue_address + 8 * queue.shape[1] * head, 1)
        head += 1
        for arc in range(batch.first[1] if stepped > 0 else 0):
            if tail == len(queue) or batch.tier[arc] > last_tier:
                continue
            place = _place(table, queue, batch.keys, arc)
            if not table[place] and not _is_in(runs, batch.keys, arc):
                for word in range(queue.shape[1]):
                    queue[tail, word] = batch.keys[arc, word]
                table[place] = tail
                tail += 1
    return tail


@inline
def _place(table: Array, queue: Keys, keys: Keys, i: int) -> int:
    """Where `keys[i]` is in the hash table, or the empty place where it belongs."""
    place = 0
    for word in range(keys.shape[1]):
        place = (place + int(np.int64(keys[i, word] % np.uint64(1_000_003)))) * 40_503 % len(table)
    while table[place] and (
        is_less(queue, table[place], keys, i) or is_less(keys, i, queue, table[place])
    ):
        place = (place + 1) % len(table)
    return place


@inline
def _is_in(runs: tuple[Keys, ...], keys: Keys, i: int) -> bool:
    for run in runs:
        if not len(run):
            break
        place = lower_bound(run, 0, len(run), keys, i)
        if place < len(run) and not is_less(keys, i, run, place):
            return True
    return False
