"""Indexes and columns that are cut from others, or joined from several."""

import bisect
from collections.abc import Iterator, Sequence, Sized
from itertools import accumulate
from typing import Any

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.runtime.work import Work, pieces
from zermelo.store.index import BLOCK, Column, Finder, Index, SortedKeys
from zermelo.store.search_tree import ABSENT, SearchTree


class Part:
    """The index of a range of another's rows."""

    def __init__(self, whole: Index, rows: slice) -> None:
        self._whole, self._start, self._count = whole, rows.start, rows.stop - rows.start
        self.words = whole.words

    def __len__(self) -> int:
        return int(self._count)

    def read(self, rows: slice) -> Keys:
        return self._whole.read(slice(self._start + rows.start, self._start + rows.stop))

    def row(self, key: int) -> int:
        row = self._whole.row(key) - self._start
        return int(row) if 0 <= row < self._count else ABSENT

    def open(self, work: Work) -> Finder:
        return SearchTree(self._count, self.words, self.read, pieces(self._count, BLOCK), work)


class _Joined:
    def __init__(self, parts: Sequence[Sized]) -> None:
        self._starts = [0, *accumulate(map(len, parts))]

    def __len__(self) -> int:
        return self._starts[-1]

    def _spans(self, start: int, stop: int) -> Iterator[tuple[int, slice]]:
        """Each part that holds some of these rows, and which of its own they are."""
        starts = self._starts
        for part in range(bisect.bisect_right(starts, start) - 1, bisect.bisect_left(starts, stop)):
            yield (
                part,
                slice(max(start - starts[part], 0), min(stop, starts[part + 1]) - starts[part]),
            )


class JoinedKeys(_Joined):
    """Sorted keys in parts, none of them empty, that follow one another."""

    def __init__(self, parts: Sequence[SortedKeys]) -> None:
        super().__init__(parts)
        self._parts, self.words = parts, parts[0].words
        self._first_keys = [part.first_keys[0] for part in parts]

    def read(self, rows: slice) -> Keys:
        spans = self._spans(rows.start, rows.stop)
        return np.concatenate([self._parts[part].read(own) for part, own in spans])

    def row(self, key: int) -> int:
        part = bisect.bisect_right(self._first_keys, key) - 1
        row = ABSENT if part < 0 else self._parts[part].row(key)
        return ABSENT if row == ABSENT else self._starts[part] + row

    def open(self, work: Work) -> Finder:
        blocks = [
            slice(start + block.start, start + block.stop)
            for start, part in zip(self._starts, self._parts)
            for block in pieces(len(part), BLOCK)
        ]
        return SearchTree(len(self), self.words, self.read, blocks, work)


class JoinedColumn(_Joined):
    def __init__(self, parts: Sequence[Column]) -> None:
        super().__init__(parts)
        self._parts, self.dtype = parts, np.result_type(*{part.dtype for part in parts})

    def __getitem__(self, at: int | slice) -> Any:
        if not isinstance(at, slice):
            ((part, own),) = self._spans(at, at + 1)
            return self._parts[part][own.start]
        start, stop, _ = at.indices(len(self))
        items = np.empty(stop - start, self.dtype)
        for part, own in self._spans(start, stop):
            items[self._starts[part] + own.start - start :][: own.stop - own.start] = self._parts[
                part
            ][own]
        return items
