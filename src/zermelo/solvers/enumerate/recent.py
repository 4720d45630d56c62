"""A cache of the keys that have been met, so that most repeats need not be sorted.

It may forget a key, and it never claims one that it was not given. An entry is one word, which with
its bucket's number determines the key. So threads share it with no lock.
"""

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import bit_count, low_product, prefetch, tagged_or_empty, unwrapped
from zermelo.runtime.work import Work

FEWEST_KEYS = 1 << 15  # in a frontier
_ENTRIES_A_KEY = 1.4  # of the frontier, at least
_MOST_BYTES = 1 << 30
_WAYS = 8  # entries in a bucket
_AHEAD = 32


class RecentKeys:
    @classmethod
    def for_successors(
        cls, frontier: int, key_bits: int, work: Work, old: "RecentKeys | None" = None
    ) -> "RecentKeys | None":
        """The old one, if it is large enough. None if none would help."""
        if frontier < FEWEST_KEYS or key_bits > 63:
            return old
        buckets = 1 << int(frontier * _ENTRIES_A_KEY / _WAYS).bit_length()
        held = old.entries.nbytes if old else 0
        room = min((work.spare() + held) // 3, _MOST_BYTES)
        while buckets > 1 and buckets * _WAYS * _entry_bytes(buckets, key_bits) > room:
            buckets >>= 1
        if old and len(old.entries) >= buckets * _WAYS:
            return old
        return cls(buckets, key_bits)

    def __init__(self, buckets: int, key_bits: int) -> None:
        self._is_narrow = _entry_bytes(buckets, key_bits) == 4
        self.entries = memory.aligned_zeros(buckets * _WAYS, "u4" if self._is_narrow else "i8")

    def take(self, keys: Keys) -> Array:
        """Remember them. Gives the places of those that it did not know."""
        places = np.empty(len(keys) + _AHEAD, np.int64)
        tag_bits = 32 if self._is_narrow else 63
        return places[: _take(self.entries, tag_bits, signed(keys), places) if len(keys) else 0]


def _entry_bytes(buckets: int, key_bits: int) -> int:
    return 4 if 1 << key_bits <= buckets << 32 else 8


@kernel
def _take(entries: Array, tag_bits: int, keys: Array, places: Array) -> int:
    """An entry is a key's low bits. The high ones are added to their hash, to choose a bucket."""
    entries, keys, places = unwrapped((entries, keys, places))
    tag_mask, last_bucket, count = ~(-1 << tag_bits), len(entries) // _WAYS - 1, 0
    for soon in range(len(keys) + _AHEAD):
        key = keys[min(soon, len(keys) - 1)]
        mixed = low_product(key & tag_mask, 0x5851F42D4C957F2D)
        mixed = low_product(mixed ^ mixed >> 32, 0x2545F4914F6CDD1D) >> 30
        places[soon] = (mixed + (key >> tag_bits) & last_bucket) * _WAYS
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
