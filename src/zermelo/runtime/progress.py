"""The `progress` argument, and what `progress=True` shows."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from zermelo.model.text import printable_lines
from zermelo.runtime import memory
from zermelo.runtime.work import Forecast, Progress, Work

Report = Callable[[Progress], None]
ProgressOption = bool | Report | None

# Seconds before the first line, and between lines.
_LIVE_PACE = (1.0, 0.2)
_PLAIN_PACE = (2.0, 5.0)
_UNITS = (86_400, "days"), (3600, "h"), (60, "min")
_WORTH_CORRECTING = 1.2  # times a forecast's positions or memory
_SETTLING_SECONDS = 1.5  # before the rate says anything of the time left


@contextmanager
def working(
    threads: int | None, memory: int | str | None, progress: ProgressOption
) -> Iterator[Work]:
    """The Work that a public function's keywords ask for."""
    with reporting(progress) as report, Work(threads, memory, report) as work:
        yield work


@contextmanager
def reporting(progress: ProgressOption) -> Iterator[Report | None]:
    if callable(progress) or not progress:
        yield progress or None
        return
    with Display() as display:
        yield display


class Display:
    """A Report that shows long work on standard error: a live line, or now and then a plain one.

    It draws from a thread of its own, so it keeps moving while the job is busy compiling.
    """

    def __init__(self) -> None:
        self._stream = sys.stderr
        self._live = bool(self._stream and self._stream.isatty()) and os.getenv("TERM") != "dumb"
        self._latest: Progress | None = None
        self._notes: set[str] = set()
        self._forecast: Forecast | None = None  # the last that was shown
        self._drawn = 0  # the length of the live line on the screen
        self._asides = 0  # how many are open
        self._lock = threading.Lock()
        self._done = threading.Event()
        self._painter = threading.Thread(target=self._paint, name="zermelo-progress", daemon=True)

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._painter.join()
        self._write("")

    def __call__(self, progress: Progress) -> None:
        self._latest = progress
        with self._lock:
            if progress.forecast and _is_news(progress.forecast, self._forecast):
                self._forecast = progress.forecast
                self._write(f"{foretell(progress.forecast)}\n")
        self.note(progress.note)

    def note(self, note: str | None) -> None:
        """Show a note at once, unless it has been shown."""
        with self._lock:
            if note is not None and note not in self._notes:
                self._notes.add(note)
                self._write(f"Note: {printable_lines(note)}\n")

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Keep the live line off the screen while something else is written to it.

        The lock is not held meanwhile, since what is written may take work that reports here.
        """
        with self._lock:
            self._asides += 1
            self._write("")
        try:
            yield
        finally:
            with self._lock:
                self._asides -= 1

    def _paint(self) -> None:
        began = time.monotonic()
        pause, interval = _LIVE_PACE if self._live else _PLAIN_PACE
        while not self._done.wait(pause):
            pause = interval
            if self._latest is None:
                continue
            now = self._latest._replace(memory=memory.resident())
            line = f"[{time.monotonic() - began:.0f} s] {describe(now)}"
            with self._lock:
                if not self._asides:
                    self._write(line[: self._width() - 1] if self._live else f"{line}\n")

    def _width(self) -> int:
        try:
            return os.get_terminal_size(self._stream.fileno()).columns or 80
        except (OSError, ValueError):
            return 80

    def _write(self, text: str) -> None:
        """Write over the live line. Text that does not end its line is the next live line."""
        erase = f"\r{' ' * self._drawn}\r" if self._drawn else ""
        self._drawn = 0 if text.endswith("\n") else len(text)
        if self._stream:
            with suppress(OSError, ValueError):  # the work goes on though nobody is watching
                self._stream.write(erase + text)
                self._stream.flush()


def describe(progress: Progress) -> str:
    """For example: solving: 1,200,000 of 3,945,711 positions, 2.4M/s, 310 MiB."""
    parts = []
    if progress.positions or progress.total:
        total = "" if progress.total is None else f" of {progress.total:,}"
        parts.append(f"{progress.positions:,}{total} positions")
    if progress.positions > progress.earlier and progress.seconds > 0:
        rate = (progress.positions - progress.earlier) / progress.seconds
        parts.append(f"{rate / 1e6:.1f}M/s" if rate >= 1e6 else f"{rate:,.0f}/s")
        left = (progress.total or 0) - progress.positions
        if left > 0 and progress.seconds > _SETTLING_SECONDS:
            parts.append(f"about {duration(left / rate)} left")
    return f"{progress.phase}: {', '.join([*parts, memory.format_size(progress.memory)])}"


def foretell(forecast: Forecast) -> str:
    positions, peak = int(float(f"{forecast.positions:.2g}")), memory.format_size(forecast.memory)
    return (
        f"Expecting about {positions:,} positions, {peak} of memory, and "
        f"{duration(forecast.seconds)} more."
    )


def _is_news(forecast: Forecast, shown: Forecast | None) -> bool:
    changes = (max(a, b) / min(a, b) for a, b in zip(forecast[:2], shown or ()))
    return shown is None or max(changes) > _WORTH_CORRECTING


def duration(seconds: float) -> str:
    size, unit = next(((s, u) for s, u in _UNITS if seconds > 2 * s), (1, "s"))
    return f"{max(seconds, 1) / size:,.0f} {unit}"
