"""Joining a Dask cluster, or starting one on this computer."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any

import distributed

from zermelo.model.errors import ZermeloError
from zermelo.runtime.work import Work, cores
from zermelo.solvers.external.cluster.address import Address
from zermelo.solvers.external.cluster.executor import Cluster

_ANSWER_SECONDS = 8
_LOOPBACK = "127.0.0.1"


@contextmanager
def connected(address: Address, threads: int | None, work: Work) -> Iterator[Cluster]:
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
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", scheduler]
    command += [*options.split(), "--no-dashboard", "--dashboard-address", f"{_LOOPBACK}:0"]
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
