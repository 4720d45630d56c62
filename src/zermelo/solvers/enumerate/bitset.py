"""A set of narrow keys, as a bit for each key that there could be. It needs no sorting."""

import threading

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import bit_count, prefetch, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.store.bitmap import list_bits

_MOST_BITS_A_KEY = 400  # of the frontier: its successors, in runs, would take about as much room
_FEWEST_KEYS = 1 << 16
_PIECE = 1 << 18  # words
_AHEAD = 32


class Bitset:
    """The keys of one tier: the first that it is given. Any thread may add to it."""

    @classmethod
    def for_successors(cls, frontier: int, key_bits: int, work: Work) -> "Bitset | None":
        """None unless it would be quicker than sorting the successors of so many keys."""
        is_worth = frontier >= _FEWEST_KEYS and 1 << key_bits <= _MOST_BITS_A_KEY * frontier
        return cls(key_bits) if is_worth and 1 << key_bits <= 2 * work.spare() else None

    def __init__(self, key_bits: int) -> None:
        self.tier: int | None = None
        self._words, self._lock = np.zeros((1 << key_bits >> 5) + 1, np.uint32), threading.Lock()

    def add(self, tier: int, keys: Keys) -> bool:
        """Says whether it took them."""
        with self._lock:  # quicker than an atomic change for each key
            if self.tier in (None, tier):
                self.tier = tier
                _mark(self._words, signed(keys))
            return self.tier == tier

    def run(self, work: Work) -> Keys:
        words, parts = self._words, pieces(len(self._words), _PIECE)
        counts = work.map(lambda at: _count(words[at]), parts)
        work.require(8 * sum(counts))
        keys = np.empty(sum(counts), np.int64)
        outputs = np.split(keys, np.cumsum(counts[:-1], dtype=int))
        work.map(
            lambda job: list_bits(words[job[0]], 32 * job[0].start, job[1]), zip(parts, outputs)
        )
        return keys.view(np.uint64).reshape(-1, 1)


@kernel
def _mark(words: Array, keys: Array) -> None:
    words, keys = unwrapped((words, keys))
    for i in range(len(keys)):
        prefetch(words, keys[min(i + _AHEAD, len(keys) - 1)] >> 5)
        words[keys[i] >> 5] |= 1 << (keys[i] & 31)


@kernel
def _count(words: Array) -> int:
    total = 0
    for i in range(len(words)):
        total += bit_count(int(np.int64(words[i])))
    return total
