"""A stepper for a game that is already solved."""

from contextlib import suppress

from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Codec
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Stepper
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.graph import GraphStepper
from zermelo.steppers.interpreted import InterpretedStepper


def stepper_for(rules: Rules, codec: Codec, work: Work) -> Stepper:
    """A stepper for a solution's keys, made from the rules as they are now."""
    if isinstance(codec, GraphGame):
        if (stepper := GraphStepper.of(codec, work)).is_large:
            work.compile_kernels()
        return stepper
    with suppress(NotCompiledError):
        if isinstance(codec, Layout):
            work.compile_kernels()
            return CompiledStepper(rules, codec, work)
        if isinstance(codec, DenseCodec):
            work.compile_kernels()
            return DenseStepper(codec, work, proves=True)
    return InterpretedStepper(rules, codec)
