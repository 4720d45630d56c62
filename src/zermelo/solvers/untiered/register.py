"""A hash table that numbers keys in the order that they come.

The keys lie in one array, by number. An entry of the table is 0, or a key's number + 1 below a
*tag*: some bits of its hash, which save most visits to the wrong key. Entries are probed in a row.

Any number of threads look keys up at once. They take turns only to enter the new ones.
"""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.runtime import memory
from zermelo.runtime.jit import (
    Array,
    fence,
    inline,
    kernel,
    low_product,
    prefetch,
    swap_if,
    unwrapped,
)
from zermelo.runtime.work import Work, pieces

_LOAD = 0.75  # the share of the table that may be used
_FIRST_CAPACITY = 1 << 16
_AHEAD = 16  # how many keys ahead to prefetch
_MOST_IN_32_BITS = 2**31
_NEW = -1


class FullError(Exception):
    """The register must grow, by at least the argument."""


class _Table(NamedTuple):
    entries: Array
    keys: Array  # flat, and signed
    number_bits: int
    width: tuple[int, ...]  # as long as a key has words, which compiles to a constant


class _Probes(NamedTuple):
    """Where the search for each key of a batch has got to."""

    keys: Array  # flat, and signed
    places: Array
    tags: Array
    numbers: Array


class Register:
    def __init__(self, words: int, work: Work) -> None:
        self._work, self._lock = work, threading.Lock()
        self._keys, self._count = np.empty((0, words), np.uint64), 0
        self._table: _Table | None = None
        self.grow(_FIRST_CAPACITY)

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Keys:
        return self._keys[: self._count]

    @property
    def number_type(self) -> np.dtype[np.integer]:
        """One that holds twice any number."""
        return np.dtype(np.uint32 if len(self._keys) < _MOST_IN_32_BITS else np.int64)

    def numbers(self, keys: Keys) -> Array:
        """Each key's number, giving the next ones to those that are new. Raises FullError."""
        table, probes = self._probes(keys)
        pending = np.arange(len(keys))
        while len(pending):
            pending = pending[: _look_up(table, probes, pending)]
        if len(new := np.flatnonzero(probes.numbers == _NEW)):
            with self._lock:
                if self._count + len(new) > len(self._keys):
                    raise FullError(len(new))
                self._count = _enter(table, probes, new, self._count)
        return probes.numbers

    def grow(self, capacity: int, convert: Callable[[Keys], Keys] = lambda keys: keys) -> None:
        """Make room for so many keys in all, perhaps of a new layout. No thread may be in here."""
        work, parts, self._table = self._work, pieces(self._count, 1 << 16), None
        words = convert(self._keys[: min(self._count, 1)]).shape[1]
        memory.give_back()
        work.require(8 * words * self._count)
        keys = np.empty((capacity, words), np.uint64)  # pages are only used as they are written
        work.map(lambda part: np.copyto(keys[part], convert(self._keys[part])), parts)
        self._keys = keys
        size, kind = 16 * int(capacity / _LOAD / 16 + 1), self.number_type
        work.require(size * kind.itemsize)
        self._table = _Table(np.zeros(size, kind), _flat(keys), capacity.bit_length(), (0,) * words)

        def enter(part: slice) -> None:
            _enter_distinct(*self._probes(keys[part]), part.start)
            work.advance()

        work.map(enter, parts)

    def _probes(self, keys: Keys) -> tuple[_Table, _Probes]:
        assert self._table is not None
        probes = _Probes(_flat(keys), *np.empty((3, len(keys)), np.int64))
        _hash(self._table, probes, 8 * self._table.entries.itemsize)
        return self._table, probes


def _flat(keys: Keys) -> Array:
    return keys.reshape(-1).view(np.int64)


@kernel
def _hash(table: _Table, probes: _Probes, entry_bits: int) -> None:
    probes, words = unwrapped(probes), len(table.width)
    tag_mask = (1 << min(entry_bits - table.number_bits, 24)) - 1
    for i in range(len(probes.places)):
        mixed = 0
        for at in range(i * words, (i + 1) * words):
            mixed = low_product(mixed ^ probes.keys[at] ^ probes.keys[at] >> 32, 0x5851F42D4C957F2D)
            mixed = low_product(mixed ^ mixed >> 31, 0x2545F4914F6CDD1D)
        probes.places[i] = (mixed >> 31) * (len(table.entries) >> 4) >> 28
        probes.tags[i] = mixed >> 7 & tag_mask


@kernel
def _look_up(table: _Table, probes: _Probes, pending: Array) -> int:
    """Try the next likely entry for each pending key. Those that met another key stay pending.

    Fetching the entry, reading it and comparing the key are some keys apart, so that none waits.
    """
    table, probes, pending = unwrapped(table), unwrapped(probes), unwrapped(pending)
    last, kept = len(pending) - 1, 0
    for step in range(len(pending) + _AHEAD):
        if step <= last:
            later = probes.places[pending[min(step + _AHEAD, last)]]
            prefetch(table.entries, later)
            prefetch(table.entries, later + 4)
            number = _likely(table, probes, pending[step])
            prefetch(table.keys, number * len(table.width))
        if step >= _AHEAD:
            i = pending[step - _AHEAD]
            if _is_other(table, probes, i):
                probes.places[i] = _after(table, probes.places[i])
                pending[kept] = i
                kept += 1
    return kept


@kernel
def _enter(table: _Table, probes: _Probes, new: Array, count: int) -> int:
    """Go on from where each search ended: since then, the key may have been entered."""
    table, probes, words = unwrapped(table), unwrapped(probes), len(table.width)
    for step in range(len(new)):
        prefetch(table.entries, probes.places[new[min(step + _AHEAD, len(new) - 1)]])
        i = new[step]
        _likely(table, probes, i)
        while _is_other(table, probes, i):
            probes.places[i] = _after(table, probes.places[i])
            _likely(table, probes, i)
        if probes.numbers[i] == _NEW:
            for word in range(words):
                table.keys[count * words + word] = probes.keys[i * words + word]
            fence()  # whoever sees the entry must see the key
            probes.numbers[i] = count
            count += 1
            table.entries[probes.places[i]] = probes.tags[i] << table.number_bits | count
    return count


@kernel
def _enter_distinct(table: _Table, probes: _Probes, first_number: int) -> None:
    table, probes = unwrapped(table), unwrapped(probes)
    for i in range(len(probes.places)):
        prefetch(table.entries, probes.places[min(i + 2 * _AHEAD, len(probes.places) - 1)])
        place, entry = probes.places[i], probes.tags[i] << table.number_bits | first_number + i + 1
        while table.entries[place] or not swap_if(table.entries, place, 0, entry):
            place = _after(table, place)


@inline
def _likely(table: _Table, probes: _Probes, i: int) -> int:
    """Move on to an entry that is empty or has the key's tag, and note its number, or _NEW."""
    place = probes.places[i]
    entry = int(np.int64(table.entries[place]))
    while (entry != 0) & (entry >> table.number_bits != probes.tags[i]):
        place = _after(table, place)
        entry = int(np.int64(table.entries[place]))
    probes.places[i], probes.numbers[i] = place, (entry & (1 << table.number_bits) - 1) - 1
    return int(probes.numbers[i])


@inline
def _is_other(table: _Table, probes: _Probes, i: int) -> bool:
    """Whether the number that is noted is another key's."""
    words, number, differs = len(table.width), probes.numbers[i], False
    for word in range(words):
        differs |= table.keys[max(number, 0) * words + word] != probes.keys[i * words + word]
    return bool(differs & (number != _NEW))


@inline
def _after(table: _Table, place: int) -> int:
    return place + 1 if place + 1 < len(table.entries) else 0
