"""What runs on a worker. It keeps its compiled rules and its open tiers from task to task."""

import threading
from contextlib import ExitStack
from importlib.metadata import version

from zermelo.model.errors import UnsteadyRulesError
from zermelo.runtime import jit
from zermelo.runtime.work import Work
from zermelo.solvers.external.cluster.payload import Payload
from zermelo.solvers.external.disk.worker import OtherRulesError, Task, Worker, WorkerError

_lock = threading.Lock()  # one task at a time: each has threads of its own
_current: dict[str, tuple[Worker, Work, ExitStack]] = {}  # by its payload's token


def make(
    payload: Payload, task: Task, release: str, threads: int | None, limit: int | None
) -> object:
    with _lock:
        if payload.token not in _current:
            _end_the_last_job()
            with ExitStack() as stack:
                work = stack.enter_context(Work(threads, limit))
                _current[payload.token] = _worker(payload, release, work), work, stack.pop_all()
        worker, work, _ = _current[payload.token]
        jit.follow(work.policy)  # Dask may run each task on another thread
        work.begin("making a piece on a worker")
        try:
            return worker.make(task)
        except UnsteadyRulesError as error:
            if worker.spec.store.in_doubt:
                raise OtherRulesError(str(error)) from None
            raise


def _end_the_last_job() -> None:
    """Its memory must be free before the next job's limit is set."""
    if _current:
        work, stack = _current.popitem()[1][1:]
        stack.close()
        work.join()


def _worker(payload: Payload, release: str, work: Work) -> Worker:
    demand_release(release)
    spec, is_sure = payload.opened()
    spec = spec if is_sure else spec._replace(store=spec.store._replace(in_doubt=True))
    if not (spec.store.folder.is_dir() and spec.store.wait_for("layout")):
        raise WorkerError(
            f"A worker cannot see {spec.store.folder}. The work directory must be on storage that "
            "every worker has at that same path."
        )
    return Worker(spec, spec.stepper(work), work)


def demand_release(release: str) -> None:
    if (own := version("zermelo")) != release:
        raise WorkerError(f"A worker has zermelo {own}, and this is {release}. They must match.")
