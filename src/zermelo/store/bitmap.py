"""The index of a dense table: a bit for each of its numbers, set where a position has it.

Word w holds in its low half the bits of the numbers from 32 w on, and in its high half the count of
the bits before them. A position's row is the count of the bits before its own.
"""

import threading
import weakref
from collections.abc import Callable
from functools import cached_property

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.model.errors import VerificationError
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import bit_count
from zermelo.runtime.work import Work
from zermelo.store.index import Finder
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Column

MOST_NUMBERS = 2**31 - 1
_LOW = 0xFFFFFFFF

_being_read: object = None  # keeps a bitmap open from one batch to the next


class Bitmap:
    words = 1

    def __init__(self, first_key: int, count: int, bits: Column) -> None:
        self.first_key, self._count, self.bits = first_key, count, bits
        self._lock = threading.Lock()
        self._last_opened: Callable[[], _Opened | None] = lambda: None

    @classmethod
    def of(cls, first_key: int, bits: Array) -> "Bitmap":
        """From words of 32 bits."""
        words = counted(bits)
        total = int(words[-1] >> 32) + int(bits[-1]).bit_count() if len(words) else 0
        return cls(first_key, total, words)

    def __len__(self) -> int:
        return self._count

    def read(self, rows: slice) -> Keys:
        global _being_read
        _being_read = opened = self._opened()
        return opened.keys_at(np.arange(rows.start, rows.stop))

    def row(self, key: int) -> int:
        place, bit = divmod(key - self.first_key, 32)
        return row_in(int(self.bits[place]), bit) if 0 <= place < len(self.bits) else ABSENT

    def open(self, work: Work) -> Finder:
        return self._opened()

    def _opened(self) -> "_Opened":
        """It is shared while anyone holds it, and then freed: the bits may be from a file."""
        with self._lock:
            opened = self._last_opened() or _Opened(self.first_key, self._count, self.bits[:])
            self._last_opened = weakref.ref(opened)
        return opened


class _Opened:
    def __init__(self, first_key: int, count: int, words: Array) -> None:
        self._first_key, self._count, self._words = first_key, count, words

    def rows(self, keys: Keys) -> Array:
        rows = np.empty(len(keys), np.int64)
        _find_rows(self._words, self._first_key, signed(keys), rows)
        return rows

    def keys_at(self, rows: Array) -> Keys:
        keys = np.empty(len(rows), np.int64)
        _find_keys(self._words, self._starts, self._first_key, rows, keys)
        return keys.view(np.uint64).reshape(-1, 1)

    @cached_property
    def _starts(self) -> Array:
        """The word of every 32nd row. The counts are tested first: they may be from a file."""
        sound = Bitmap.of(0, self._words.astype(np.uint32))
        if len(sound) != self._count or not np.array_equal(sound.bits[:], self._words):
            raise VerificationError("The counts in a table's index are not those of its bits.")
        wanted = np.arange(0, self._count + 32, 32) << 32 | _LOW
        return (self._words.searchsorted(wanted, "right") - 1).astype(np.int32)


def counted(bits: Array) -> Array:
    """Words of 32 bits, each with the count of the bits before it."""
    words = np.empty(len(bits), np.int64)
    count_up(bits, 0, words)
    return words


@kernel
def count_up(bits: Array, before: int, words: Array) -> None:
    for i in range(len(bits)):
        word = int(np.int64(bits[i]))
        words[i] = before << 32 | word
        before += bit_count(word)


@inline
def row_in(word: int, bit: int) -> int:
    return (word >> 32) + bit_count(word & (1 << bit) - 1) if word >> bit & 1 else ABSENT


@kernel
def _find_rows(words: Array, first_key: int, keys: Array, rows: Array) -> None:
    for i in range(len(keys)):
        number = keys[i] - first_key
        is_inside = 0 <= number < 32 * len(words)
        rows[i] = row_in(words[number >> 5], number & 31) if is_inside else ABSENT


@kernel
def _find_keys(words: Array, starts: Array, first_key: int, rows: Array, keys: Array) -> None:
    for i in range(len(rows)):
        row = rows[i]
        low, high = int(starts[row >> 5]), int(starts[(row >> 5) + 1])
        while low < high:
            middle = (low + high + 1) >> 1
            low, high = (middle, high) if words[middle] >> 32 <= row else (low, middle - 1)
        before, bit = row - (words[low] >> 32), 0
        for step in (16, 8, 4, 2, 1):
            bit += step * (bit_count(words[low] & (1 << bit + step) - 1) <= before)
        keys[i] = first_key + 32 * low + bit
