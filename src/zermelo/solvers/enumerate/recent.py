"""A cache of the keys that have been met, so that most repeats need not be sorted.

It may forget a key, and it never claims one that it was not given. For a key of up to 63 bits, an
entry is one word, which with its bucket's number determines the key. So threads share it with no
lock. A longer key is stored whole, and the threads take turns.
"""

import threading

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import bit_count, low_product, prefetch, tagged_or_empty, unwrapped
from zermelo.runtime.work import Work

FEWEST_KEYS = 1 << 15  # in a frontier
_ENTRIES_A_KEY = 1.4  # of the frontier, at least
_MOST_BYTES = 1 << 30
_WAYS, _LONG_WAYS = 8, 4  # entries in a bucket
_AHEAD = 32


class RecentKeys:
    @classmethod
    def for_successors(
        cls, frontier: int, key_bits: int, work: Work, old: "RecentKeys | None" = None
    ) -> "RecentKeys | None":
        """The old one, if it is large enough. None if none would help."""
        if frontier < FEWEST_KEYS:
            return old
        count = max(1 << int(frontier * _ENTRIES_A_KEY).bit_length(), _WAYS)
        room = min((work.spare() + (old._entries.nbytes if old else 0)) // 3, _MOST_BYTES)
        while count > _WAYS and count * _entry_bytes(count, key_bits) > room:
            count >>= 1
        return old if old and old._count >= count else cls(count, key_bits)

    def __init__(self, count: int, key_bits: int) -> None:
        """`count` is a power of 2."""
        size = _entry_bytes(count, key_bits)
        self._count, self._is_long, self._lock = count, key_bits > 63, threading.Lock()
        self._entries = memory.aligned_zeros(count * max(size // 8, 1), "u4" if size == 4 else "i8")

    def take(self, keys: Keys) -> Array:
        """Remember them. Gives the places of those that it did not know."""
        places, entries = np.empty(len(keys) + _AHEAD, np.int64), self._entries
        if not len(keys):
            return places[:0]
        if not self._is_long:
            return places[: _take(entries, min(8 * entries.itemsize, 63), signed(keys), places)]
        with self._lock:
            return places[: _take_long(entries, (0,) * keys.shape[1], signed(keys), places)]


def _entry_bytes(count: int, key_bits: int) -> int:
    return 4 if 1 << key_bits <= count // _WAYS << 32 else 8 * max(-(-key_bits // 64), 1)


@inline
def _mixed(word: int) -> int:
    mixed = low_product(word ^ word >> 32, 0x5851F42D4C957F2D)
    return low_product(mixed ^ mixed >> 32, 0x2545F4914F6CDD1D)


@kernel
def _take(entries: Array, tag_bits: int, keys: Array, places: Array) -> int:
    """An entry is a key's low bits. The high ones are added to their hash, to choose a bucket."""
    entries, keys, places = unwrapped((entries, keys, places))
    tag_mask, last_bucket, count = ~(-1 << tag_bits), len(entries) // _WAYS - 1, 0
    for soon in range(len(keys) + _AHEAD):
        key = keys[min(soon, len(keys) - 1)]
        places[soon] = ((_mixed(key & tag_mask) >> 30) + (key >> tag_bits) & last_bucket) * _WAYS
        prefetch(entries, places[soon])
        if soon < _AHEAD:
            continue
        i = soon - _AHEAD
        bucket, tag = places[i], keys[i] & tag_mask
        marks = tagged_or_empty(entries, bucket, tag, 0)
        at = bucket + (bit_count((marks & -marks) - 1) if marks else i & _WAYS - 1)
        if (entries[at] != tag) | (tag == 0):  # a needless write would take the line from a thread
            entries[at], places[count] = tag, i
            count += 1
    return count


@kernel
def _take_long(entries: Array, width: tuple[int, ...], keys: Array, places: Array) -> int:
    """A new key goes first in its bucket, and the oldest drops out. One of all 0 is never known."""
    entries, keys, places = unwrapped((entries, keys, places))
    words, count = len(width), 0
    total, last_bucket = len(keys) // words, len(entries) // (_LONG_WAYS * words) - 1
    for soon in range(total + _AHEAD):
        mixed = 0
        for word in range(words):
            mixed = _mixed(mixed ^ keys[min(soon, total - 1) * words + word])
        places[soon] = (mixed >> 30 & last_bucket) * _LONG_WAYS * words
        for line in range(0, _LONG_WAYS * words, 8):
            prefetch(entries, places[soon] + line)
        if soon < _AHEAD:
            continue
        bucket, key, is_known, any_bits = places[soon - _AHEAD], (soon - _AHEAD) * words, False, 0
        for way in range(_LONG_WAYS):
            difference = 0
            for word in range(words):
                difference |= entries[bucket + way * words + word] ^ keys[key + word]
                any_bits |= keys[key + word]
            is_known |= difference == 0
        if not (is_known and any_bits):
            for at in range(bucket + _LONG_WAYS * words - 1, bucket + words - 1, -1):
                entries[at] = entries[at - words]
            for word in range(words):
                entries[bucket + word] = keys[key + word]
            places[count] = soon - _AHEAD
            count += 1
    return count
