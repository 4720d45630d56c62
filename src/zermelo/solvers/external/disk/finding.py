"""Doing a Find: load an enumerator from earlier pieces, run it, and write what it found."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from zermelo.formats.solution_file import series, tables
from zermelo.formats.solution_file.container import Writer
from zermelo.solvers.enumerate.dense import Dense
from zermelo.solvers.enumerate.sorting import Sorting
from zermelo.solvers.enumerate.tier_group import TierGroup
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.stored import StoredKeys
from zermelo.solvers.external.disk.tasks import ROOTS, Find
from zermelo.solvers.plan import SOLVERS, Plan
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import Index, SortedKeys
from zermelo.store.joined import JoinedKeys
from zermelo.store.runs import Packed, Pile, Run, index_of, union
from zermelo.store.tier import Tier
from zermelo.store.workspace import Workspace

R = TypeVar("R")


class Sources:
    """The sorted keys that earlier pieces lead to."""

    def __init__(self, store: CheckpointStore, words: int) -> None:
        self._store, self._words = store, words
        self._of_piece = lru_cache(1024)(self._read)

    def into(self, task: Find) -> Iterator[SortedKeys]:
        for source in task.sources:
            yield from self._of_piece(source, task.low, task.high)

    def _read(self, source: str, low: int, high: int) -> list[SortedKeys]:
        runs = self._store.open(source).directory["runs"]
        wanted = (n for n, run in enumerate(runs) if low <= run["tier"] <= high)
        return [StoredKeys(self._store, source, number, self._words) for number in wanted]


class _SortingOneTask(Sorting):
    """The layout of the keys is the whole job's. Only a whole tier may have moves inside it."""

    is_whole = True

    def _gives_up(self, group: TierGroup) -> bool:
        return group.is_too_large or bool(group.staying_arcs and not self.is_whole)

    def _with_room(self, job: Callable[[], R], group: TierGroup | None = None) -> R:
        return job()

    def _index(self, runs: list[Run]) -> Index:
        return _to_write(runs, self.space)


class Finder:
    def __init__(self, plan: Plan, space: Workspace, store: CheckpointStore) -> None:
        self._plan, self._space, self._store, self._work = plan, space, store, space.work
        self._words = space.stepper.codec.words
        self._sources = Sources(store, self._words)

    def find(self, task: Find) -> bool:
        """False if its tiers are too large for one group, or its range is of a tier with cycles.

        A range has been cut to fit in memory. A whole tier may be of any size.
        """
        stepper, work = self._space.stepper, self._work
        space = self._space if task.is_one_tier else Workspace(stepper, work)
        kind = Dense if self._plan.enumerator == "dense" else _SortingOneTask
        enumerator = kind(space, SOLVERS[self._plan.solver][0].bytes_needed)
        if task == ROOTS:
            nothing = SortedKeys.of(np.zeros((0, self._words), np.uint64), work)
            return self._write(task, Tier(0, nothing, enumerator.add_roots()), enumerator)
        if isinstance(enumerator, Dense):
            for marks in self._marks(task):
                enumerator.bits(task.low)[:] |= marks[:].astype(np.uint32)
        else:
            enumerator.is_whole = task.is_whole
            enumerator.waiting[task.low].runs.append(self._frontier(task, space))
        tier = enumerator.find(task.low, task.high)
        if tier is None or (task.low in tier.leads_to and not task.is_whole):
            return False
        return self._write(task, tier, enumerator)

    def _found_before(self, task: Find) -> Tier | None:
        """Missing runs are made again from the stored keys: those of its sources may be gone."""
        if not self._store.has(task.name):
            return None
        piece = self._store.open(task.name)
        return tables.read_tier(piece, piece.directory["tier"], self._words)

    def _frontier(self, task: Find, space: Workspace) -> Run:
        known: Any = self._found_before(task)
        sources = [known.index] if known else self._sources.into(task)
        runs: list[Run] = [np.zeros((0, self._words), np.uint64)]
        runs += [Packed([source]) for source in sources if len(source)]
        return union(runs, space, low=task.start, high=task.stop)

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
            directory["runs"] = [
                self._run(writer, n, leaving.pop(n), enumerator.space) for n in sorted(leaving)
            ]
        with self._store.writing(task.name) as (writer, directory):
            directory["tier"] = tables.write_tier(writer, tier, work)
            payoffs = map(self._space.stepper.boxes.payoff, enumerator.boxes)
            directory["payoffs"] = sorted(map(series.number_text, payoffs))
        work.positions = counted
        return True

    def _run(self, writer: Writer, tier: int, leaving: Any, space: Workspace) -> dict[str, Any]:
        if not isinstance(leaving, Pile):
            return {"tier": tier, "marks": series.write_array(writer, leaving, self._work)}
        index = _to_write(leaving.runs, space)
        leaving.runs.clear()
        return {
            "tier": tier,
            "count": len(index),
            "keys": tables.write_index(writer, index, self._work),
        }


def _to_write(runs: list[Run], space: Workspace) -> Index:
    """A packed run is read as it is written."""
    run = union(runs, space)
    return JoinedKeys(run.segments) if isinstance(run, Packed) else index_of([run], space)
