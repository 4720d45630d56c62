"""Whether the rules compile, and how fast they run."""

import time
from collections.abc import Sequence

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError, or_not_compiled

_TIMING_SECONDS = 0.1
_SLOW = 2000  # positions a second, below which the solver's own trial of the rules takes too long
_SLOW_TRIAL_SECONDS = 0.3


def interpreted_speed(rules: Rules, sample: Sequence[Position]) -> float:
    """Positions a second."""
    count, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < _TIMING_SECONDS or not count:
        p = sample[count % len(sample)]
        rules.arcs(p, rules.expand(p))
        count += 1
    return count / seconds


def compiled_speed(stepper: CompiledStepper, sample: Sequence[Position]) -> float | None:
    """Positions a second, in batches that grow while there is time."""
    keys, size, best = keys_of(stepper, sample), 16, None
    deadline = time.perf_counter() + _TIMING_SECONDS
    while len(keys) and time.perf_counter() < deadline:
        batch = np.resize(keys, (size, keys.shape[1]))
        began = time.perf_counter()
        try:
            stepper.step(batch)
        except NoKeyError:
            break
        best = max(best or 0, size / (time.perf_counter() - began))
        size = min(2 * size, stepper.batch_size)
    return best


def compiled(rules: Rules, sample: Sequence[Position], speed: float, work: Work) -> CompiledStepper:
    """The stepper that `solve` would use for a large game. Raises NotCompiledError."""
    if speed >= _SLOW:
        return CompiledStepper.for_examples(rules, sample, work)
    return _tried_briefly(rules, sample[: int(speed * _SLOW_TRIAL_SECONDS) + 1], work)


def keys_of(stepper: CompiledStepper, positions: Sequence[Position]) -> Keys:
    """The keys of those that have one."""
    keys = [key for key in map(stepper.codec.key, positions) if key is not None]
    return arrays.from_ints(keys, stepper.codec.words)


def key_bits(rules: Rules, sample: Sequence[Position]) -> int | None:
    """The width of a key for these positions, or None if they cannot be packed."""
    try:
        return Layout().holding([*rules.limits(), *sample]).shape.bits
    except UnpackableError:
        return None


def _tried_briefly(rules: Rules, sample: Sequence[Position], work: Work) -> CompiledStepper:
    """Compile slow rules, and ask Python about these positions alone."""
    ahead = [q for p in sample for _, q in rules.expand(p).moves]
    representatives = (rules.arc_to(q).representative for q in ahead)
    with or_not_compiled():
        layout = Layout().holding([*rules.limits(), *sample, *ahead, *representatives])
    stepper = CompiledStepper(rules, layout, work, sample[:1])
    stepper.step(keys_of(stepper, sample))
    if not stepper.ran_compiled:
        raise NotCompiledError(stepper.tally.reasons())
    return stepper
