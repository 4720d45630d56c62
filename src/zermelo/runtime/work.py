"""One job's threads, memory limit and progress."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import TracebackType
from typing import NamedTuple, Self, TypeVar

from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.runtime import cgroups, jit, malloc, memory

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 1024
BYTES_A_THREAD = 40 << 20  # for a batch, and the arrays that are made from it
_HEADROOM = 8 << 20  # for what is allocated between two checks
_LARGE = 256 << 20  # so large an array is not made from freed memory, so that is given back first
_NUMBA_BYTES = 120 << 20  # what loading Numba and compiling the kernels adds to the process
_LEAST_SHARE = 1 << 12
_CHECK_SECONDS = 0.02
_FASTEST_GROWTH = 20 << 30  # bytes a second: the nearer the limit, the sooner the next check


class Forecast(NamedTuple):
    """What a long solve expects. Until every position is found, it may be out by a few times."""

    positions: int
    memory: int  # bytes, at the peak
    seconds: float  # from now on


class Progress(NamedTuple):
    """Where a job stands. `total` is None until the number of positions is known."""

    phase: str
    positions: int
    total: int | None
    seconds: float  # in this phase
    memory: int  # resident bytes
    note: str | None  # such as why the rules are running interpreted
    forecast: Forecast | None = None
    earlier: int = 0  # of the positions, those that a run before this one found


class CutShortError(Exception):
    """See `Work.until`."""


class Work:
    def __init__(
        self,
        threads: int | None = None,
        memory_limit: int | str | None = None,
        report: Callable[[Progress], None] | None = None,
    ) -> None:
        self._trimmed = 0  # bytes, after memory was last given back
        if threads is None:
            threads = min(cores(), MAX_THREADS)
        if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
            raise ZermeloError(f"threads must be from 1 to {MAX_THREADS}, not {threads!r}.")
        self.limit = (
            memory.default_limit() if memory_limit is None else memory.parse_size(memory_limit)
        )
        self.limit_is_chosen = memory_limit is not None
        fitting = (self.limit - memory.resident()) // (2 * BYTES_A_THREAD)
        self.threads = max(min(threads, fitting), 1)
        self.ran_out = False  # of memory
        self.advice = ""  # what else the user could try if memory runs out
        self.note: str | None = None
        self.forecast: Forecast | None = None
        # Called while no thread works, with the sizes of the current tier's layers so far.
        self.between_waves: Callable[[Sequence[int]], None] = lambda layers: None
        self.detail = self.step = ""  # said after the phase: where the backend is, and the method
        self._report = report
        self.policy = jit.Policy(jit.is_compiling(), self._before_numba)
        self._own = own = threading.local()
        self._pool = ThreadPoolExecutor(self.threads, "zermelo", _enlist, (own, self.policy))
        self._next_check = 0.0
        self._stopped = False
        self._is_enough: Callable[[], bool] = lambda: False
        self.begin("starting")

    def __enter__(self) -> Self:
        self._outer_policy = jit.follow(self.policy)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stopped = True
        jit.follow(self._outer_policy)
        self._pool.shutdown(wait=False, cancel_futures=True)
        if isinstance(error, MemoryError):
            raise self._out_of_memory("the system refused to give more") from None

    def join(self) -> None:
        """After the job: wait until its threads have ended, and their memory is free."""
        self._pool.shutdown()
        gc.collect()
        malloc.give_back()

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """The results in order. Of several errors, the earliest item's is raised."""
        items = list(items)
        if len(items) == 1 or self.threads == 1 or hasattr(self._own, "is_in_pool"):
            return [function(item) for item in items]
        futures = [self._pool.submit(function, item) for item in items]
        try:
            return [future.result() for future in futures]
        except BaseException as error:
            running = [future for future in futures if not future.cancel()]
            if isinstance(error, Exception):  # the caller may go on, so nothing may linger
                for future in running:
                    future.exception()
            raise

    def drain(self, function: Callable[[T], R], items: list[T]) -> list[R]:
        """Like `map`, from the last item. It empties the list, so each is freed once it is used."""
        return self.map(lambda _: function(items.pop()), range(len(items)))

    def begin(self, phase: str, total: int | None = None) -> None:
        self._phase, self._total = phase, total
        self._began = time.monotonic()
        self.positions = self.earlier = 0
        self._next_check = 0.0

    @contextmanager
    def until(self, is_enough: Callable[[], bool]) -> Iterator[None]:
        """Within this block, `advance` raises CutShortError soon after the condition holds."""
        outer = self._is_enough
        self._is_enough = lambda: is_enough() or outer()
        try:
            yield
        finally:
            self._is_enough = outer

    def skip(self, positions: int) -> None:
        """Leave out of the total some that were done earlier."""
        self._total = self._total and self._total - positions

    def advance(self, positions: int = 0) -> None:
        """Count positions as done. Call it often: it also keeps an eye on memory."""
        self.positions += positions
        if self._stopped:
            raise KeyboardInterrupt
        if (now := time.monotonic()) >= self._next_check:
            if self._is_enough():
                raise CutShortError
            self.require(0)
            spare_seconds = (self.limit - memory.resident()) / _FASTEST_GROWTH
            self._next_check = now + min(_CHECK_SECONDS, spare_seconds)
            self._tell(
                self._phase + self.detail + self.step,
                self.positions,
                self._total,
                now - self._began,
            )

    def report_now(self) -> None:
        self._next_check = 0.0
        self.advance()

    def relay(self, progress: Progress) -> None:
        """Pass on the progress of a job within this one."""
        if self._report:
            self._report(progress)

    def require(self, size: int, step: str = "going on") -> None:
        """Stop unless `size` more bytes fit under the limit."""
        resident = memory.resident()
        # Near the limit, memory that is freed but not given back soon adds up to the headroom.
        is_near = 8 * resident > 7 * self.limit and resident > self._trimmed + self.limit // 32
        if resident + size + _HEADROOM <= self.limit and not is_near and size < _LARGE:
            return
        malloc.give_back()
        self._trimmed = memory.resident()
        if (needed := memory.resident() + size + _HEADROOM) > self.limit:
            self.refuse(step, needed)

    def require_in_all(self, size: int) -> None:
        """Stop unless a later step, which frees what is in hand now, has room for so many bytes."""
        if size > self.limit:
            self.refuse("solving it", size)

    def spare(self) -> int:
        """How many more bytes fit under the limit."""
        if 2 * memory.resident() > self.limit:
            malloc.give_back()
        return max(self.limit - memory.resident() - _HEADROOM, 0)

    def shared_out(self, count: int, most: int) -> list[slice]:
        """Pieces of up to `most` items, and smaller if a thread would else have none."""
        return pieces(count, min(max(-(-count // self.threads), _LEAST_SHARE), most))

    def share(self, most: int, bytes_each: int) -> int:
        """How many items each thread may have in hand at once: `most`, unless memory is short."""
        fitting = self.spare() // (4 * self.threads * bytes_each)
        self.require(self.threads * bytes_each * (count := min(most, max(fitting, _LEAST_SHARE))))
        return count

    def batch_size(self, most: int) -> int:
        """`most`, unless memory is short. It leaves room for a batch with unusually many arcs."""
        fitting = most * self.spare() // (2 * self.threads * BYTES_A_THREAD)
        return min(max(fitting, most // 8, 1), most)

    def compile_kernels(self) -> None:
        """Get ready for large work."""
        self.policy.compiles = True

    def _before_numba(self) -> None:
        if "numba" not in sys.modules:
            self.require(_NUMBA_BYTES, "compiling the solver")
        self._next_check = 0.0
        self._tell("compiling the solver, for this run and later ones", 0, None, 0.0)

    def _tell(self, phase: str, positions: int, total: int | None, seconds: float) -> None:
        if self._report:
            state = memory.resident(), self.note, self.forecast, min(self.earlier, positions)
            self._report(Progress(phase, positions, total, seconds, *state))

    def refuse(self, step: str, needed: int) -> None:
        size, limit = memory.format_size(needed), memory.format_size(self.limit)
        need = "more" if size == limit else f"{size} or more"
        raise self._out_of_memory(f"{step} needs {need}, and the limit is {limit}")

    def _out_of_memory(self, cause: str) -> ResourceError:
        self.ran_out = True
        total = "" if self._total is None else f" of {self._total:,}"
        return ResourceError(
            f"Out of memory while {self._phase}{self.detail}, after {self.positions:,}{total} "
            f"positions: {cause}. Raise --memory, or solve a smaller game.{self.advice}"
        )


def _enlist(own: threading.local, policy: jit.Policy) -> None:
    """A thread of the pool must not wait for the pool, so its own maps run on it alone."""
    own.is_in_pool = True
    jit.follow(policy)


def with_fewer_threads_if_need_be(
    job: Callable[[Work], R],
    threads: int | None,
    memory_limit: int | str | None,
    report: Callable[[Progress], None] | None,
) -> R:
    """If memory runs out, and the threads may have held a fair share of it, it begins again."""
    if memory_limit is not None:  # otherwise a caller's process is left as it is
        malloc.use_one_arena()
    while True:
        work = Work(threads, memory_limit, report)
        try:
            with work:
                return job(work)
        except ResourceError:
            may_help = work.threads > 1 and 8 * work.threads * BYTES_A_THREAD > work.limit
            if not (work.ran_out and may_help):
                raise
        threads = max(work.threads // 4, 1)
        work.join()


def pieces(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min([len(allowed(0)) if allowed else os.cpu_count() or 1, *cgroups.cores()])
