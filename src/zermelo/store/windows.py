"""Looking keys up in tiers that do not fit in memory.

They are opened a *window* at a time, which is a range of one tier's keys. A group of batches is
stepped again for each window that it touches, and keeps only what its arcs lead to.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.store.found import Arcs, Found
from zermelo.store.index import BLOCK, Index
from zermelo.store.joined import Part
from zermelo.store.search_tree import ABSENT
from zermelo.store.table import Table

A = TypeVar("A", bound=Arcs)
R = TypeVar("R")

_ARCS_A_BATCH = 1 << 18  # about the most
_WINDOW_SHARE, _GROUP_SHARE = 0.6, 0.3  # of the room


def bytes_a_key(index: Index) -> int:
    """In a SearchTree. A Trie is opened only where memory is ample."""
    return 9 * index.words


class _Window(NamedTuple):
    number: int  # its tier's
    rows: slice


@dataclass
class _Gathered:
    """What is known so far of one batch's arcs."""

    touched: set[int]  # the windows that they lead into
    is_found: Array
    columns: dict[str, Array]


class _Asked(NamedTuple):
    """A Finder in which each arc's key is at the arc's own place."""

    keys: Keys
    is_found: Array

    def rows(self, keys: Keys) -> Array:
        return np.where(self.is_found, np.arange(len(keys)), ABSENT)

    def keys_at(self, rows: Array) -> Keys:
        return self.keys[rows]


class Windows:
    def __init__(self, table: Table, numbers: Iterable[int], room: int, work: Work) -> None:
        self._table, self._work = table, work
        tiers = {number: table.tiers[number] for number in sorted(numbers)}
        self._any = next(iter(tiers.values()))
        self._types = {
            name: np.result_type(*{tier.columns[name].dtype for tier in tiers.values()})
            for name in self._any.columns
        }
        row_bytes = sum(kind.itemsize for kind in self._types.values())
        size = (
            int(room * _WINDOW_SHARE) // (bytes_a_key(self._any.index) + row_bytes) // BLOCK * BLOCK
        )
        self._group_size = max(
            int(room * _GROUP_SHARE) // (_ARCS_A_BATCH * (row_bytes + 1)), work.threads
        )
        self._windows: list[_Window] = []
        self._starts: dict[int, tuple[int, Array]] = {}  # a tier's first window, and the later keys
        for number, tier in tiers.items():
            cuts = pieces(len(tier.index), max(size, BLOCK))
            firsts = np.concatenate([tier.index.read(slice(c.start, c.start + 1)) for c in cuts])
            self._starts[number] = len(self._windows), arrays.comparable(firsts)[1:]
            self._windows += [_Window(number, rows) for rows in cuts]

    def visit(
        self,
        batches: list[slice],
        step: Callable[[slice], A],
        function: Callable[[slice, A, list[Found]], R],
    ) -> list[R]:
        def finish(job: tuple[slice, _Gathered]) -> R:
            arcs, gathered = step(job[0]), job[1]
            asked = _Asked(arcs.keys, gathered.is_found)
            found = Found(self._any, asked, gathered.columns, slice(None), asked.rows(arcs.keys))
            return function(job[0], arcs, [found] if len(arcs.keys) else [])

        results: list[R] = []
        for group in pieces(len(batches), self._group_size):
            begun = self._work.map(lambda rows: self._begin(step(rows)), batches[group])
            jobs = list(zip(batches[group], begun))
            for place in sorted(set().union(*(gathered.touched for gathered in begun))):
                self._gather(place, [job for job in jobs if place in job[1].touched], step)
            results += self._work.map(finish, jobs)
            del begun, jobs
        return results

    def _places(self, arcs: Arcs) -> Array:
        """Each arc's window, or -1."""
        places, lows = np.full(len(arcs.keys), -1), self._table.lows
        for number, (first, keys) in self._starts.items():
            inside = (arcs.tier >= lows[number]) | (number == 0)
            inside &= arcs.tier < lows[number + 1] if number + 1 < len(lows) else True
            places[inside] = first + keys.searchsorted(
                arrays.comparable(arcs.keys)[inside], "right"
            )
        self._work.advance()
        return places

    def _begin(self, arcs: Arcs) -> _Gathered:
        touched = set(np.flatnonzero(np.bincount(self._places(arcs) + 1)[1:]).tolist())
        columns = {name: np.zeros(len(arcs.keys), kind) for name, kind in self._types.items()}
        return _Gathered(touched, np.zeros(len(arcs.keys), bool), columns)

    def _gather(
        self, place: int, jobs: list[tuple[slice, _Gathered]], step: Callable[[slice], Arcs]
    ) -> None:
        number, rows = self._windows[place]
        tier = self._table.tiers[number]
        finder = Part(tier.index, rows).open(self._work)
        columns = {name: column[rows] for name, column in tier.columns.items()}

        def gather(job: tuple[slice, _Gathered]) -> None:
            arcs, gathered = step(job[0]), job[1]
            inside = np.flatnonzero(self._places(arcs) == place)
            found = finder.rows(asked := arcs.keys[inside])
            gathered.is_found[inside] = (finder.keys_at(found) == asked).all(axis=1)
            for name, column in columns.items():
                gathered.columns[name][inside] = column[found]

        self._work.map(gather, jobs)
