"""Equal values of different types: True, 1 and NumPy's 1 share one key.

A key gives back just one of them, so compiled rules are right only if they cannot tell which.
"""

from collections.abc import Iterable
from contextlib import suppress

from zermelo.compiler.core.bailouts import Bailout, Cause, CompilerError, Place
from zermelo.compiler.core.values import identity
from zermelo.compiler.passes import Emitted
from zermelo.keys.inference import numbers_in
from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.rules import Rules
from zermelo.model.types import Position

_MIXED = "a field holds two of bools, ints and NumPy's integers"
_ADVICE = "Keep each field of the position to one of them"


class MixedTypes:
    """Each method raises CompilerError if the rules might tell such values apart."""

    def __init__(self) -> None:
        self._are_met = False
        self._telling: Place | None = None

    def check_sample(self, rules: Rules, layout: Layout, positions: Iterable[Position]) -> None:
        for position in positions:
            unpacked = position if (key := layout.key(position)) is None else layout.position(key)
            if identity(unpacked) != identity(position):
                self._are_met = True
                if not _play_alike(rules, position, unpacked):
                    reason = f"{_MIXED}, and the rules tell {position!r} from {unpacked!r}"
                    raise CompilerError(reason, _ADVICE)
        self._check_telling()

    def check_code(self, layout: Layout, emitted: Emitted) -> None:
        self._are_met |= emitted.blurs_classes or any(n.mixed for n in numbers_in(layout.shape))
        self._telling = emitted.tests_class_of_int
        self._check_telling()

    def check_bailouts(self, bailouts: Iterable[Bailout]) -> None:
        """The interpreter has just run code that the compiler has not seen."""
        for bailout in bailouts if self._are_met else ():
            if bailout.remedy not in (Cause.LAYOUT, Cause.OVERFLOW):
                reason = f"{bailout.reason}, and {_MIXED}"
                raise CompilerError(reason, f"{bailout.advice}. {_ADVICE}", bailout.place)

    def _check_telling(self) -> None:
        if self._are_met and self._telling:
            raise CompilerError(f"{_MIXED}, and this line tells them apart", _ADVICE, self._telling)


def _play_alike(rules: Rules, position: Position, unpacked: Position) -> bool:
    def outline(p: Position) -> object:
        turn, payoff, moves, weights = rules.expand(p)
        return turn, payoff, weights, [successor for _, successor in moves], rules.arc_to(p)

    expected = outline(position)
    with suppress(ZermeloError):
        return outline(unpacked) == expected
    return False
