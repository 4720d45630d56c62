"""What runs on a worker. It keeps its compiled rules and its open tiers from task to task."""

import threading
from contextlib import ExitStack
from importlib.metadata import version

from zermelo.cluster.parcel import Parcel
from zermelo.disk.maker import CrewError, Maker, Task
from zermelo.runtime.work import Work

_lock = threading.Lock()  # one task at a time: each has threads of its own
_current: dict[str, tuple[Maker, Work, ExitStack]] = {}  # by its parcel's token


def make(parcel: Parcel, task: Task, release: str, threads: int | None, limit: int | None) -> bool:
    with _lock:
        if parcel.token not in _current:
            _end_the_last_job()
            with ExitStack() as stack:
                work = stack.enter_context(Work(threads, limit))
                _current[parcel.token] = _maker(parcel, release, work), work, stack.pop_all()
        maker, work, _ = _current[parcel.token]
        work.begin("making a piece on a worker")
        return maker.make(task)


def _end_the_last_job() -> None:
    """Its memory must be free before the next job's limit is set."""
    if _current:
        work, stack = _current.popitem()[1][1:]
        stack.close()
        work.join()


def _maker(parcel: Parcel, release: str, work: Work) -> Maker:
    if (own := version("zermelo")) != release:
        raise CrewError(f"A worker has zermelo {own}, and this is {release}. They must match.")
    order = parcel.opened()
    if not (order.shelf.folder.is_dir() and order.shelf.wait_for("layout")):
        raise CrewError(
            f"A worker cannot see {order.shelf.folder}. The work directory must be on storage that "
            "every worker has at that same path."
        )
    return Maker(order, order.stepper(work), work)
