"""Python code on every core. Forked processes inherit the job, so nothing of it is pickled."""

import multiprocessing
import os
import random
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from zermelo.model.errors import ResourceError
from zermelo.runtime.work import pieces

T = TypeVar("T")
R = TypeVar("R")

_inherited: Callable[[Any], Any]  # in a worker


def in_forks(
    job: Callable[[T], R], tasks: Sequence[T], processes: int, prepare: Callable[[], object]
) -> Generator[R, None, None]:
    """The results, in order. Each process first calls `prepare`."""
    others, context = set(multiprocessing.active_children()), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes, context, _inherit, (job, prepare, random.getstate()))
    try:
        for wave in pieces(len(tasks), 256 * processes):
            # The other threads are idle, and hold no lock that a worker needs.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                results = pool.map(_run, tasks[wave])
            yield from results
    except BrokenProcessPool:
        raise ResourceError(
            "A process that ran the rules was killed, perhaps for memory."
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def can_fork() -> bool:
    is_offered = "fork" in multiprocessing.get_all_start_methods()
    return is_offered and not multiprocessing.current_process().daemon


def _inherit(job: Callable[[Any], Any], prepare: Callable[[], object], drawn: Any) -> None:
    global _inherited
    random.setstate(drawn)  # a fork reseeds it, which would look like a draw by the rules
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent sees to Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _inherited = job
    prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Any) -> Any:
    return _inherited(task)
