"""A tier's index: the map between its keys and its rows, which are 0, 1, 2 and so on."""

import bisect
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
import zstandard

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.runtime import jit
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work, pieces
from zermelo.store.search_tree import ABSENT, SearchTree

BLOCK = 1 << 15
FEWEST_TO_SQUEEZE = 1 << 25  # keys
_NO_GAPS = np.zeros(1, np.uint64)


class Column(Protocol):
    """An item for each row: an array, or the same in a file. A slice of it is an array."""

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, at: Any, /) -> Any: ...


class Finder(Protocol):
    """An index that is ready for many look-ups."""

    def rows(self, keys: Keys) -> Array:
        """Each key's row, or ABSENT."""

    def keys_at(self, rows: Array) -> Keys: ...


class Index(Protocol):
    @property
    def words(self) -> int:
        """In a key."""

    def __len__(self) -> int: ...

    def read(self, rows: slice) -> Keys: ...

    def row(self, key: int) -> int:
        """One key's row, or ABSENT."""

    def open(self, work: Work) -> Finder: ...


class Consecutive:
    """The index where each key is its own row."""

    words = 1

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def read(self, rows: slice) -> Keys:
        return np.arange(rows.start, rows.stop, dtype=np.uint64).reshape(-1, 1)

    def row(self, key: int) -> int:
        return key if key < self._count else ABSENT

    def open(self, work: Work) -> Finder:
        return self

    def rows(self, keys: Keys) -> Array:
        return np.where(keys[:, 0] < self._count, keys[:, 0].view(np.int64), ABSENT)

    def keys_at(self, rows: Array) -> Keys:
        return rows.astype(np.uint64).reshape(-1, 1)


class Block(NamedTuple):
    """Sorted keys as the gaps between them, word by word.

    The gaps are of a narrow type. Its greatest number means "see the next of `wide_gaps`".
    """

    gaps: Array
    wide_gaps: Array

    @classmethod
    def of(cls, keys: Keys) -> "Block":
        width = _best_width(keys.reshape(-1), keys.shape[1])
        gaps, wide_gaps = np.empty(keys.shape, f"u{width}"), np.empty(keys.size, np.uint64)
        escape = np.uint64(256**width - 1)
        count = _narrow(keys.reshape(-1), keys.shape[1], escape, gaps.reshape(-1), wide_gaps)
        return cls(gaps, wide_gaps[:count].copy())

    def keys(self) -> Keys:
        escape = np.iinfo(self.gaps.dtype).max
        if jit.is_compiling():  # a probe of a file compiles nothing
            keys = np.empty(self.gaps.shape, np.uint64)
            wide_gaps = self.wide_gaps if len(self.wide_gaps) else _NO_GAPS
            width = (0,) * self.gaps.shape[1]
            _add_up(self.gaps.reshape(-1), escape, wide_gaps, width, keys.reshape(-1))
            return keys
        keys = self.gaps.astype(np.uint64)
        keys.put(np.flatnonzero(self.gaps == escape), self.wide_gaps)
        return np.cumsum(keys, axis=0, out=keys)


@kernel
def _best_width(keys: Array, words: int) -> int:
    """In bytes, for the gaps of some flat keys. It goes by a sample."""
    in_one, in_two, in_four = 8, 8, 8
    for start in range(words, len(keys), 61 * words):
        for i in range(start, start + words):
            gap = keys[i] - keys[i - words] & 0xFFFFFFFFFFFFFFFF
            in_one += 1 + 8 * (gap >= 0xFF)
            in_two += 2 + 8 * (gap >= 0xFFFF)
            in_four += 4 + 8 * (gap >= 0xFFFFFFFF)
    return 1 if in_one <= min(in_two, in_four) else 2 if in_two <= in_four else 4


@kernel
def _narrow(keys: Array, words: int, escape: np.uint64, gaps: Array, wide_gaps: Array) -> int:
    """The arrays are flat. Returns how many gaps are wide."""
    keys, gaps, wide_gaps = unwrapped((keys, gaps, wide_gaps))
    count = 0
    for i in range(len(keys)):
        gap = keys[i] if i < words else keys[i] - keys[i - words] & 0xFFFFFFFFFFFFFFFF
        gaps[i], wide_gaps[count] = min(gap, escape), gap
        count += bool(gap >= escape)
    return count


@kernel
def _add_up(
    gaps: Array, escape: int, wide_gaps: Array, width: tuple[int, ...], keys: Array
) -> None:
    """There is at least one wide gap. A damaged block may have too few."""
    gaps, wide_gaps, keys = unwrapped((gaps, wide_gaps, keys))
    words, used = len(width), 0
    for i in range(len(gaps)):
        is_wide, wide = gaps[i] == escape, wide_gaps[min(used, len(wide_gaps) - 1)]
        keys[i] = wide if is_wide else gaps[i]
        used += is_wide
    for i in range(words, len(keys)):
        keys[i] = keys[i] + keys[i - words] & 0xFFFFFFFFFFFFFFFF


def place_of(key: int, ordered: Keys) -> int:
    """One key's place among sorted keys, or ABSENT."""
    keys = arrays.comparable(ordered)
    wanted = arrays.comparable(arrays.from_ints([key], ordered.shape[1]))[0]
    place: int = keys.searchsorted(wanted).item()
    return place if place < len(keys) and keys[place] == wanted else ABSENT


class Blocks(Protocol):
    def __getitem__(self, number: int, /) -> Block: ...


class _Squeezed:
    """Blocks that are compressed further, to a fifth or so. They take twice as long to read."""

    def __init__(self, blocks: list[Any]) -> None:
        self._blocks = blocks

    @staticmethod
    def squeeze(block: Block) -> list[Any]:
        # A copy, because the library's bytes have room for the worst case.
        return [(bytearray(zstandard.compress(a.data, 1)), a.dtype, a.shape) for a in block]

    def __getitem__(self, number: int) -> Block:
        return Block._make(
            np.frombuffer(zstandard.decompress(data), kind).reshape(shape)
            for data, kind, shape in self._blocks[number]
        )


class SortedKeys:
    """The index of keys in ascending order, in blocks of BLOCK, in memory or in a file."""

    def __init__(self, count: int, words: int, first_keys: list[int], blocks: Blocks) -> None:
        self._count, self.words, self.first_keys, self.blocks = count, words, first_keys, blocks
        self._recent: Callable[[int], Keys] = lru_cache(8)(lambda number: blocks[number].keys())

    @classmethod
    def of(cls, keys: Keys, work: Work) -> "SortedKeys":
        return cls.of_parts([[keys]], work)

    @classmethod
    def of_parts(cls, waves: Iterable[list[Keys]], work: Work, count: int = 0) -> "SortedKeys":
        """From keys that come in order, a few arrays at a time. Say how many, if they are many."""

        def compress(parts: list[Keys]) -> Any:
            work.advance()
            block = Block.of(parts[0] if len(parts) == 1 else np.concatenate(parts))
            return _Squeezed.squeeze(block) if count >= FEWEST_TO_SQUEEZE else block

        blocks, first_keys, rest, total = list[Any](), list[int](), list[Keys](), 0
        for wave in waves:
            work.require(sum(keys.nbytes for keys in wave) // 2)
            jobs, words = [], wave[0].shape[1]
            for keys in wave:
                for start in range(-(total % BLOCK), len(keys), BLOCK):
                    rest.append(keys[max(start, 0) : start + BLOCK])
                    if start + BLOCK <= len(keys):
                        jobs.append(rest)
                        rest = []
                total += len(keys)
            blocks += work.map(compress, jobs)
            first_keys += [arrays.to_ints(next(filter(len, job))[:1])[0] for job in jobs]
            rest = [keys.copy() for keys in rest if len(keys)]
        if rest:
            blocks.append(compress(rest))
            first_keys += arrays.to_ints(rest[0][:1])
        squeezed = count >= FEWEST_TO_SQUEEZE
        return cls(total, words, first_keys, _Squeezed(blocks) if squeezed else blocks)

    def __len__(self) -> int:
        return self._count

    def read(self, rows: slice) -> Keys:
        numbers = range(rows.start // BLOCK, -(-rows.stop // BLOCK))
        parts = [self.blocks[number].keys() for number in numbers]
        keys = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return keys[rows.start % BLOCK :][: rows.stop - rows.start]

    def row(self, key: int) -> int:
        number: int = bisect.bisect_right(self.first_keys, key) - 1
        if number < 0:
            return ABSENT
        place = place_of(key, self._recent(number))
        return ABSENT if place == ABSENT else number * BLOCK + place

    def open(self, work: Work) -> Finder:
        return SearchTree(self._count, self.words, self.read, pieces(self._count, BLOCK), work)


class PlainKeys:
    """Keys in ascending order, in one array."""

    def __init__(self, keys: Keys) -> None:
        self._keys, self.words = keys, keys.shape[1]

    def __len__(self) -> int:
        return len(self._keys)

    def read(self, rows: slice) -> Keys:
        return self._keys[rows]

    def row(self, key: int) -> int:
        return place_of(key, self._keys)
