"""The native function that runs `positions()`, and hands over its keys a buffer at a time.

In place of keys it is given `int64 take(int64 count)`, which returns 0 to stop it.
"""

from contextlib import suppress

from zermelo.compiler.batches import FUEL, BatchLoop, Frame
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import I64
from zermelo.compiler.core.values import Const, Scalar, Value
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.operations import iteration
from zermelo.compiler.operations.unordered import note_lasting_effect
from zermelo.compiler.packing import Packer
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.keys.layout import Layout
from zermelo.model.game import Game


def emit_roots(game: Game, layout: Layout, widths: Widths) -> Emitted:
    """The function returns 1 if it gave them all. Raises CompilerError."""
    return until_settled(widths, lambda c: _Roots(c, game, layout).emit())


class _Roots(BatchLoop):
    def __init__(self, c: Context, game: Game, layout: Layout) -> None:
        super().__init__(c, layout)
        self._game, self._packer = game, Packer(c, layout, {})

    def emit(self) -> None:
        c, runtime = self.c, self.c.function.runtime
        c.b.store(I64(0), self.cursor)
        c.b.store(I64(FUEL), runtime.fuel)
        with suppress(DeadEnd):
            self.empty_arena()
            iteration.iterate(c, c.call(Const(self._game.positions), []), self._add)
            c.b.ret(self._hand_over())
        c.begin_bailout()
        c.b.ret(I64(0))

    def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
        self._packer.store(self._packer.pack(position), self.out[Frame.KEYS], index)

    def _add(self, position: Value) -> None:
        c, index = self.c, self.c.b.load(I64, self.cursor)
        note_lasting_effect(c)
        self.position(index, position, index)
        c.b.store(count := c.b.add(index, I64(1)), self.cursor)
        c.b.store(I64(FUEL), c.function.runtime.fuel)
        with c.b.unless(c.b.icmp_signed("!=", count, self.out[Frame.CAPACITY]), likely=True):
            with c.b.unless(c.b.icmp_signed("!=", self._hand_over(), I64(0))):
                c.b.ret(I64(0))
            c.b.store(I64(0), self.cursor)

    def _hand_over(self) -> Scalar:
        return self.c.b.call(self._keys.name, I64, self.c.b.load(I64, self.cursor))
