"""Compiled rules, ready to call, with the buffers that each thread needs."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zermelo.compiler.batches import FULL, HINT_WORDS, Frame
from zermelo.compiler.core.arena import ARENA_BYTES
from zermelo.compiler.core.bailouts import CompilerError
from zermelo.compiler.passes import Emitted
from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.runtime.machine import NativeFunction
from zermelo.runtime.memory import reserved
from zermelo.runtime.work import Work

_MANY_ARCS = 1 << 21


class Output(NamedTuple):
    """The arrays that native code fills, in the order of the frame's fields."""

    turn: Array
    payoff: Array
    first: Array
    keys: Keys
    sign: Array
    tier: Array
    weight: Array
    hints: Array
    priority: Array
    reward: Array
    bailout: Array
    arena: Array


class Program:
    def __init__(self, emitted: Emitted, words: int, work: Work) -> None:
        self.bailouts, self.has_rewards = emitted.bailouts, emitted.has_rewards
        try:
            self.native = NativeFunction(emitted.text)
        except RuntimeError as error:
            raise CompilerError.from_fault(error) from error
        self._tables, self._words, self._work = emitted.large_tables, words, work
        self._local = threading.local()

    def run(
        self, keys: Keys, audit: bool = False, doubt: Callable[[Keys], None] = lambda keys: None
    ) -> tuple[Output, int]:
        """This thread's output, and how many positions bailed out.

        `doubt` is called if the arcs pile up: some position's moves may never end.
        """
        keys = np.ascontiguousarray(keys)
        arcs = 2 * len(keys)
        while True:
            frame, output = self.buffers(len(keys), arcs)
            frame[Frame.AUDIT], frame[Frame.CAPACITY] = audit, len(output.keys)
            accepted = self.native.call(frame.ctypes.data, keys.ctypes.data, len(keys))
            if accepted != FULL:
                return output, len(keys) - accepted
            if len(output.keys) < _MANY_ARCS <= (arcs := 2 * len(output.keys)):
                doubt(keys)

    def buffers(self, positions: int, arcs: int) -> tuple[Array, Output]:
        """This thread's frame, and its output, with at least this much room."""
        old: Output | None = getattr(self._local, "output", None)
        if old is None or len(old.turn) < positions or len(old.keys) < arcs:
            positions = max(positions, len(old.turn) if old else 0)
            arcs = max(arcs, len(old.keys) if old else 1 << 12)
            more = arcs - (len(old.keys) if old else 0)
            # Every thread does the same, and each user of a batch makes a few arrays as long.
            self._work.require(self._work.threads * more * (24 * self._words + 32))
            output = Output(
                turn=reserved(positions, np.uint8),
                payoff=reserved(positions, np.int64),
                first=reserved(positions + 1, np.int64),
                keys=reserved((arcs, self._words), np.uint64),
                sign=reserved(arcs, np.int8),
                tier=reserved(arcs, np.int64),
                weight=reserved(arcs, np.int64),
                hints=reserved((positions, HINT_WORDS), np.int64),
                priority=reserved(arcs, np.int64),
                reward=reserved(arcs, np.int64),
                bailout=reserved(positions, np.uint16),
                arena=old.arena if old else reserved(ARENA_BYTES, np.uint8),
            )
            fields = [array.ctypes.data for array in output] + [arcs, 0]
            self._local.frame = np.array(fields + [t.ctypes.data for t in self._tables], np.int64)
            self._local.output = output
        return self._local.frame, self._local.output
