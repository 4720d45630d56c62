"""Turn batches of keys into others, through a function of their positions."""

import threading
from collections.abc import Callable

import numpy as np

from zermelo.compiler.core.widths import OVERFLOWS, Widths
from zermelo.compiler.mapping import Function, emit_map
from zermelo.compiler.passes import Emitted
from zermelo.compiler.program import Output, Program
from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.tally import Tally

_BATCH = 1 << 15
_MANY_OVERFLOWS = 64


class Mapping:
    """Raises CompilerError."""

    def __init__(self, function: Function, old: Layout, new: Layout, rules: Rules, work: Work):
        self._function, self._old, self._new, self._rules = function, old, new, rules
        self._work, self._lock = work, threading.Lock()
        self._compile(Widths() if function else Widths(64 * old.words + 64))

    def __call__(self, keys: Keys) -> tuple[Keys, Array]:
        """The new keys, and which are not None, till this thread's next call. Raises NoKeyError."""
        output = self._run(keys)
        return output.keys[: len(keys)], output.turn[: len(keys)].view(bool)

    def _run(self, keys: Keys) -> Output:
        program, count = self._program, len(keys)
        output, bailed_out = program.run(keys)
        places = np.flatnonzero(output.bailout[:count]) if bailed_out else np.zeros(0, np.int64)
        bailouts = [program.bailouts[number - 1] for number in output.bailout[places]]
        self.tally.add(count, bailouts)
        with self._lock:
            for cause in OVERFLOWS if bailed_out else ():
                often, wider = (
                    self.tally.bailed_out(cause) > _MANY_OVERFLOWS,
                    self._widths.after(cause),
                )
                if self._program is program and often and wider:
                    self._compile(wider)
        if self._program is not program:
            return self._run(keys)
        for place, key in zip(places.tolist(), arrays.to_ints(keys[places])):
            self._interpret(key, output, place)
            self._work.advance()
        return output

    def _interpret(self, key: int, output: Output, place: int) -> None:
        result = self._in_python(key)
        output.keys[place] = arrays.from_ints([result or 0], self._new.words)[0]
        output.turn[place] = result is not None

    def _emit(self, widths: Widths) -> Emitted:
        return emit_map(self._function, self._old, self._new, widths)

    def _compile(self, widths: Widths) -> None:
        with self._rules.lock:
            emitted = self._emit(widths)
        self._widths = widths
        self._program, self.tally = Program(emitted, self._new.words, self._work), Tally()

    def _in_python(self, key: int) -> int | None:
        result = self._old.position(key)
        if self._function:
            with self._rules.lock:
                if (result := self._rules.call_hooks(self._function, result)) is None:
                    return None
        if (found := self._new.key(result)) is None:
            raise NoKeyError([result])
        return found


def rekeying(old: Layout, new: Layout, rules: Rules, work: Work) -> Callable[[Keys], Keys]:
    """From one layout to a wider one. Raises CompilerError."""
    mapping = Mapping(None, old, new, rules, work)

    def convert(keys: Keys) -> Keys:
        converted = np.empty((len(keys), new.words), np.uint64)
        for piece in pieces(len(keys), _BATCH):
            converted[piece], _ = mapping(keys[piece])
        return converted

    return convert
