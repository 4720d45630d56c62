"""Proving that a table which was stored earlier is the one that these rules give."""

from contextlib import suppress

from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import ResourceError, VerificationError
from zermelo.model.rules import Rules
from zermelo.proof.certificate import check_certificate
from zermelo.proof.sample import blaming_the_table
from zermelo.runtime.work import Work
from zermelo.solvers.in_memory import list_positions
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.for_codec import stepper_for
from zermelo.steppers.recorder import Recorder
from zermelo.steppers.stepper import Stepper
from zermelo.store.table import Table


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
            return sum(len(tier.index) for tier in list_positions(stepper, work).tiers)
    (recorder := Recorder(rules, work)).record()
    return len(recorder.numbering)
