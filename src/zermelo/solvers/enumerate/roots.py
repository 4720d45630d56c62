"""The keys that a forward pass begins from: the start, and those of `positions()`."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import keys_of
from zermelo.store.runs import Piles, pile_by_tier


def add_roots(
    stepper: CompiledStepper, piles: Piles, widen: Callable[[NoKeyError], object], work: Work
) -> None:
    def add(keys: Keys, tiers: Array) -> None:
        pile_by_tier(piles, keys, tiers, work)
        work.advance()

    rules = stepper.rules
    roots = iter([rules.start]) if stepper.stream_roots(add) else rules.roots()
    while arcs := [rules.arc_to(root) for root in islice(roots, 1 << 12)]:
        try:
            keys = keys_of(stepper.codec, arcs)
        except NoKeyError as error:
            widen(error)
            keys = keys_of(stepper.codec, arcs)
        add(keys, np.array([arc.tier for arc in arcs], np.int64))
