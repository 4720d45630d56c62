"""The steppers of a search. Their batches say more than the solver's do.

`payoff` has a row for each position: its box, then its `Hints`, with boxes for their values.
A move's `weight` is its priority, shifted left over its *signature*: a hash of what it changes, by
which a search knows the same move in another position.
"""

import zlib

import numpy as np

from zermelo.compiler.passes import Emitted
from zermelo.compiler.scan import MIXER, ROW, SIGNATURE_BITS, emit_scan
from zermelo.keys.codec import NoKeyError, Numbering
from zermelo.model.blame import move_text
from zermelo.model.guided import GuidedRules
from zermelo.model.types import CHANCE, Expansion, Move, Position
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import InterpretedStepper


class OpenNumbering(Numbering):
    """Has a key for every position."""

    def key(self, position: Position) -> int:
        return self.add(position)


class InterpretedScanner(InterpretedStepper):
    rules: GuidedRules

    def _expand(self, p: Position) -> Expansion:
        return self.rules.scan(p)

    def _payoff(self, p: Position, expansion: Expansion) -> list[int]:
        box, (low, near, high, far) = self.boxes.box, self.rules.hints(p)
        return [box(expansion.payoff), box(low), near, box(high), far]

    def _weights(self, p: Position, expansion: Expansion) -> list[int]:
        if expansion.turn == CHANCE:
            return super()._weights(p, expansion)
        priorities = np.array(expansion.weights or 0, np.int64) << SIGNATURE_BITS
        signatures = np.array([self._signature(p, *move) for move in expansion.moves], np.int64)
        weights: list[int] = (priorities | signatures).tolist()
        return weights

    def _signature(self, p: Position, move: Move, successor: Position) -> int:
        if isinstance(self.codec, Numbering):
            return zlib.crc32(move_text(move).encode(errors="replace")) >> 32 - SIGNATURE_BITS
        if (key := self.codec.key(successor)) is None:
            raise NoKeyError([successor])
        change, mixed = key ^ (self.codec.key(p) or 0), 0
        for word in range(self.codec.words):
            mixed = (mixed ^ change >> 64 * word) * MIXER % 2**64
        return mixed >> 64 - SIGNATURE_BITS


class CompiledScanner(CompiledStepper):
    rules: GuidedRules
    _interpreter, _row = InterpretedScanner, (ROW,)

    def _emit(self, int_bits: int) -> Emitted:
        return emit_scan(self.rules, self.codec, self.boxes, int_bits)
