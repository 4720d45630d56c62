"""Measure a whole process: its wall time, its peak memory, and what it keeps on disk."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
IS_SUPPORTED = hasattr(os, "wait4")  # the one way to learn an ended child's peak memory


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


class RunError(Exception):
    """The process failed, or gave a wrong answer."""


def measure(command: list[str], environment: dict[str, str] | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        try:
            process = subprocess.Popen(
                command, stdout=output, stderr=errors, env=environment, cwd=HERE.parent
            )
        except OSError as error:
            raise RunError(f"cannot run {command[0]}: {error.strerror}") from None
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RunError(f"exit status {process.returncode}: {errors.read()[-1000:].strip()}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * unit / 2**20, output.read())


def run_briefly(command: list[str], environment: dict[str, str], seconds: float) -> None:
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(
            command, capture_output=True, env=environment, cwd=HERE.parent, timeout=seconds
        )


@contextmanager
def watch_size(folder: Path) -> Iterator[list[int]]:
    """The bytes that the folder holds, taken twice a second."""
    sizes, done = [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with suppress(OSError):  # a piece was renamed meanwhile
                sizes.append(sum(path.stat().st_size for path in folder.rglob("*")))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield sizes
    finally:
        done.set()
