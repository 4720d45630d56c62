"""A limit on work that is counted, so that it is the same on every run."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_BUSY_MACHINE = 2  # how many times longer work may take while others use the processor


class SpentError(Exception):
    """The budget has run out."""


class Budget:
    """Steps are about calls to the rules. `seconds` is a backstop, which only slow rules meet."""

    def __init__(self, steps: float = math.inf, seconds: float = math.inf) -> None:
        self._whole = self._steps, self._seconds = steps, seconds
        self._began = self._processor_began = 0.0

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Run a block until it ends, or has spent this fraction of the budget."""
        self._steps, self._seconds = (fraction * limit for limit in self._whole)
        self._began, self._processor_began = time.monotonic(), time.thread_time()
        with suppress(SpentError):
            yield

    def spend(self, steps: float) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise SpentError
        if (waited := time.monotonic() - self._began) > self._seconds:
            worked = time.thread_time() - self._processor_began
            if max(worked, waited / _BUSY_MACHINE) > self._seconds:
                raise SpentError
