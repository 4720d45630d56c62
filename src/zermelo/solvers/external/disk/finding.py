"""Doing a Find: load an enumerator from earlier pieces, run it, and write what it found."""

import bisect
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from zermelo.formats.solution_file import series, tables
from zermelo.formats.solution_file.container import Writer
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.dense import Dense
from zermelo.solvers.enumerate.sorting import Sorting
from zermelo.solvers.enumerate.tier_group import TierGroup
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.tasks import ROOTS, Find
from zermelo.solvers.plan import SOLVERS, Plan
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import BLOCK, SortedKeys
from zermelo.store.runs import Pile, union
from zermelo.store.tier import Tier

R = TypeVar("R")


class Runs:
    """The sorted keys that earlier pieces lead to."""

    def __init__(self, store: CheckpointStore, words: int) -> None:
        self._store, self._words = store, words
        self._of_piece = lru_cache(1024)(self._read)

    def into(self, task: Find) -> Iterator[SortedKeys]:
        for source in task.sources:
            yield from self._of_piece(source, task.low, task.high)

    def _read(self, source: str, low: int, high: int) -> list[SortedKeys]:
        piece = self._store.open(source)
        wanted = (run for run in piece.directory["runs"] if low <= run["tier"] <= high)
        found: Any = [tables.read_index(piece, r["keys"], r["count"], self._words) for r in wanted]
        return list(found)


class _SortingOneTask(Sorting):
    """The layout of the keys is the whole job's. Only a whole tier may have moves inside it."""

    is_whole = True

    def _gives_up(self, group: TierGroup) -> bool:
        return group.is_too_large or bool(group.staying_arcs and not self.is_whole)

    def _with_room(self, job: Callable[[], R], group: TierGroup | None = None) -> R:
        return job()


class Finder:
    def __init__(self, plan: Plan, stepper: Any, store: CheckpointStore, work: Work) -> None:
        self._plan, self._stepper, self._store, self._work = plan, stepper, store, work
        self._runs = Runs(store, stepper.codec.words)

    def find(self, task: Find) -> bool:
        """False if its tiers are too large for one group, or its range is of a tier with cycles."""
        kind = Dense if self._plan.enumerator == "dense" else _SortingOneTask
        enumerator = kind(self._stepper, self._work, SOLVERS[self._plan.solver][0].bytes_needed)
        if task == ROOTS:
            nothing = SortedKeys.of(np.zeros((0, self._stepper.codec.words), np.uint64), self._work)
            return self._write(task, Tier(0, nothing, enumerator.add_roots()), enumerator)
        if isinstance(enumerator, Dense):
            for marks in self._marks(task):
                enumerator.bits(task.low)[:] |= marks[:].astype(np.uint32)
        else:
            enumerator.is_whole = task.is_whole
            enumerator.waiting[task.low].runs.append(self._frontier(task))
        tier = enumerator.find(task.low, task.high)
        if tier is None or (task.low in tier.leads_to and not task.is_whole):
            return False
        return self._write(task, tier, enumerator)

    def _found_before(self, task: Find) -> Tier | None:
        """Missing runs are made again from the stored keys: those of its sources may be gone."""
        if not self._store.has(task.name):
            return None
        piece = self._store.open(task.name)
        return tables.read_tier(piece, piece.directory["tier"], self._stepper.codec.words)

    def _frontier(self, task: Find) -> Keys:
        work, pile = self._work, Pile()
        known: Any = self._found_before(task)
        pile.add(np.zeros((0, self._stepper.codec.words), np.uint64), work)
        for run in [known.index] if known else self._runs.into(task):
            first = max(bisect.bisect_right(run.first_keys, task.start or 0) - 1, 0)
            end = (
                len(run.first_keys)
                if task.stop is None
                else bisect.bisect_left(run.first_keys, task.stop)
            )
            if first < end:
                pile.add(_within(_read(run, first, end, work), task), work)
        return union(pile.runs, work)

    def _marks(self, task: Find) -> Iterator[Any]:
        if known := self._found_before(task):
            assert isinstance(known.index, Bitmap)
            yield from [known.index.bits] * bool(len(known.index))
            return
        for piece in map(self._store.open, task.sources):
            runs = (run for run in piece.directory["runs"] if run["tier"] == task.low)
            yield from (series.StoredArray(piece, run["marks"]) for run in runs)

    def _write(self, task: Find, tier: Tier, enumerator: Dense | Sorting) -> bool:
        """The runs first: the piece of keys says that the task is done."""
        work, counted, leaving = self._work, self._work.positions, enumerator.waiting
        with self._store.writing(task.runs) as (writer, directory):
            directory["runs"] = [self._run(writer, n, leaving.pop(n)) for n in sorted(leaving)]
        with self._store.writing(task.name) as (writer, directory):
            directory["tier"] = tables.write_tier(writer, tier, work)
            payoffs = map(self._stepper.boxes.payoff, enumerator.boxes)
            directory["payoffs"] = sorted(map(series.number_text, payoffs))
        work.positions = counted
        return True

    def _run(self, writer: Writer, tier: int, leaving: Any) -> dict[str, Any]:
        work = self._work
        if not isinstance(leaving, Pile):
            return {"tier": tier, "marks": series.write_array(writer, leaving, work)}
        keys = union(leaving.runs, work)
        leaving.runs.clear()
        entry = tables.write_index(writer, SortedKeys.of(keys, work), work)
        return {"tier": tier, "count": len(keys), "keys": entry}


def _read(run: SortedKeys, first: int, end: int, work: Work) -> Keys:
    """The keys of a range of blocks."""
    size = min(end * BLOCK, len(run)) - first * BLOCK
    work.require(8 * run.words * size)
    keys = np.empty((size, run.words), np.uint64)

    def read(at: slice) -> None:
        keys[at] = run.blocks[first + at.start // BLOCK].keys()

    work.map(read, pieces(size, BLOCK))
    return keys


def _within(keys: Keys, task: Find) -> Keys:
    def place(key: int) -> int:
        wanted = arrays.comparable(arrays.from_ints([key], keys.shape[1]))
        return int(arrays.comparable(keys).searchsorted(wanted)[0])

    return keys[place(task.start or 0) : None if task.stop is None else place(task.stop)]
