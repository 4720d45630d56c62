"""Finding the rows of keys that are known to be there, in under two bytes a key.

It is a monotone minimal perfect hash. A search tree finds a key's group of 15 rows. The group has a
byte of hash for each of its keys, and a seed under which those bytes all differ. A key that is not
there is mostly found absent, but not always, so no proof uses it.
"""

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import bit_count, low_product, prefetch, tagged_or_empty, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.store.index import BLOCK, Index
from zermelo.store.search_tree import ABSENT, SearchTree

_GROUP = 15
_AHEAD = 32


def bytes_needed(index: Index) -> int:
    return len(index) * (16 + 9 * index.words) // _GROUP


class Fingerprints:
    def __init__(self, index: Index, work: Work) -> None:
        self._count, self._width = len(index), (0,) * index.words
        groups = -(-len(index) // _GROUP)
        work.require(bytes_needed(index))
        self._bytes = memory.aligned_zeros(16 * (groups + 1), np.uint8)

        def last_keys(at: slice) -> Keys:
            keys = index.read(slice(_GROUP * at.start, min(_GROUP * at.stop, len(index))))
            _choose_seeds(
                signed(keys), self._width, self._bytes[16 * at.start :], np.zeros(256, "i8")
            )
            work.advance()
            return np.concatenate([keys[_GROUP - 1 : -1 : _GROUP], keys[-1:]])

        self._tree = SearchTree(groups, index.words, last_keys, pieces(groups, BLOCK), work)

    def rows(self, keys: Keys) -> Array:
        rows = self._tree.ranks(keys)
        _find(self._bytes, self._count, signed(keys), self._width, rows)
        return rows

    def keys_at(self, rows: Array) -> Keys:
        raise NotImplementedError


@inline
def _fingerprint(keys: Array, i: int, words: int, seed: int) -> int:
    """From 1 to 255."""
    mixed = seed
    for word in range(words):
        key = keys[i * words + word]
        mixed = low_product(mixed ^ key ^ key >> 32, 0x5851F42D4C957F2D)
        mixed = low_product(mixed ^ mixed >> 31, 0x2545F4914F6CDD1D)
    return ((mixed >> 31) * 255 >> 32) + 1


@kernel
def _choose_seeds(keys: Array, width: tuple[int, ...], groups: Array, stamps: Array) -> None:
    """Two seeds in three will do, so one of the 256 does."""
    keys, groups, stamps = unwrapped((keys, groups, stamps))
    count, attempt = len(keys) // len(width), 0
    for group in range(-(-count // _GROUP)):
        for seed in range(256):
            attempt, clashes = attempt + 1, 0
            for place in range(min(_GROUP, count - group * _GROUP)):
                byte = _fingerprint(keys, group * _GROUP + place, len(width), seed << 24)
                clashes += stamps[byte] == attempt
                groups[16 * group + place], stamps[byte] = byte, attempt
            groups[16 * group + _GROUP] = seed
            if not clashes:
                break


@kernel
def _find(groups: Array, count: int, keys: Array, width: tuple[int, ...], rows: Array) -> None:
    """`rows` comes with each key's group."""
    groups, keys, rows = unwrapped((groups, keys, rows))
    for i in range(len(rows)):
        prefetch(groups, 16 * rows[min(i + _AHEAD, len(rows) - 1)])
        at = 16 * rows[i]
        byte = _fingerprint(keys, i, len(width), int(np.int64(groups[at + _GROUP])) << 24)
        marks = tagged_or_empty(groups, at, byte, 0) | tagged_or_empty(groups, at + 8, byte, 0) << 8
        marks |= 1 << _GROUP
        place = bit_count((marks & -marks) - 1)
        row = _GROUP * rows[i] + place
        rows[i] = row if (place < _GROUP) & (row < count) else ABSENT
