"""The transposition table: bounds on positions' scores, shared by the threads.

An *entry* is a whole key, an ordinal, and a word of details:

    bits 32-63  the distance        bits 10-15  the logarithm of the nodes that it cost
    bits 16-31  the draft           bits 2-9    the move that made the cut, from 1
    bit 1       an upper bound      bit 0       in use

The *draft* is how many plies were searched below the position, or SURE if no line was cut short.
A bucket is a version and a few entries. The version is odd while one is written, and a reader who
sees it change forgets what it read, so no hit is ever false.
"""

from typing import NamedTuple

import numpy as np

from zermelo.compiler.scan import MIXER
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import fence, low_product, prefetch, read_shared, swap_if
from zermelo.runtime.work import Work, pieces
from zermelo.searchers.table.scale import Score, exceeds

SURE = 0xFFFF
MISSED = -1  # for a draft: no entry answers the question
_FIRST_BUCKETS, _LEAST_GROWN = 1 << 12, 1 << 16
_GROWTH, _EFFORTS = 4, 64
# Most entries are cheap to find again, and past the processor's cache every look is slow.
_CACHED_BYTES, _CROWDING = 16 << 20, 16  # entries stored for each bucket, before it grows


class Entries(NamedTuple):
    words: Array  # int64
    shift: int  # a key's bucket is its hash shifted right by this
    width: tuple[int, ...]  # an item for each word of a key, so that its length is compiled in


class Table:
    """It starts small, as fresh memory is slow to come by, and grows as far as the limit allows."""

    def __init__(self, key_words: int, work: Work) -> None:
        self._work, self.entries = work, _empty(_FIRST_BUCKETS, (0,) * key_words)

    @property
    def capacity(self) -> int:
        """In entries, or a little over."""
        return len(self.entries.words) // (len(self.entries.width) + 2)

    def make_room(self, stored: int) -> None:
        """Call it while no thread searches."""
        old, work = self.entries, self._work
        buckets = 1 << 63 - old.shift
        crowding = 1 if old.words.nbytes < _CACHED_BYTES else _CROWDING
        if stored < crowding * buckets:
            return
        wanted = max(_GROWTH * buckets, _LEAST_GROWN)
        room = work.spare() * 3 // 4 // (8 * _bucket_words(old))
        if (grown := min(wanted, 1 << max(room.bit_length() - 1, 0))) > buckets:
            new = _empty(grown, old.width)
            work.map(lambda at: _move(old, at.start, at.stop, new), pieces(buckets, 1 << 18))
            self.entries = new

    def costliest(self, most: int) -> Array:
        """Up to so many entries, as rows. Call it while no thread searches."""
        counts, width = np.zeros(_EFFORTS + 1, np.int64), len(self.entries.width) + 2
        _copy_out(self.entries, _EFFORTS, counts, np.zeros((0, width), np.int64))
        totals = np.cumsum(counts[::-1])[::-1]
        least = int(np.argmax(totals <= most))
        _copy_out(self.entries, least, counts, rows := np.zeros((totals[least], width), np.int64))
        return rows

    def take(self, rows: Array) -> None:
        """Entries from another table."""
        while (before := self.entries) and len(rows) > 1 << 63 - before.shift:
            self.make_room(_CROWDING * len(rows))
            if self.entries is before:
                break
        _copy_in(self.entries, rows.reshape(-1))


@kernel
def _copy_out(entries: Entries, least_effort: int, counts: Array, rows: Array) -> None:
    """It also counts the entries of each effort."""
    size, entry_size, copied = _bucket_words(entries), len(entries.width) + 2, 0
    for bucket in range(0, len(entries.words), size):
        for entry in range(bucket + 1, bucket + size - entry_size + 1, entry_size):
            details = entries.words[entry + entry_size - 1]
            counts[details >> 10 & _EFFORTS - 1] += details & 1
            if details and details >> 10 & _EFFORTS - 1 >= least_effort:
                for word in range(entry_size):
                    rows[copied, word] = entries.words[entry + word]
                copied += 1


@kernel
def _copy_in(entries: Entries, rows: Array) -> None:
    width = len(entries.width)
    for at in range(0, len(rows), width + 2):
        hashed = hash_of(entries, rows, at)
        remember(entries, hashed, rows, at, rows[at + width], rows[at + width + 1])


def _empty(buckets: int, width: tuple[int, ...]) -> Entries:
    size = buckets * _bucket_words(Entries(np.zeros(0), 0, width))
    words = memory.aligned_zeros(size, np.int64)  # a bucket keeps to its own cache lines
    return Entries(words, 64 - buckets.bit_length(), width)


@kernel
def _move(old: Entries, start: int, stop: int, new: Entries) -> None:
    """A bucket splits into several, so every entry finds a place."""
    size, entry_size = _bucket_words(old), len(old.width) + 2
    for bucket in range(start * size, stop * size, size):
        for entry in range(bucket + 1, bucket + size - entry_size + 1, entry_size):
            if old.words[entry + entry_size - 1]:
                place = _bucket(new, hash_of(old, old.words, entry)) + 1
                while new.words[place + entry_size - 1]:
                    place += entry_size
                for word in range(entry_size):
                    new.words[place + word] = old.words[entry + word]


@inline
def _bucket_words(entries: Entries) -> int:
    return 8 if len(entries.width) == 1 else 16


@inline
def _bucket(entries: Entries, hashed: int) -> int:
    return (hashed >> entries.shift) * _bucket_words(entries)


@inline
def hash_of(entries: Entries, keys: Array, at: int) -> int:
    hashed = 0
    for word in range(len(entries.width)):
        mixed = low_product(hashed ^ keys[at + word], MIXER)
        hashed = low_product(mixed ^ mixed >> 31, MIXER)
    return hashed


@inline
def look_ahead(entries: Entries, hashed: int) -> None:
    for line in range(0, _bucket_words(entries), 8):
        prefetch(entries.words, _bucket(entries, hashed) + line)


@inline
def _is_about(entries: Entries, entry: int, keys: Array, at: int) -> bool:
    same = True
    for word in range(len(entries.width)):
        same &= read_shared(entries.words, entry + word) == keys[at + word]
    return same


@inline
def recall(
    entries: Entries, hashed: int, keys: Array, at: int, cut: Score, drafts: tuple[int, int]
) -> tuple[Score, int, int]:
    """A bound beyond the cut, with a draft in this range; that draft, or MISSED; a move to try."""
    words, bucket, width = entries.words, _bucket(entries, hashed), len(entries.width)
    version, found, found_draft, move = read_shared(words, bucket), (0, 0), MISSED, 0
    for entry in range(bucket + 1, bucket + _bucket_words(entries) - width - 1, width + 2):
        details = read_shared(words, entry + width + 1)
        if _is_about(entries, entry, keys, at) and details:
            score, draft = (read_shared(words, entry + width), details >> 32), details >> 16 & SURE
            move = max(move, details >> 2 & 0xFF)
            decides = exceeds(score, cut) != bool(details & 2)
            if decides and drafts[0] <= draft <= drafts[1] and draft > found_draft:
                found, found_draft = score, draft
    if version & 1 or read_shared(words, bucket) != version:
        return found, MISSED, 0
    return found, found_draft, move


@inline
def details_of(score: Score, cut: Score, draft: int, effort: int, move: int) -> int:
    kind = 1 if exceeds(score, cut) else 3
    return score[1] << 32 | draft << 16 | effort << 10 | (move if move < 256 else 0) << 2 | kind


@inline
def remember(
    entries: Entries, hashed: int, keys: Array, at: int, ordinal: int, details: int
) -> None:
    """It takes the place of the same bound of the same position, or else of the cheapest entry."""
    words, bucket, width = entries.words, _bucket(entries, hashed), len(entries.width)
    version = words[bucket] & ~1
    if not swap_if(words, bucket, version, version + 1):
        return
    place, least = 0, 1 << 16
    for entry in range(bucket + 1, bucket + _bucket_words(entries) - width - 1, width + 2):
        old = words[entry + width + 1]
        cost = (
            -1 if _is_about(entries, entry, keys, at) and old & 3 == details & 3 else old & 0xFC01
        )
        if cost < least:
            place, least = entry, cost
    for word in range(width):
        words[place + word] = keys[at + word]
    words[place + width], words[place + width + 1] = ordinal, details
    fence()
    words[bucket] = version + 2
