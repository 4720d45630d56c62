"""Count a game's positions with whichever engine runs its rules."""

import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from zermelo.checks.report import Size
from zermelo.checks.size import Effort, HaltError, estimate_size
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError, Numbering, keys_of
from zermelo.keys.widening import with_room
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import pieces
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError

_COMPILED_ARCS, _INTERPRETED_ARCS = 6_000_000, 150_000
_RULES_SECONDS = 1.0  # slow rules get fewer arcs
_MOST_SECONDS = 2.5


def effort_for(compiled: bool, speed: float, plies: int, branching: float) -> Effort:
    most = _COMPILED_ARCS if compiled else _INTERPRETED_ARCS
    arcs = min(most, int(speed * branching * _RULES_SECONDS))
    return Effort(arcs, time.monotonic() + _MOST_SECONDS, plies, branching)


def count_interpreted(rules: Rules, roots: Sequence[Position], effort: Effort) -> Size:
    numbering = Numbering()

    def step(keys: Keys) -> Keys:
        successors = []
        for p in map(numbering.position, arrays.to_ints(keys)):
            if time.monotonic() > effort.deadline:
                raise HaltError
            successors += [arc.representative for arc in rules.arcs(p, rules.expand(p))]
        return numbered(successors)

    def numbered(positions: Sequence[Position]) -> Keys:
        return np.array([numbering.add(p) for p in positions], np.uint64).reshape(-1, 1)

    return estimate_size(step, numbered(roots), effort)


def count_compiled(
    stepper: CompiledStepper, roots: Sequence[Position], effort: Effort, may_widen: bool = True
) -> Size:
    """If it `may_widen` a key that a position outgrows, it starts again while there is time."""
    size, misfits = Size(len(set(roots)), "floor"), list[Position]()

    def step(keys: Keys) -> Keys:
        successors = []
        for piece in pieces(len(keys), min(stepper.batch_size, 4096)):
            if time.monotonic() > effort.deadline:
                raise HaltError
            try:
                successors.append(stepper.step(keys[piece]).keys.copy())
            except NoKeyError as error:
                misfits.extend(error.positions)
                raise HaltError from None
        return np.concatenate(successors)

    def count() -> None:
        nonlocal size
        misfits.clear()
        if time.monotonic() < effort.deadline:
            latest = estimate_size(step, keys_of(stepper.codec, roots), effort)
            size = max(size, latest) if latest.kind == "floor" else latest
        if may_widen and misfits and time.monotonic() < effort.deadline:
            raise NoKeyError(misfits)

    with suppress(NotCompiledError, NoKeyError):
        with_room(stepper, count) if may_widen else count()
    return size
