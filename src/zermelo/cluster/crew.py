"""A Dask cluster as a crew. Dask hands out the tasks, and gives a lost worker's to another."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any

import distributed

from zermelo.cluster import worker
from zermelo.cluster.address import Address
from zermelo.cluster.parcel import Parcel
from zermelo.disk.maker import Maker, Task
from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.runtime.work import Work, cores

_ANSWER_SECONDS, _POLL_SECONDS, _QUIET_SECONDS = 8, 0.2, 10
_LOOPBACK = "127.0.0.1"
_GO_ON = "The work so far is kept: give the same command to go on."


@contextmanager
def connected(address: Address, threads: int | None, work: Work) -> Iterator["Cluster"]:
    work.begin("connecting")
    work.advance()
    limit = work.limit if work.limit_is_chosen else None
    with ExitStack() as stack:
        stack.enter_context(_quietly())
        scheduler, processes = address.text, []
        if address.workers:
            scheduler = stack.enter_context(_local_scheduler()).scheduler_address
            processes = [
                stack.enter_context(_local_worker(scheduler)) for _ in range(address.workers)
            ]
            threads = threads or max(cores() // address.workers, 1)
            limit = limit or work.limit // address.workers
        client = _client(scheduler)
        stack.callback(_close, client)
        yield Cluster(client, processes, (version("zermelo"), threads, limit), work)


def _client(scheduler: str) -> Any:
    """On a thread of its own: Dask waits for ever on a port that accepts and then says nothing."""
    answers: SimpleQueue[Any] = SimpleQueue()

    def connect() -> None:
        try:
            answers.put(
                distributed.Client(scheduler, timeout=_ANSWER_SECONDS, set_as_default=False)
            )
        except Exception:
            answers.put(None)

    threading.Thread(target=connect, name="zermelo-connect", daemon=True).start()
    with suppress(Empty):
        if (client := answers.get(timeout=_ANSWER_SECONDS)) is not None:
            return client
    raise ZermeloError(f"No Dask scheduler answers at {scheduler}. Start one with: dask scheduler")


class Cluster:
    def __init__(
        self,
        client: Any,
        processes: list[subprocess.Popen[bytes]],
        terms: tuple[Any, ...],
        work: Work,
    ) -> None:
        self._client, self._processes, self._terms, self._work = client, processes, terms, work
        self._maker: Maker | None = None

    @property
    def size(self) -> int:
        with suppress(OSError):
            return max(len(self._processes), len(self._client.nthreads()), 1)
        return 1

    def run(self, maker: Maker, tasks: list[Task]) -> Iterator[tuple[Task, bool]]:
        try:
            if maker is not self._maker:
                self._maker, self._parcel = maker, Parcel.of(maker.order)
            yield from self._results(tasks)
        except distributed.KilledWorker as error:
            raise ResourceError(
                f"One piece has killed several workers, perhaps for lack of memory. {_GO_ON}"
            ) from error
        except (CancelledError, OSError) as error:
            raise ZermeloError(f"The scheduler was lost. {_GO_ON}") from error
        except ModuleNotFoundError as error:
            raise ZermeloError(
                f"A worker lacks the module {error.name}. Install it there."
            ) from error

    def _results(self, tasks: list[Task]) -> Iterator[tuple[Task, bool]]:
        submit = self._client.submit
        running = {
            submit(partial(worker.make, self._parcel, t, *self._terms), pure=False): t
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


@contextmanager
def _local_scheduler() -> Iterator[Any]:
    with distributed.LocalCluster(
        n_workers=0,
        host=_LOOPBACK,
        protocol="tcp",
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster


@contextmanager
def _local_worker(scheduler: str) -> Iterator[subprocess.Popen[bytes]]:
    """A process that does not run the caller's script again. It ends with its scheduler."""
    options = f"--host {_LOOPBACK} --nthreads 1 --no-nanny --memory-limit 0 --death-timeout 30"
    command = [
        sys.executable,
        "-P",
        "-m",
        "distributed.cli.dask_worker",
        scheduler,
        *options.split(),
    ]
    command += ["--no-dashboard", "--dashboard-address", f"{_LOOPBACK}:0"]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def _quietly() -> Iterator[None]:
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)


def _close(client: Any) -> None:
    with suppress(Exception):
        client.close()
