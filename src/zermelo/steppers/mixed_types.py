"""Equal values of different types: True, 1 and NumPy's 1 share one key.

A key gives back just one of them, so compiled rules are right only if they cannot tell which. The
same goes for the order of a dict.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from zermelo.compiler.core.bailouts import ORDER, Bailout, Cause, CompilerError, Place
from zermelo.compiler.core.widths import OVERFLOWS
from zermelo.compiler.passes import Emitted
from zermelo.keys.inference import numbers_in, shapes_in
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Entries, are_alike
from zermelo.model.errors import ZermeloError
from zermelo.model.fields import differing_fields
from zermelo.model.frozen.forms import OwnEquality
from zermelo.model.rules import Rules
from zermelo.model.types import Position

_MIXED = "a field holds two of bools, ints and NumPy's integers"
_MOST_COMPARED = 600  # positions whose successors are
_ADVICE = "Keep each field of the position to one of them"


class MixedTypes:
    """Each method raises CompilerError if the rules might tell such values apart."""

    def __init__(self) -> None:
        self._are_met = self._loses_order = False
        self._telling: Place | None = None

    def check_sample(self, rules: Rules, layout: Layout, positions: Iterable[Position]) -> None:
        for position in positions:
            unpacked = position if (key := layout.key(position)) is None else layout.position(key)
            if not are_alike(unpacked, position):
                self._are_met = True
                if not _play_alike(rules, position, unpacked):
                    reason = f"{_MIXED}, and the rules tell {position!r} from {unpacked!r}"
                    raise CompilerError(reason, _ADVICE)
        self._check_telling()

    def check_code(self, layout: Layout, emitted: Emitted) -> None:
        self._are_met |= emitted.blurs_classes or any(n.mixed for n in numbers_in(layout.shape))
        shapes = shapes_in(layout.shape)
        self._loses_order = any(isinstance(s, Entries) and not s.in_order for s in shapes)
        self._telling = emitted.tests_class_of_int
        self._check_telling()

    def check_bailouts(self, bailouts: Iterable[Bailout]) -> None:
        """The interpreter has just run code that the compiler has not seen."""
        for bailout in bailouts if self._are_met or self._loses_order else ():
            if self._loses_order and (bailout.reason, bailout.remedy) == ORDER:
                raise CompilerError(*ORDER, bailout.place)
            if self._are_met and bailout.remedy not in (Cause.LAYOUT, *OVERFLOWS):
                reason = f"{bailout.reason}, and {_MIXED}"
                raise CompilerError(reason, f"{bailout.advice}. {_ADVICE}", bailout.place)

    def _check_telling(self) -> None:
        if self._are_met and self._telling:
            raise CompilerError(f"{_MIXED}, and this line tells them apart", _ADVICE, self._telling)


def check_own_equality(rules: Rules, layout: Layout, sample: Sequence[Position]) -> None:
    """A key holds all of an object. If its `==` sees less, equal positions would get two keys."""
    classes = (getattr(shape, "cls", object) for shape in shapes_in(layout.shape))
    if not any(issubclass(cls, OwnEquality) for cls in classes):
        return
    met, waiting = dict[Position, Position](), deque([rules.start])
    for count in range(_MOST_COMPARED):
        if not waiting or count == _MOST_COMPARED // 2:  # later play may differ from the opening
            waiting = deque([sample[count % len(sample)]])
        for _, p in rules.expand(waiting.popleft()).moves:
            if (first := met.setdefault(p, p)) is p:
                waiting.append(p)
            elif layout.key(first) != layout.key(p) and (names := differing_fields(first, p)):
                reason = f"positions that are equal differ in {names[0]}, which __eq__ leaves out"
                raise CompilerError(reason, "Keep it out of the position, or compare it too")


def _play_alike(rules: Rules, position: Position, unpacked: Position) -> bool:
    def outline(p: Position) -> object:
        turn, payoff, moves, weights, rewards = rules.expand(p)
        return (
            turn,
            payoff,
            weights,
            rewards,
            [successor for _, successor in moves],
            rules.arc_to(p),
        )

    expected = outline(position)
    with suppress(ZermeloError):
        return outline(unpacked) == expected
    return False
