"""The stepper for keys that exist already. There is nothing to choose: their codec settles it."""

from contextlib import suppress

from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Codec
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.graph import GraphStepper
from zermelo.steppers.interpreted import InterpretedStepper
from zermelo.steppers.stepper import Stepper


def stepper_for(rules: Rules, codec: Codec, work: Work) -> Stepper:
    """It is made from the rules as they are now, and takes no dense hook on trust."""
    with suppress(NotCompiledError):
        match codec:
            case GraphGame():
                return GraphStepper.of(codec, work)
            case Layout():
                return CompiledStepper(rules, codec, work)
            case DenseCodec():
                return DenseStepper(codec, work, proves=True)
    return InterpretedStepper(rules, codec)
