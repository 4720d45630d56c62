"""Rows for keys in the order that they come, found again by hashing."""

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import low_product, prefetch
from zermelo.runtime.work import Work

_MIXER, _AHEAD = 0x2545F4914F6CDD1D, 16


class KeyRows:
    def __init__(self, words: int, work: Work) -> None:
        self._work, self._count = work, 0
        self._keys, self._slots = np.zeros((0, words), np.int64), np.zeros(1, np.uint32)

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Keys:
        return self._keys[: self._count].view(np.uint64)

    def find(self, keys: Keys) -> Array:
        """The row of each, or -1."""
        return self._rows(keys, False)

    def add(self, keys: Keys) -> Array:
        """The row of each. Those that are new get the next rows."""
        if (needed := self._count + len(keys)) > len(self._keys):
            old, room = self.keys, 1 << needed.bit_length()
            self._work.require(room * (8 + 8 * keys.shape[1]))
            self._keys, self._count = np.empty((room, keys.shape[1]), np.int64), 0
            self._slots = np.zeros(2 * room, np.uint32 if room < 1 << 32 else np.uint64)
            self._rows(old, True)
        return self._rows(keys, True)

    def _rows(self, keys: Keys, adds: bool) -> Array:
        rows, words = np.empty(len(keys), np.int64), np.ascontiguousarray(keys).view(np.int64)
        self._count = _probe(self._keys, self._slots, self._count, words, rows, adds)
        return rows


@kernel
def _probe(stored: Array, slots: Array, count: int, keys: Array, rows: Array, adds: bool) -> int:
    """A slot holds a row, counted from 1. Returns the number of rows."""
    last = len(slots) - 1
    for i in range(len(keys)):
        prefetch(slots, _hash(keys, min(i + _AHEAD, len(keys) - 1)) & last)
        slot = _hash(keys, i) & last
        while slots[slot] and not _is_same(stored, int(slots[slot]) - 1, keys, i):
            slot = slot + 1 & last
        if adds and not slots[slot]:
            for word in range(keys.shape[1]):
                stored[count, word] = keys[i, word]
            count += 1
            slots[slot] = count
        rows[i] = int(slots[slot]) - 1
    return count


@inline
def _hash(keys: Array, i: int) -> int:
    hashed = 0
    for word in range(keys.shape[1]):
        mixed = low_product(hashed ^ keys[i, word] ^ keys[i, word] >> 32, _MIXER)
        hashed = low_product(mixed ^ mixed >> 31, _MIXER) >> 23
    return hashed


@inline
def _is_same(a: Array, i: int, b: Array, j: int) -> bool:
    same = True
    for word in range(a.shape[1]):
        same &= a[i, word] == b[j, word]
    return same
