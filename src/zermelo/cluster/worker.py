"""What runs on a worker. It keeps its compiled rules and its open tiers from task to task."""

import threading
from importlib.metadata import version

from zermelo.cluster.parcel import Parcel
from zermelo.disk.maker import CrewError, Maker, Task
from zermelo.runtime.work import Work

_lock = threading.Lock()  # one task at a time: each has threads of its own
_current: dict[str, tuple[Maker, Work]] = {}  # by its parcel's token


def make(parcel: Parcel, task: Task, release: str, threads: int | None, limit: int | None) -> bool:
    with _lock:
        if parcel.token not in _current:
            for _, earlier in _current.values():
                earlier.__exit__(None, None, None)
            _current.clear()
            work = Work(threads, limit)
            _current[parcel.token] = _maker(parcel, release, work), work
        maker, work = _current[parcel.token]
        work.begin("making a piece on a worker")
        return maker.make(task)


def _maker(parcel: Parcel, release: str, work: Work) -> Maker:
    if (own := version("zermelo")) != release:
        raise CrewError(f"A worker has zermelo {own}, and this is {release}. They must match.")
    order = parcel.opened()
    if not order.shelf.has("layout"):
        raise CrewError(
            f"A worker cannot see {order.shelf.folder}. The work directory must be on storage that "
            "every worker has at that same path."
        )
    return Maker(order, order.stepper(work), work)
