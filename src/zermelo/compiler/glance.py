"""The native function that finds the ends among some positions, and those that win at once.

It packs no successor and calls no `canonical`, so it is far quicker than a step. It writes one arc,
with nothing in it, for a position that has a move to an end with the payoff that its player wants.
"""

from zermelo.compiler.batches import Frame
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch
from zermelo.compiler.core.ir import I8, I64
from zermelo.compiler.core.values import Scalar, Value
from zermelo.compiler.operations import iteration
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.compiler.step import Step
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.model.types import FIRST

Wanted = tuple[int, int] | None  # a box for each player; with None, no move is made


def emit_glance(
    rules: Rules, layout: Layout, boxes: Boxes, int_bits: int, wanted: Wanted
) -> Emitted:
    """Raises CompilerError."""
    return until_settled(int_bits, lambda c: _Glance(c, layout, rules, boxes, wanted).emit())


class _Glance(Step):
    def __init__(
        self, c: Context, layout: Layout, rules: Rules, boxes: Boxes, wanted: Wanted
    ) -> None:
        super().__init__(c, layout, rules, boxes)
        self._wanted = wanted

    def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
        c, turn, box = self.c, self._turn(position), self._box("payoff", position)
        self.put(Frame.TURN, index, turn)
        self.put(Frame.PAYOFF, index, box)
        if self._wanted:
            wanted = c.b.select(c.b.icmp_signed("==", turn, I8(FIRST)), *map(I64, self._wanted))
            goes_on = c.b.icmp_signed("==", box, I64(GOES_ON))
            branch(c, goes_on, lambda: self._look_for(wanted, position))

    def _look_for(self, wanted: Scalar, position: Value) -> None:
        c, done = self.c, JoinPoint(self.c)

        def found() -> None:
            self.next_arc()
            raise done.arrive()

        def try_move(pair: Value) -> None:
            box = self._box("payoff", self._fields(pair, 2)[1])
            branch(c, c.b.icmp_signed("==", box, wanted), found)

        done.follow(lambda: iteration.iterate(c, self._ask("moves", position), try_move))
        done.open()
