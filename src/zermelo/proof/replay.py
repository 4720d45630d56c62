"""Replay a seeded sample of positions through the interpreted rules, to test the compiler."""

import numpy as np

from zermelo.keys.codec import NoKeyError
from zermelo.model.errors import VerificationError
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.table import Table

_SPOTS, _KEYS_A_SPOT = 100, 20


def replay_sample(table: Table, stepper: CompiledStepper | DenseStepper, work: Work) -> None:
    random = np.random.default_rng(0)
    sizes = np.array([len(tier.index) for tier in table.tiers])
    weights = np.sqrt(sizes)  # so that small tiers are looked at too
    for number in random.choice(len(sizes), _SPOTS, p=weights / weights.sum()):
        index = table.tiers[number].index
        start = int(random.integers(len(index)))
        keys = index.read(slice(start, min(start + 50 * _KEYS_A_SPOT, len(index))))[::50].copy()
        try:
            differing = stepper.disagreements(keys)
        except NoKeyError as error:
            differing = error.positions
        if differing:
            raise VerificationError(
                "The compiled rules and the interpreted rules disagree at position "
                f"{stepper.rules.describe(differing[0])}. If the rules depend on the position "
                "alone, this is a fault in zermelo: please report it."
            )
        work.advance()
