"""Telling a long solve's size, memory and time, while its positions are still being found.

There are two estimates of the size. One extends the curve of the tiers or layers found so far. It
cannot see that a game is about to end, so it is only ever a reason to warn. The other samples the
game to its end, as `check` does. It is nearly always too low, so it can be a reason to stop.
Dense tables need no curve: their later tiers are taken to be as full as those found so far.
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from zermelo.checks import census, report
from zermelo.checks.size import Effort
from zermelo.keys.dense import DenseCodec
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules
from zermelo.runtime.memory import format_size
from zermelo.runtime.work import Forecast, Work
from zermelo.solvers.plan import Plan, memory_needed
from zermelo.solvers.size import Size
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.stepper import Stepper

FIRST_SECONDS = 12.0
_SAMPLING_SHARE, _MOST_SAMPLING = 0.07, 10.0  # of the time so far; and in seconds
_NEARLY_DONE = 2  # times the positions found: then the curve alone is good enough
_STEADYING = 0.25  # of the time so far
_AGAIN_AFTER = 5  # times as long
_ARCS_A_SECOND = 4e6  # that the sample gets through, with compiled rules
# How many times the sample's count a game has had, at least and at most, in those measured.
_SHORTFALL = {"exact": (1.0, 1.0), "estimate": (1.3, 4.0), "floor": (2.0, 1e9)}
_SURELY_TOO_MUCH = 3  # times the limit, for the memory that is expected
_SOLVING = {False: 1.0, True: 3.0}  # its time over that of the finding, without chance and with it
_FITTED, _MOST_LAYERS = 6, 500


class Forecaster:
    def __init__(
        self, plan: Plan, rules: Rules, stepper: Stepper | None, work: Work, on_disk: bool = False
    ) -> None:
        self._plan, self._rules, self._stepper, self._work = plan, rules, stepper, work
        self._on_disk, self._began = on_disk, time.monotonic()
        self._tiers: list[int] = []
        self._dense = stepper.codec if stepper and isinstance(stepper.codec, DenseCodec) else None
        self._slots_passed, self._last_tier = 0, -1
        self._next_sample, self._sampled = FIRST_SECONDS, report.Size(0, "floor")
        self._shape: Size | None = None  # for a million positions
        self._first: tuple[float, int] | None = None  # a time, and the positions found by then
        self._has_warned, self._guessed_at = False, 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Around the finding. Afterwards the number of positions is known."""
        work, usual = self._work, self._work.between_waves
        work.between_waves = self._update
        try:
            yield
        finally:
            work.between_waves = usual
        if work.forecast:
            self._tell(work.positions, is_whole=True)
        work.forecast = None

    def add_tier(self, low: int, size: int, is_last: bool) -> None:
        self._tiers.append(size)
        self._slots_passed += self._dense.sizes[low] if self._dense else 0
        self._last_tier = low
        if not is_last:
            self._update(())

    def _update(self, layers: Sequence[int]) -> None:
        """Raises ResourceError."""
        work, seconds = self._work, time.monotonic() - self._began
        if not self._first or work.earlier > self._first[1]:
            self._first = seconds, work.positions
        if seconds < FIRST_SECONDS or work.positions <= self._first[1]:
            return
        earlier = sum(self._tiers)
        found = max(work.positions, earlier + sum(layers[-_MOST_LAYERS:]))
        by_curve = max(earlier + still_to_come(self._tiers), found + still_to_come(layers))
        if self._dense and self._slots_passed:
            later = sum(size for tier, size in self._dense.sizes.items() if tier > self._last_tier)
            by_curve = max(earlier * (1 + later / self._slots_passed), found)
        is_nearly_done = self._shape is not None and by_curve < _NEARLY_DONE * found
        is_due = seconds >= self._next_sample and not is_nearly_done
        if is_due:
            self._next_sample = _AGAIN_AFTER * seconds
            self._sample(min(_SAMPLING_SHARE * seconds, _MOST_SAMPLING))
        count, kind = self._sampled
        least, most = (count * times for times in _SHORTFALL[kind])
        guess = max(least, min(by_curve, most if found < most else math.inf))
        before, self._guessed_at = self._guessed_at, seconds  # the curve is steadied over some time
        weight = min((seconds - before) / (_STEADYING * seconds), 1) if work.forecast else 1
        weight = 1 if is_due else weight
        last = work.forecast.positions if work.forecast else guess
        expected = int(max(guess**weight * last ** (1 - weight), 1.02 * found))
        self._tell(expected)
        if min(self._memory(count), self._memory(expected) / _SURELY_TOO_MUCH) > work.limit:
            cause = f"the game seems to have {count:,} positions or more, so solving it"
            work.refuse(cause, self._memory(count))

    def _sample(self, seconds: float) -> None:
        rules, stepper = self._rules, self._stepper
        positions = sample_positions(rules, 400)
        sample = {p: rules.expand(p) for p in positions}
        self._shape = shape = Size.from_sample(rules, 10**6, False, sample)
        if self._dense:
            self._shape = shape._replace(most_slots=max(self._dense.sizes.values()))
            self._sampled = report.Size(self._dense.estimated_size() * rules.has_roots, "exact")
            return
        roots = [rules.arc_to(root).representative for root in islice(rules.roots(), 1000)]
        speed = (
            self._work.positions * shape.arcs / shape.positions / (time.monotonic() - self._began)
        )
        arcs = int(seconds * min(speed / 2, _ARCS_A_SECOND)) + 1000
        effort = Effort(arcs, time.monotonic() + 2 * seconds, 60, max(shape.arcs / 10**6, 1))
        if isinstance(stepper, CompiledStepper):
            self._sampled = census.count_compiled(stepper, roots, effort, may_widen=False)
        else:
            self._sampled = census.count_interpreted(rules, roots, effort)

    def _memory(self, positions: int) -> int:
        assert self._shape
        size = self._shape._replace(positions=positions, arcs=positions * self._shape.arcs // 10**6)
        words = self._stepper.codec.words if self._stepper else 1
        return memory_needed(self._plan, size, self._rules.has_chance, self._on_disk, words)

    def _tell(self, positions: int, is_whole: bool = False) -> None:
        assert self._first
        work, (since, earlier) = self._work, self._first
        if is_whole and self._shape and self._tiers:
            self._shape = self._shape._replace(largest_tier=max(self._tiers) / positions)
        rate = max(work.positions - earlier, 1) / max(time.monotonic() - self._began - since, 1e-3)
        solving = _SOLVING[self._rules.has_chance] * positions * (self._stepper is not None)
        needed = self._memory(positions)
        work.forecast = Forecast(positions, needed, (positions - work.positions + solving) / rate)
        if needed <= work.limit and self._has_warned:  # an early guess was too high
            self._has_warned, work.note = False, None
        if needed > work.limit and not self._has_warned:
            self._has_warned = True
            work.note = (
                f"This may not fit: the limit is {format_size(work.limit)}. Raise --memory, or "
                f"solve a smaller game.{work.advice}"
            )
        work.report_now()


def still_to_come(sizes: Sequence[int]) -> float:
    """The sum of the later sizes, if the logarithm of their growth goes on falling in a line.

    Sizes are taken in pairs, because the two players' turns often differ.
    """
    last = np.array(sizes[-_FITTED - 2 :], float)
    if len(last) < 5 or not last.all():
        return float(last[-1:].sum())
    growths = np.log(last[2:] / last[:-2]) / 2
    slope, growth = np.polyfit(np.arange(len(growths)) - len(growths) + 0.5, growths, 1)
    slope = min(slope, -abs(growth) / (2 * len(sizes)), -1 / _MOST_LAYERS)
    steps = growth + slope * np.arange(1, _MOST_LAYERS)
    return float(last[-1] * np.exp(np.minimum(np.cumsum(steps), math.log(1e12))).sum())
