"""Finding many keys that are narrow and crowded, by going straight to them.

The lowest level has a bit for each key, in words like those of `bitmap`, but only the words that
are not empty. The level above has a bit for each of those words, and so on. The top one has all its
words. A key's row in one level is its word in the next, so a search reads one word a level.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.store.bitmap import count_up, counted, row_in
from zermelo.store.index import BLOCK, Index
from zermelo.store.search_tree import ABSENT

_MOST_LEVELS = 4  # with more, a search tree is as quick
_MOST_WORDS = 0.85  # for each key, below the top: a search tree would be no smaller
_PIECE = 4 * BLOCK
_TOGETHER = 256


class _Words(NamedTuple):
    """What some keys that follow one another have in one level."""

    first: int  # the number of the first word, as if the empty ones were there too
    last: int
    bit_count: int  # of the bits that are set
    bits: Array


class Trie:
    @classmethod
    def of(cls, index: Index, work: Work) -> "Trie | None":
        """None if the keys are too few or too far apart, or if memory is short."""
        count = len(index)
        if index.words > 1 or not BLOCK <= count < 2**31 or work.spare() < 20 * count:
            return None
        greatest = int(index.read(slice(count - 1, count))[0, 0])
        levels = next(n for n in range(1, 14) if greatest >> 5 * n <= count // 4)
        if levels > _MOST_LEVELS:
            return None
        starts = np.linspace(0, count // BLOCK - 1, 3, dtype=int) * BLOCK
        sample = [_levels_of(index.read(slice(at, at + BLOCK)), levels)[0] for at in starts]
        words = sum(len(level.bits) for part in sample for level in part[:-1])
        return cls(index, levels, work) if words <= _MOST_WORDS * 3 * BLOCK else None

    def __init__(self, index: Index, levels: int, work: Work) -> None:
        self._index, self._work, self._lock = index, work, threading.Lock()
        self._keys: Keys | None = None
        parts = work.map(lambda at: _levels_of(index.read(at), levels), pieces(len(index), _PIECE))
        *lower, highest = zip(*(part for part, _ in parts))
        top = np.zeros(highest[-1].last + 1, np.uint32)
        for words, (_, places) in zip(highest, parts):
            top[places] |= words.bits
        self._levels = counted(top), *(_joined(level, work) for level in reversed(lower))

    def rows(self, keys: Keys) -> Array:
        rows = np.empty(len(keys), np.int64)
        _descend(self._levels, signed(keys), rows)
        return rows

    def keys_at(self, rows: Array) -> Keys:
        """Only the verifier asks, so the keys are read when it does."""
        with self._lock:
            if self._keys is None:
                self._work.require(8 * len(self._index))
                self._keys = np.empty((len(self._index), 1), np.uint64)
                for at in pieces(len(self._index), BLOCK):
                    self._keys[at] = self._index.read(at)
        return self._keys.take(rows, axis=0)


def _levels_of(keys: Keys, count: int) -> tuple[list[_Words], Array]:
    """From the lowest up, and the numbers of the words of the highest."""
    levels, numbers = [], signed(keys)
    for _ in range(count):
        places, bits = np.empty(len(numbers), np.int64), np.empty(len(numbers), np.uint32)
        size, numbers = len(numbers), places[: _gather(numbers, places, bits)]
        levels.append(_Words(int(numbers[0]), int(numbers[-1]), size, bits[: len(numbers)].copy()))
    return levels, numbers.copy()


def _joined(parts: Sequence[_Words], work: Work) -> Array:
    """One level's words. A part may begin in the word where the one before it ends."""
    level_bits, befores, total, last = list[Array](), list[int](), 0, -1
    for part in parts:
        bits, moved = part.bits, 0
        if part.first == last:
            total -= int(level_bits[-1][-1] & bits[0]).bit_count()  # they share a word below, too
            level_bits[-1][-1] |= bits[0]
            bits, moved = bits[1:], int(bits[0]).bit_count()
        if len(bits):
            level_bits.append(bits)
            befores.append(total + moved)
        total, last = total + part.bit_count, part.last
    words = np.empty(sum(map(len, level_bits)), np.int64)
    outputs = np.split(
        words, np.cumsum([len(bits_of_part) for bits_of_part in level_bits[:-1]], dtype=int)
    )
    work.map(lambda job: count_up(*job), zip(level_bits, befores, outputs))
    return words


@kernel
def _gather(numbers: Array, places: Array, bits: Array) -> int:
    numbers, places, bits = unwrapped((numbers, places, bits))
    last, place, word = -1, -1, 0
    for i in range(len(numbers)):
        is_new = numbers[i] >> 5 != place
        last, place, word = (
            last + is_new,
            numbers[i] >> 5,
            word & is_new - 1 | 1 << (numbers[i] & 31),
        )
        places[last], bits[last] = place, word
    return last + 1


@kernel
def _descend(levels: tuple[Array, ...], keys: Array, rows: Array) -> None:
    """Keys go down a level together, so that their cache misses overlap."""
    keys, rows = unwrapped((keys, rows))
    for start in range(0, len(keys), _TOGETHER):
        stop, shift = min(start + _TOGETHER, len(keys)), 5 * len(levels)
        for i in range(start, stop):
            rows[i] = keys[i] >> shift
        for level in range(len(levels)):
            words, below = unwrapped((levels[level], levels[min(level + 1, len(levels) - 1)]))
            shift -= 5
            for i in range(start, stop):
                is_inside = 0 <= rows[i] < len(words)
                rows[i] = row_in(words[rows[i]], keys[i] >> shift & 31) if is_inside else ABSENT
                prefetch(below, rows[i] if shift else 0)
