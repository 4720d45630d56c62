"""The native function that finds where a table keeps each position of the unreduced game.

Position i has no arc. `keys[i]`, `sign[i]` and `tier[i]` are those of its representative.
"""

from collections.abc import Callable

from zermelo.compiler.batches import Frame
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import I8
from zermelo.compiler.core.values import Const, Scalar, Value
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.mapping import Function
from zermelo.compiler.packing import Packer
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.compiler.step import Step
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.model.types import Position


def emit_locate(
    rules: Rules,
    represent: Callable[[Position], Position],
    number: Function,
    old: Layout,
    new: Layout,
    widths: Widths,
) -> Emitted:
    """`number` turns a representative into what `new` packs. Raises CompilerError."""

    class Locate(Step):
        def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
            c, turn, packer = self.c, self._turn(position), Packer(self.c, new, {})

            def put(representative: Value) -> None:
                swapped = c.b.icmp_signed("!=", turn, self._turn(representative))
                self.put(Frame.SIGN, index, c.b.select(swapped, I8(-1), I8(1)))
                self.put(Frame.TIER, index, self._tier(representative))
                stored = c.call(Const(number), [representative]) if number else representative
                packer.store(packer.pack(stored), self.out[Frame.KEYS], index)
                self.put(Frame.TURN, index, I8(1))

            cases(c, [c.call(Const(represent), [position])], put)

    return until_settled(widths, lambda c: Locate(c, old, rules, Boxes()).emit())
