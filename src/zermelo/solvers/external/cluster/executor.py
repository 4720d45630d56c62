"""A Dask cluster as an executor. Dask hands out the tasks, and gives a lost worker's to another."""

import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import distributed

from zermelo.model.errors import ResourceError
from zermelo.runtime.work import Work
from zermelo.solvers.external.cluster import remote
from zermelo.solvers.external.cluster.payload import Payload
from zermelo.solvers.external.disk.worker import Task, Worker, WorkerError

_POLL_SECONDS, _QUIET_SECONDS = 0.2, 10
_GO_ON = "The work so far is kept: give the same command to go on."


class Cluster:
    def __init__(
        self,
        client: Any,
        processes: list[subprocess.Popen[bytes]],
        terms: tuple[Any, ...],
        work: Work,
    ) -> None:
        self._client, self._processes, self._terms, self._work = client, processes, terms, work
        self._worker: Worker | None = None

    @property
    def size(self) -> int:
        with suppress(OSError):
            return max(len(self._processes), len(self._client.nthreads()), 1)
        return 1

    def submit(self, function: Callable[..., Any], *arguments: Any, near: str | None = None) -> Any:
        """A future of one call. The release, the threads and the memory limit are added to it."""
        where = {"workers": [near], "allow_other_workers": True} if near else {}
        return self._client.submit(partial(function, *arguments, *self._terms), pure=False, **where)

    def run(self, worker: Worker, tasks: list[Task]) -> Iterator[tuple[Task, Any]]:
        try:
            if worker is not self._worker:
                self._worker, self._payload = worker, Payload.of(worker.spec)
            yield from self._results(tasks)
        except distributed.KilledWorker as error:
            raise ResourceError(
                f"One piece has killed several workers, perhaps for lack of memory. {_GO_ON}"
            ) from error
        except (CancelledError, OSError) as error:
            raise WorkerError(f"The scheduler was lost. {_GO_ON}") from error
        except ModuleNotFoundError as error:
            raise WorkerError(
                f"A worker lacks the module {error.name}. Install it there."
            ) from error

    def _results(self, tasks: list[Task]) -> Iterator[tuple[Task, Any]]:
        submit = self._client.submit
        running = {
            submit(partial(remote.make, self._payload, t, *self._terms), pure=False): t
            for t in tasks
        }
        ended: SimpleQueue[Any] = SimpleQueue()
        for future in running:
            future.add_done_callback(ended.put)
        failure, last_news = None, time.monotonic()
        while running:
            with suppress(Empty):
                future, last_news = ended.get(timeout=_POLL_SECONDS), time.monotonic()
                try:
                    yield running.pop(future), future.result()
                except Exception as error:
                    failure = failure or error
            self._watch(time.monotonic() - last_news)
        if failure:
            raise failure

    def _watch(self, quiet_seconds: float) -> None:
        if self._processes and all(process.poll() is not None for process in self._processes):
            raise ResourceError(f"Every worker has died, perhaps for lack of memory. {_GO_ON}")
        if quiet_seconds > _QUIET_SECONDS and not self._client.nthreads():
            self._work.note = "The cluster has no worker. Waiting for one: dask worker ADDRESS"
        self._work.advance()
