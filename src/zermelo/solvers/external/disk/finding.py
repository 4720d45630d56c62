"""Doing a Find: the forward pass of `solvers`, between pieces."""

import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from zermelo.formats.solution_file import series, tables
from zermelo.formats.solution_file.container import Writer
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.enumerate.dense import Listing
from zermelo.solvers.enumerate.roots import add_roots
from zermelo.solvers.enumerate.tier_group import TierGroup
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.tasks import ROOTS, Find
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import BLOCK, SortedKeys
from zermelo.store.runs import Pile, Piles, union
from zermelo.store.table import Tier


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


class Finder:
    def __init__(
        self, stepper: CompiledStepper | DenseStepper, store: CheckpointStore, work: Work
    ) -> None:
        self._stepper, self._store, self._work = stepper, store, work
        self._runs = Runs(store, stepper.codec.words)

    def find(self, task: Find) -> bool:
        """False if the task was ill chosen: a group too large, or a range of a tier with cycles."""
        if isinstance(self._stepper, DenseStepper):
            return self._find_dense(self._stepper, task)
        stepper, work, piles = self._stepper, self._work, Piles(Pile)
        if task == ROOTS:
            add_roots(stepper, piles, _cannot_widen, work)
            nothing = np.zeros((0, stepper.codec.words), np.uint64)
            return self._write(
                task, Tier(0, SortedKeys.of(nothing, work), set(piles)), piles, set()
            )
        group = TierGroup(stepper, task.low, task.high, self._frontier(task), work)
        while len(group.frontier):
            if group.is_too_large:
                return False
            group.advance()
            if group.staying_arcs and not task.is_whole:
                return False
            work.require(group.bytes_to_solve())
        index = SortedKeys.of(union(group.seen.runs, work), work)
        group.seen.runs.clear()
        return self._write(task, Tier(task.low, index, group.leads_to), group.leaving, group.boxes)

    def _found_before(self, task: Find) -> Tier | None:
        """If only its runs are missing, so may its sources' be."""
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

    def _find_dense(self, stepper: DenseStepper, task: Find) -> bool:
        listing = Listing(stepper, self._work)
        if task == ROOTS:
            listing.mark_start()
            whole = stepper.codec.sizes if stepper.codec.rules.has_roots else listing.marks
            tier = Tier(0, Bitmap.of(0, np.zeros(0, np.uint32)), set(whole))
        else:
            for marks in self._marks(task):
                listing.bits(task.low)[:] |= marks[:].astype(np.uint32)
            tier = listing.close(task.low)
        return self._write(task, tier, listing.marks, listing.boxes)

    def _marks(self, task: Find) -> Iterator[Any]:
        if known := self._found_before(task):
            assert isinstance(known.index, Bitmap)
            yield from [known.index.bits] * bool(len(known.index))
            return
        for piece in map(self._store.open, task.sources):
            runs = (run for run in piece.directory["runs"] if run["tier"] == task.low)
            yield from (series.StoredArray(piece, run["marks"]) for run in runs)

    def _write(self, task: Find, tier: Tier, leaving: dict[int, Any], boxes: set[int]) -> bool:
        """The runs first: the piece of keys says that the task is done."""
        work, counted = self._work, self._work.positions
        with self._store.writing(task.runs) as (writer, directory):
            directory["runs"] = [self._run(writer, n, leaving.pop(n)) for n in sorted(leaving)]
        with self._store.writing(task.name) as (writer, directory):
            directory["tier"] = tables.write_tier(writer, tier, work)
            payoffs = map(self._stepper.boxes.payoff, boxes)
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


def _cannot_widen(error: NoKeyError) -> None:
    raise error
