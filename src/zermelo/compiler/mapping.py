"""The native function that maps each key's position through a Python function, to a new key.

Position i has no arc. Its result is in `keys[i]`, and `turn[i]` is 0 where that is None.
"""

from collections.abc import Callable
from typing import Any

from zermelo.compiler.batches import BatchLoop, Frame
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import I8
from zermelo.compiler.core.values import NONE, Const, Scalar, Value
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.packing import Packer
from zermelo.compiler.passes import Emitted, until_settled
from zermelo.keys.layout import Layout

Function = Callable[[Any], Any] | None  # None leaves each position as it is


def emit_map(function: Function, old: Layout, new: Layout, widths: Widths) -> Emitted:
    """Raises CompilerError."""
    return until_settled(widths, lambda c: _Map(c, function, old, new).emit())


class _Map(BatchLoop):
    def __init__(self, c: Context, function: Function, old: Layout, new: Layout) -> None:
        super().__init__(c, old)
        self._function, self._packer = function, Packer(c, new, {})

    def position(self, index: Scalar, position: Value, first_arc: Scalar) -> None:
        def put(result: Value) -> None:
            is_given = self._function is None or result != NONE
            self.put(Frame.TURN, index, I8(int(is_given)))
            if is_given:
                self._packer.store(self._packer.pack(result), self.out[Frame.KEYS], index)

        if self._function is None:
            put(position)
        else:
            cases(self.c, [self.c.call(Const(self._function), [position])], put)
