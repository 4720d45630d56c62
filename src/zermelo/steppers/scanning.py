"""The steppers of a search. Their batches have `hints` and `priority` too.

An arc's `priority` is the game's own, shifted left over the move's *signature*: a hash of what it
changes, by which a search knows the same move in another position. An outcome of chance has 0.
"""

import zlib
from collections.abc import Callable
from itertools import chain, repeat

import numpy as np

from zermelo.compiler.core.widths import Widths
from zermelo.compiler.passes import Emitted
from zermelo.compiler.program import Output
from zermelo.compiler.scan import MIXER, SIGNATURE_BITS, emit_scan
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError, Numbering, positions_of
from zermelo.keys.layout import Layout
from zermelo.model.blame import move_text
from zermelo.model.guided import GuidedRules, Scan
from zermelo.model.types import CHANCE, Move, Position
from zermelo.steppers.batch import Batch
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import InterpretedStepper


class OpenNumbering(Numbering):
    """Has a key for every position."""

    on_new: Callable[[Position, int], None] | None = None

    def key(self, position: Position) -> int:
        count, key = len(self), self.add(position)
        if key == count and self.on_new:
            self.on_new(position, key)
        return key


class InterpretedScanner(InterpretedStepper):
    rules: GuidedRules

    def step(self, keys: Keys) -> Batch:
        with self.rules.lock:
            positions = positions_of(self.codec, keys)
            scans = list(map(self.rules.scan, positions))
            hints = np.array(list(map(self._hints, positions)), np.int64)
            batch = self._batch(positions, (scan.expansion for scan in scans))
            priorities = chain.from_iterable(map(self._priorities, positions, scans))
            return batch._replace(hints=hints, priority=np.fromiter(priorities, np.int64))

    def _hints(self, p: Position) -> list[int]:
        low, near, high, far = self.rules.hints(p)
        return [self.boxes.box(low), near, self.boxes.box(high), far]

    def _priorities(self, p: Position, scan: Scan) -> list[int]:
        if scan.expansion.turn == CHANCE:
            return [0] * len(scan.moves)
        return [
            priority << SIGNATURE_BITS | self._signature(p, *move)
            for move, priority in zip(scan.moves, scan.priorities or repeat(0))
        ]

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
    _interpreter = InterpretedScanner

    def _batch(self, output: Output, positions: int, arcs: int) -> Batch:
        batch = super()._batch(output, positions, arcs)
        return batch._replace(hints=output.hints[:positions], priority=output.priority[:arcs])

    def _emit(self, widths: Widths) -> Emitted:
        return emit_scan(self.rules, self.codec, self.boxes, widths)

    def _wider(self, positions: list[Position]) -> Layout:
        return super()._wider(positions).filled()
