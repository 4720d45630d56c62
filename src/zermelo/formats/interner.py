"""Number the distinct texts among millions of cells, with no Python object for each cell."""

import numpy as np

from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch
from zermelo.runtime.work import Work

EMPTY = -1  # the number of the empty text
_MASK = 0xFFFFFFFF
_AHEAD = 32  # cells between asking for memory and reading it


class Interner:
    """Texts are numbered from 0, in the order that they first come.

    The pool holds them end to end, each followed by a zero byte. A slot of the hash table is two
    words: `number << 32 | hash`, and the text's place in the pool, which is 0 if the slot is free.
    """

    def __init__(self, work: Work) -> None:
        self._work = work
        self._slots, self._pool = np.zeros(2 * 16, np.int64), np.zeros(1, np.uint8)
        self._count, self._used = 0, 1

    def __len__(self) -> int:
        return self._count

    def number(self, text: Array, starts: Array) -> Array:
        """The numbers of the cells that start at these places."""
        self._make_room(len(starts), len(text))
        numbers, hashes = np.empty(len(starts), np.int32), np.empty(len(starts), np.int64)
        self._count, self._used = _number(
            text, starts, hashes, numbers, self._slots, self._pool, self._count, self._used
        )
        return numbers

    def texts(self) -> list[str]:
        """Every text, by its number. No more can be numbered after this."""
        del self._slots
        self._work.require(72 * self._count + 3 * self._used)
        return str(self._pool[1 : self._used].data, "utf-8").split("\0")[:-1]

    def _make_room(self, texts: int, size: int) -> None:
        if self._used + size > len(self._pool):
            self._work.require(2 * (self._used + size))
            self._pool = np.pad(self._pool[: self._used], (0, self._used + 2 * size))
        if (words := 3 * (self._count + texts)) > len(self._slots):
            self._work.require(8 << words.bit_length())
            old, self._slots = self._slots, np.zeros(1 << words.bit_length(), np.int64)
            _move_slots(old, self._slots)


@inline
def _home(word: int, slots: Array) -> int:
    return 2 * (word & _MASK) & len(slots) - 1


@kernel
def _move_slots(old: Array, slots: Array) -> None:
    for source in range(0, len(old), 2):
        if old[source + 1]:
            slot = _home(old[source], slots)
            while slots[slot + 1]:
                slot = slot + 2 & len(slots) - 1
            slots[slot], slots[slot + 1] = old[source], old[source + 1]


@kernel
def _number(
    text: Array,
    starts: Array,
    hashes: Array,
    numbers: Array,
    slots: Array,
    pool: Array,
    count: int,
    used: int,
) -> tuple[int, int]:
    for cell in range(len(starts)):
        at, code = starts[cell] + 0, 0x811C9DC5
        while text[at]:
            code = (code ^ text[at]) * 0x01000193 & _MASK
            at += 1
        code = (code ^ code >> 15) * 0x2C1B3C6D & _MASK
        hashes[cell] = code ^ code >> 14
    for cell in range(len(starts)):
        if cell + 2 * _AHEAD < len(starts):
            prefetch(slots, _home(hashes[cell + 2 * _AHEAD], slots))
            prefetch(pool, slots[_home(hashes[cell + _AHEAD], slots) + 1])
        start, code = starts[cell], hashes[cell]
        if not text[start]:
            numbers[cell] = EMPTY
            continue
        slot = _home(code, slots)
        while slots[slot + 1]:
            if slots[slot] & _MASK == code:
                place, same = slots[slot + 1], 0
                while text[start + same] and text[start + same] == pool[place + same]:
                    same += 1
                if text[start + same] == pool[place + same]:
                    break
            slot = slot + 2 & len(slots) - 1
        if not slots[slot + 1]:
            slots[slot], slots[slot + 1] = count << 32 | code, used
            at = start + 0
            while text[at]:
                pool[used] = text[at]
                at, used = at + 1, used + 1
            count, used = count + 1, used + 1
        numbers[cell] = slots[slot] >> 32
    return count, used
