"""The workspace in a work directory. It makes checkpoints within a task, and shares out its jobs.

A part is written once and never changed. It is deleted when the latest checkpoint does not name it.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from zermelo.formats.solution_file import tables
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.stored import StoredArrays, StoredKeys, read_array, write_array
from zermelo.solvers.external.disk.tasks import Call, Find, Solve, digest
from zermelo.steppers.stepper import Stepper
from zermelo.store.index import SortedKeys
from zermelo.store.runs import Packed
from zermelo.store.workspace import H, J, Kept, R, Workspace

CHECKPOINT_SECONDS = 10.0
_CHECKPOINT_SHARE = 0.05  # the most of the time that checkpoints may take
_MEASURING_SECONDS = 1.0
_LITTLE_DISK = 256 << 20


class Coordinator(Protocol):
    @property
    def workers(self) -> int: ...

    def share(self, calls: list[Call]) -> Iterator[tuple[Call, list[Any]]]:
        """Each call and its results, as they end."""

    def recount(self) -> None:
        """Parts have been written or deleted."""


class DiskWorkspace(Workspace):
    is_durable = True

    def __init__(self, stepper: Stepper, work: Work, store: CheckpointStore) -> None:
        super().__init__(stepper, work)
        self._store, self.is_shared = store, store.is_shared
        self.coordinator: Coordinator | None = None  # on a worker there is none
        # Work for other rules is neither taken up nor deleted.
        self._prefix = f"part-{digest(store.stamp.job)[:4]}"
        self._has_written = False

    @contextmanager
    def doing(self, task: Find | Solve) -> Iterator[None]:
        """If the block ends well, the task's parts have served."""
        self._task, self._state = task, f"state-{digest(self._store.stamp.job, task.name)}"
        self._due, self._has_written = time.monotonic() + CHECKPOINT_SECONDS, False
        self._measured, self._saved_bytes = time.monotonic(), 0
        yield
        if self._has_written:
            self._store.discard(self._state)
            self._delete_all_but(set())

    @property
    def threads(self) -> int:
        return self.work.threads * (self.coordinator.workers if self.coordinator else 1)

    def map(
        self,
        function: Callable[[H, J], R],
        host: H,
        jobs: Sequence[J],
        then: Callable[[R], Any] = lambda result: result,
        is_large: bool = True,
    ) -> list[Any]:
        if not (self.is_shared and self.coordinator and is_large and len(jobs) > 1):
            return super().map(function, host, jobs, then)
        self._has_written = True
        cuts = pieces(len(jobs), max(len(jobs) // (4 * self.coordinator.workers), 1))
        calls = [Call(self._task, function, jobs[at]) for at in cuts]
        ended = {id(call): [*map(then, some)] for call, some in self.coordinator.share(calls)}
        return [result for call in calls for result in ended[id(call)]]

    def keep(self, arrays: Sequence[Array]) -> Kept:
        with self._store.writing(name := self._new_name()) as (writer, directory):
            directory["arrays"] = [write_array(writer, array, self.work) for array in arrays]
        return StoredArrays(self._store, name)

    def keep_keys(self, keys: Keys) -> SortedKeys:
        index = super().keep_keys(keys)
        with self._store.writing(name := self._new_name()) as (writer, directory):
            entry = tables.write_index(writer, index, self.work)
            directory["runs"] = [{"count": len(index), "keys": entry}]
        return StoredKeys(self._store, name, 0, index.words)

    def has_room(self, size: int) -> bool:
        return True

    def save(self, method: str, state: Callable[[], Any]) -> None:
        if (began := time.monotonic()) < self._due and not self._has_doubled():
            return
        self._has_written, named = True, set[str]()
        whole = state()  # which may write parts
        with self._store.writing(self._state) as (writer, directory):
            directory["state"] = _entry(whole, writer, named, self.work)
            directory |= {"method": method, "needs": sorted(named)}
        took = time.monotonic() - began  # not the deleting, which takes longer the later it is
        self._delete_all_but(named)
        pause = CHECKPOINT_SECONDS and max(CHECKPOINT_SECONDS, took / _CHECKPOINT_SHARE)
        self._due, self._saved_bytes = time.monotonic() + pause, self._bytes_on_disk()

    def _has_doubled(self) -> bool:
        """The size on disk, since the last checkpoint. Only the next one frees the old parts."""
        if time.monotonic() < self._measured + _MEASURING_SECONDS:
            return False
        self._measured = time.monotonic()
        return self._has_written and self._bytes_on_disk() > 2 * self._saved_bytes + _LITTLE_DISK

    def _bytes_on_disk(self) -> int:
        return sum(map(self._store.size_of, [self._state, *self._parts()]))

    def _parts(self) -> set[str]:
        return {name for name in self._store.names() if name.startswith(self._prefix)}

    def restore(self, method: str) -> Any:
        if not self._store.has(self._state):
            return None
        self._has_written, piece = True, self._store.open(self._state)
        is_ours = piece.directory.get("method") == method  # other options may choose another
        if not (is_ours and all(map(self._store.has, piece.directory["needs"]))):
            return None
        return self._read(piece.directory["state"], piece)

    def _read(self, entry: Any, piece: Reader) -> Any:
        match entry:
            case list():
                return [self._read(item, piece) for item in entry]
            case {"array": array}:
                return read_array(piece, array)
            case {"kept": name}:
                return StoredArrays(self._store, name)
            case {"run": segments}:
                return Packed([StoredKeys(self._store, *segment) for segment in segments])
        return entry

    def _new_name(self) -> str:
        self._has_written = True
        return self._prefix + os.urandom(6).hex()

    def _delete_all_but(self, needed: set[str]) -> None:
        for name in self._parts() - needed:
            self._store.discard(name)
        if self.coordinator:
            self.coordinator.recount()


def _entry(state: Any, writer: Writer, named: set[str], work: Work) -> Any:
    match state:
        case list() | tuple():
            return [_entry(item, writer, named, work) for item in state]
        case np.ndarray():
            return {"array": write_array(writer, state, work)}
        case StoredArrays():
            named.add(state.name)
            return {"kept": state.name}
        case Packed():
            segments: Any = state.segments
            named.update(segment.name for segment in segments)
            return {"run": [(keys.name, keys.number, keys.words) for keys in segments]}
    return state
