"""The unit of time, Y: the wall time of yardstick.c. A machine's speed drifts, so it is retaken."""

import os
import shlex
import time
from pathlib import Path

from measure import HERE, Run, RunError, measure

ANSWER = "positions 94910577, value -1, plies 24"
FRESH_SECONDS = 60


class YardstickError(Exception):
    """Without a unit, no job can be judged."""


class Yardstick:
    def __init__(self, scratch: Path) -> None:
        self.program = str(scratch / "yardstick")
        self.ended = float("-inf")
        compiler = shlex.split(os.environ.get("CC", "cc"))
        flags = ["-O3", "-march=native", "-DW=6", "-DH=4"]
        try:
            measure([*compiler, *flags, str(HERE / "yardstick.c"), "-o", self.program])
        except RunError as error:
            raise YardstickError(f"{error}. It needs a C compiler: name one in CC") from None

    def is_stale(self) -> bool:
        return time.monotonic() - self.ended > FRESH_SECONDS

    def run(self) -> Run:
        try:
            run = measure([self.program])
        except RunError as error:
            raise YardstickError(error) from None
        if run.output.strip() != ANSWER:
            raise YardstickError(f"wrong answer: {run.output.strip()}")
        self.ended = time.monotonic()
        return run
