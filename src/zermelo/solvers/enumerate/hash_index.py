"""A hash table that numbers keys as they come.

The keys lie in one array, by number. An entry of the table is 0, or a key's number + 1 below a
*tag*: some bits of its hash, which save most visits to the wrong key. A search begins at a group of
8 entries, which vector instructions read at once, and goes on until it meets its key or a 0.

Any number of threads look keys up at once. They take turns only to enter the new ones.
"""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys, signed
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import (
    bit_count,
    fence,
    low_product,
    prefetch,
    swap_if,
    tagged_or_empty,
    unwrapped,
)
from zermelo.runtime.work import Work, pieces

_LOAD, _GREATEST_LOAD = 0.85, 0.93  # shares of the table
_FIRST_CAPACITY = 1 << 16
_MOST_IN_32_BITS = 2**31
_RESERVE = 8  # times the keys that are needed. Pages are only used as they are written
_TOGETHER, _AHEAD = 1 << 11, 16  # keys that are looked up together, and how far to prefetch
_NEW, _FURTHER = -1, -2  # for a number: the search met a 0, or the end of a group


class FullError(Exception):
    """The index must grow, by at least the argument."""


class _Table(NamedTuple):
    entries: Array
    keys: Array  # flat, and signed
    number_bits: int
    tag_mask: int
    width: tuple[int, ...]  # as long as a key has words, which compiles to a constant


class _Searches(NamedTuple):
    """Where the search for each of some keys has got to."""

    rows: Array  # in the keys that were asked for
    places: Array
    tags: Array

    @classmethod
    def room_for(cls, count: int) -> "_Searches":
        return cls(*np.zeros((3, count + _AHEAD), np.int64))


class HashIndex:
    def __init__(self, words: int, work: Work) -> None:
        self._work, self._lock = work, threading.Lock()
        self._keys, self._count, self._most = np.empty((0, words), np.uint64), 0, 0
        self.grow(_FIRST_CAPACITY)

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Keys:
        return self._keys[: self._count]

    def numbers(self, keys: Keys) -> Array:
        """Each key's number, giving the next ones to those that are new. Raises FullError.

        Their type holds twice any number.
        """
        table, flat = self._table, signed(keys)
        numbers = np.empty(len(keys), table.entries.dtype)
        missing = _Searches(*np.empty((3, len(keys) + _AHEAD), np.int64))
        found = np.zeros(_TOGETHER + _AHEAD, np.int64)
        if count := _look_up(table, flat, numbers, _Searches.room_for(_TOGETHER), found, missing):
            with self._lock:
                if self._count + count > self._capacity:
                    raise FullError(count)
                self._count = _enter(table, flat, numbers, missing, count, self._count)
        return numbers

    def grow(self, capacity: int, convert: Callable[[Keys], Keys] | None = None) -> None:
        """Make room for so many keys in all, perhaps of a new layout. No thread may be in here."""
        work, self._capacity = self._work, capacity
        if convert or capacity > len(self._keys):
            self._most = 0
            vars(self).pop("_table", None)
            self._move_keys(convert or (lambda keys: keys))
        if capacity <= self._most:  # a little more is not worth a new table
            return
        vars(self).pop("_table", None)
        size = 8 * int(capacity / _LOAD / 8 + 1)
        bits = capacity.bit_length()
        self._most = min(int(size * _GREATEST_LOAD), (1 << bits) - 1)
        kind = np.dtype("u4" if self._most < _MOST_IN_32_BITS else "i8")
        work.require(size * kind.itemsize)
        tag_mask, width = (1 << min(8 * kind.itemsize - bits, 24)) - 1, (0,) * self._keys.shape[1]
        self._table = _Table(
            memory.aligned_zeros(size, kind), signed(self._keys), bits, tag_mask, width
        )

        def enter(part: slice) -> None:
            _enter_distinct(self._table, part.start, part.stop, _Searches.room_for(_TOGETHER))
            work.advance()

        work.map(enter, pieces(self._count, 1 << 18))

    def _move_keys(self, convert: Callable[[Keys], Keys]) -> None:
        work, old = self._work, self.keys
        words = convert(old[:1]).shape[1]
        work.require(8 * words * len(old))
        affordable = min(work.limit, memory.default_limit()) // (8 * words + 4)
        rows = max(min(_RESERVE * self._capacity, affordable), self._capacity)
        try:
            self._keys = new = np.empty((rows, words), np.uint64)
        except MemoryError:  # the system may count pages that are never used
            self._keys = new = np.empty((self._capacity, words), np.uint64)
        work.map(lambda part: np.copyto(new[part], convert(old[part])), pieces(len(old), 1 << 16))


@kernel
def _look_up(
    table: _Table, keys: Array, numbers: Array, live: _Searches, found: Array, missing: _Searches
) -> int:
    """Fill in the numbers of the keys that are there. Returns how many are `missing`.

    Each round reads an entry for every live search, and a little later the key that it names. It
    has no branch to guess at, so the reads overlap. New searches take the room of those that end.
    """
    table, keys, numbers, live, found, missing = unwrapped(
        (table, keys, numbers, live, found, missing)
    )
    begun = kept = lost = 0
    while kept or begun < len(numbers):
        more = min(_TOGETHER - kept, len(numbers) - begun)
        _begin(table, keys, begun, more, live, kept)
        begun, count, kept = begun + more, kept + more, 0
        for soon in range(count + _AHEAD):
            if soon < count:
                prefetch(table.entries, live.places[soon + _AHEAD])
                live.places[soon], found[soon] = _likely(table, live.places[soon], live.tags[soon])
                prefetch(table.keys, max(found[soon], 0) * len(table.width))
            if soon >= _AHEAD:
                i = soon - _AHEAD
                row, place, tag, number = live.rows[i], live.places[i], live.tags[i], found[i]
                numbers[row] = max(number, 0)
                missing.rows[lost], missing.places[lost], missing.tags[lost] = row, place, tag
                lost += number == _NEW
                live.rows[kept], live.tags[kept] = row, tag
                live.places[kept] = _after(table, place)
                kept += _must_go_on(table, number, keys, row)
    return lost


@kernel
def _enter(
    table: _Table, keys: Array, numbers: Array, missing: _Searches, lost: int, count: int
) -> int:
    """Go on from where each search ended: since then, the key may have been entered."""
    table, keys, numbers, missing = unwrapped((table, keys, numbers, missing))
    words = len(table.width)
    for i in range(lost):
        prefetch(table.entries, missing.places[min(i + _AHEAD, lost - 1)])
        row, tag = missing.rows[i], missing.tags[i]
        place, number = _likely(table, missing.places[i], tag)
        while _must_go_on(table, number, keys, row):
            place, number = _likely(table, _after(table, place), tag)
        if number == _NEW:
            for word in range(words):
                table.keys[count * words + word] = keys[row * words + word]
            fence()  # whoever sees the entry must see the key
            number, count = count, count + 1
            table.entries[place] = tag << table.number_bits | count
        numbers[row] = number
    return count


@kernel
def _enter_distinct(table: _Table, first: int, stop: int, live: _Searches) -> None:
    """The table's own keys, on any number of threads."""
    table, live = unwrapped((table, live))
    kept = 0
    while kept or first < stop:
        more = min(_TOGETHER - kept, stop - first)
        _begin(table, table.keys, first, more, live, kept)
        first, count, kept = first + more, kept + more, 0
        for i in range(count):
            prefetch(table.entries, live.places[i + _AHEAD])
            row, tag = live.rows[i], live.tags[i]
            place, number = _likely(table, live.places[i], table.tag_mask + 1)
            entry = tag << table.number_bits | row + 1
            if number != _NEW or not swap_if(table.entries, place, 0, entry):
                live.rows[kept], live.tags[kept] = row, tag
                live.places[kept] = _after(table, place)
                kept += 1


@inline
def _begin(table: _Table, keys: Array, row: int, count: int, live: _Searches, at: int) -> None:
    """Add searches for so many keys from `row` on, after the first `at` that are live."""
    words = len(table.width)
    for i in range(count):
        mixed = 0
        for word in range(words):
            key = keys[(row + i) * words + word]
            mixed = low_product(mixed ^ key ^ key >> 32, 0x5851F42D4C957F2D)
            mixed = low_product(mixed ^ mixed >> 31, 0x2545F4914F6CDD1D)
        live.rows[at + i], live.tags[at + i] = row + i, mixed >> 7 & table.tag_mask
        live.places[at + i] = (mixed >> 31) * (len(table.entries) >> 3) >> 32 << 3


@inline
def _likely(table: _Table, place: int, tag: int) -> tuple[int, int]:
    """The first entry from `place` on in its group that is 0 or has the tag, and its number."""
    marks = tagged_or_empty(table.entries, place & ~7, tag, table.number_bits) >> (place & 7)
    place = min(place + bit_count((marks & -marks) - 1 & 255), place | 7)
    entry = int(np.int64(table.entries[place]))
    return place, (entry & (1 << table.number_bits) - 1) - 1 if marks else _FURTHER


@inline
def _must_go_on(table: _Table, number: int, keys: Array, row: int) -> bool:
    words, differs = len(table.width), number == _FURTHER
    for word in range(words):
        differs |= table.keys[max(number, 0) * words + word] != keys[row * words + word]
    return bool(differs & (number != _NEW))


@inline
def _after(table: _Table, place: int) -> int:
    return place + 1 if place + 1 < len(table.entries) else 0
