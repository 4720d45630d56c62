"""Proving that a table which was stored earlier is the one that these rules give."""

import time
from contextlib import suppress
from dataclasses import replace

from zermelo.api.solving import with_rules_tested
from zermelo.checks.witness import witness_of
from zermelo.games import is_built_in
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import ResourceError, VerificationError
from zermelo.model.rules import Rules
from zermelo.proof.certificate import check_certificate
from zermelo.proof.sample import blaming_the_table
from zermelo.runtime.work import Work
from zermelo.solvers.driver import find_positions
from zermelo.steppers.batch import Stepper
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.for_codec import stepper_for
from zermelo.steppers.recorder import Recorder
from zermelo.store.solved import Solved
from zermelo.store.table import Table


def proved(stored: Solved, work: Work) -> Solved:
    """As far as a plain solve would prove it. Like that, it may solve again without symmetry."""
    rules, began = stored.rules, time.monotonic()
    with witness_of(rules, work) as witness:
        with rules.watched(work.advance):
            prove(stored.table, rules, work)
        seconds = time.monotonic() - began
        result = replace(stored, trusted=("canonical",) * rules.symmetric)
        return with_rules_tested(result, witness, is_built_in(rules.game), seconds, work)


def prove(table: Table, rules: Rules, work: Work) -> None:
    """Raises StaleError. Right values are not enough: the table of a larger game has them too."""
    with blaming_the_table():
        stepper = stepper_for(rules, table.codec, work)
        check_certificate(table, rules, stepper, work)
        if not isinstance(table.codec, Layout | DenseCodec):  # to read a text, play had to reach it
            return
        with suppress(ResourceError):  # a game that is larger than memory cannot be counted
            if (reached := _count(rules, stepper, work)) != len(table):
                raise VerificationError(
                    f"It has {len(table):,} positions, and these rules reach {reached:,}."
                )


def _count(rules: Rules, stepper: Stepper, work: Work) -> int:
    with suppress(NotCompiledError):
        if isinstance(stepper, CompiledStepper | DenseStepper):
            return sum(len(tier.index) for tier in find_positions(stepper, work).tiers)
    (recorder := Recorder(rules, work)).record()
    return len(recorder.numbering)
