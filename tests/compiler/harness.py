"""Run a function, or a game, as native code and in Python, and compare the two exactly.

The native code is called directly, so the interpreter cannot cover for it, and an exception in the
compiler fails the test.
"""

import dataclasses
import struct
import warnings
from collections import deque
from functools import reduce
from itertools import islice, product

import numpy as np
from zermelo.compiler.batches import BatchLoop, Frame
from zermelo.compiler.core import arena
from zermelo.compiler.core.bailouts import Bailout, Cause
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import I64
from zermelo.compiler.core.values import Array, Bool, Const, Float, Int, List, Pick, Tuple, Vec
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.operations import iteration, sequences
from zermelo.compiler.passes import until_settled
from zermelo.compiler.program import Program
from zermelo.compiler.step import emit_step
from zermelo.keys import arrays, inference
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.model import records
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.interpreted import InterpretedStepper

SMALL = range(-3, 6)
BOARDS = [(0, 0, 0, 0), (1, 0, 2, 0), (2, 2, 1, 1), (0, 1, 2, 3), (3, 1, 1, 0), (1, 1, 1, 1)]
ROWS = [(), (2,), (1, 0), (3, 3, 1), (0, 2, 1, 2), (3, 2, 1, 0, 1)]  # of several lengths


class Raised:
    def __init__(self, error):
        self.error = error


def check(function, *columns, bits=64, may_bail_out=None):
    """The function, on every combination of the columns, gives natively just what Python does.

    The code may bail out only where Python raises, or where `may_bail_out(bailout, *arguments)`.
    """
    compared = 0
    for arguments, found, expected in outcomes(function, list(product(*columns)), bits):
        if isinstance(found, Bailout):
            allowed = isinstance(expected, Raised) or (
                may_bail_out and may_bail_out(found, *arguments)
            )
            assert allowed, f"{arguments} was refused: {found}"
        else:
            assert not isinstance(expected, Raised), (
                f"{arguments}: Python raised {expected.error!r}"
            )
            assert spelling(found) == spelling(expected), f"at {arguments}"
            compared += 1
    assert compared, "no answer was compared"


def check_bails_out(function, *columns, saying):
    """It is never wrong, and where Python has an answer it is refused at least once, saying so."""
    said = []
    for arguments, found, expected in outcomes(function, list(product(*columns)), 64):
        if not isinstance(found, Bailout):
            assert not isinstance(expected, Raised), (
                f"{arguments}: Python raised {expected.error!r}"
            )
            assert spelling(found) == spelling(expected), f"at {arguments}"
        elif not isinstance(expected, Raised):
            said.append(str(found))
    assert said and all(saying in text for text in said), said


def outcomes(function, inputs, bits=64):
    """Each input, its native answer or Bailout, and Python's answer or what it Raised."""
    found = native_outcomes(function, inputs, bits)
    return [(one, native, in_python(function, one)) for one, native in zip(inputs, found)]


def native_outcomes(function, inputs, bits=64):
    layout = Layout(reduce(inference.join, map(inference.shape_of, inputs)))
    assert all(spelling(layout.position(layout.key(one))) == spelling(one) for one in inputs)
    readers = []
    program, output = _run(
        lambda widths: until_settled(widths, lambda c: _Probe(c, layout, function, readers).emit()),
        _keys(layout, inputs),
        1,
        bits,
    )

    def outcome(place):
        if number := output.bailout[place]:
            return program.bailouts[number - 1]
        words = output.keys[output.first[place] : output.first[place + 1], 0]
        return _read(readers, iter(words.tolist()))

    return list(map(outcome, range(len(inputs))))


def _run(emit, keys, words, bits):
    """As the stepper does, it gives sets and numerals more room if they need it."""
    widths = Widths(bits)
    while widths:
        with Work(threads=1) as work:
            output, _ = (program := Program(emit(widths), words, work)).run(keys)
        met = {program.bailouts[n - 1].remedy for n in output.bailout[: len(keys)] if n}
        causes = [cause for cause in (Cause.SET_MEMBER, Cause.NUMERAL) if cause in met]
        widths = causes and widths.after(causes[0])
    return program, output


def spelling(value):
    """Equal for two values when they are of the same classes throughout, and equal."""
    cls = type(value)
    # The items are read by the built-in class's own methods, since `cls` may override them.
    if isinstance(value, set | frozenset):
        items = (set if isinstance(value, set) else frozenset).__iter__(value)
        return cls, sorted(map(spelling, items), key=repr)
    if isinstance(value, dict):
        return cls, [spelling(pair) for pair in dict.items(value)]
    for row in (tuple, list, deque):
        if isinstance(value, row):
            return cls, [spelling(item) for item in row.__iter__(value)]
    if isinstance(value, np.ndarray):
        return cls, repr(
            np.asarray(value) + 0 if value.dtype.kind == "f" else np.asarray(value)
        ) if value.size else len(value)
    if dataclasses.is_dataclass(cls):
        names = [field.name for field in dataclasses.fields(cls)]
        return cls, [spelling(object.__getattribute__(value, name)) for name in names]
    return cls, repr(value)


def check_game(game, most=300, bits=64):
    """Its first positions, breadth first, step natively just as they do in Python."""
    bailouts = game_bailouts(game, most, bits)
    assert not any(bailouts), next(str(bailout) for bailout in bailouts if bailout)


def game_bailouts(game, most=300, bits=64):
    """For each of its first positions a Bailout, or None where the native step was right."""
    rules, boxes = Rules(game), Boxes()
    positions = list(islice(_breadth_first(rules), most))
    ahead = [q for p in positions for _, q in rules.expand(p).moves]
    layout = Layout().holding([*positions, *ahead, *(rules.arc_to(q)[0] for q in ahead)])
    keys, emitted = _keys(layout, positions), []

    def emit(widths):
        emitted.append(emit_step(rules, layout, boxes, widths))
        return emitted[-1]

    program, output = _run(emit, keys, layout.words, bits)
    interpreter = InterpretedStepper(rules, layout, boxes)
    for place in np.flatnonzero(output.bailout[: len(keys)] == 0):
        turn, payoff, _, *arcs = interpreter.step(keys[place : place + 1])
        span = slice(*output.first[place : place + 2])
        found = [output.turn[place], output.payoff[place], *(c[span] for c in output[3:6])]
        expected = [turn[0], payoff[0], *arcs[:3]]
        if emitted[-1].shuffles_arcs:
            found, expected = (
                [*x[:2], sorted(np.column_stack(x[2:]).tolist())] for x in (found, expected)
            )
        same = all(map(np.array_equal, found, expected))
        assert same, f"the compiled rules differ at {positions[place]}"
    return [program.bailouts[n - 1] if n else None for n in output.bailout[: len(keys)]]


def _breadth_first(rules):
    queue = [rules.arc_to(rules.start).representative]
    seen = set(queue)
    for position in queue:
        yield position
        for arc in rules.arcs(position, rules.expand(position)):
            if arc.representative not in seen:
                seen.add(arc.representative)
                queue.append(arc.representative)


def _keys(layout, positions):
    return arrays.from_ints([layout.key(position) for position in positions], layout.words)


def in_python(function, arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*arguments)
    except Exception as error:
        return Raised(error)


def _read(readers, words):
    return readers[next(words)](words)


class _Probe(BatchLoop):
    """Writes each answer where the arcs would go: a reader's number, then what that reads."""

    def __init__(self, c, layout, function, readers):
        super().__init__(c, layout)
        self._function, self._readers = function, readers

    def position(self, index, position, first_arc):
        arguments = iteration.collect(self.c, position).items
        self._write(self.c.call(Const(self._function), arguments))

    def _write(self, value):
        cases(self.c, [value], self._write_plain)

    def _word(self, scalar):
        self.put(Frame.KEYS, self.next_arc(), self.c.b.resize(scalar, I64, signed=False))

    def _reader(self, reader):
        self._word(I64(len(self._readers)))
        self._readers.append(reader)

    def _write_plain(self, value):
        c = self.c
        match value:
            case Const():
                self._reader(lambda words: value.obj)
            case Pick():
                self._reader(lambda words: value.options.constants[next(words)])
                self._word(value.ir)
            case Bool():
                self._reader(lambda words: value.cls(next(words)))
                self._word(value.ir)
            case Float():
                self._reader(lambda w: value.cls(*struct.unpack("d", struct.pack("Q", next(w)))))
                self._word(c.b.cast("bitcast", value.ir, I64))
            case Int():
                shifts = range(0, c.int_bits, 64)
                self._reader(lambda words: value.cls(_signed([next(words) for _ in shifts])))
                for shift in shifts:
                    self._word(c.b.lshr(value.ir, c.integer(shift)))
            case Array():
                readers, dtype, shape = self._readers, value.dtype, value.shape
                self._reader(lambda w: np.array(_read(readers, w), dtype).reshape(shape))
                self._write(Tuple(tuple(cells.read(c, value))))
            case Tuple() | Vec() | List():
                self._write_items(value)

    def _write_items(self, value):
        c, readers, items = self.c, self._readers, value
        if isinstance(value, List) and issubclass(value.cls, set | frozenset):
            items = iteration.collect(c, iteration.members(c, value))
        elif isinstance(value, List) and issubclass(value.cls, dict):
            items = List(value.site, list, value.ir)  # so that its order must be known
        items = sequences.contents(c, items)
        self._reader(lambda w: _build(value.cls, [_read(readers, w) for _ in range(next(w))]))
        self._word(sequences.length(c, items))
        if isinstance(items, Tuple):
            for item in items.items:
                self._write(item)
        else:
            arena.repeat(c, items.length, lambda i: self._write(sequences.item(c, items, i)))


def _signed(words):
    return int.from_bytes(b"".join(w.to_bytes(8, "little") for w in words), "little", signed=True)


def _build(cls, items):
    if records.field_names(cls) is not None:
        return records.build(cls, items)
    if issubclass(cls, dict):
        return cls(dict(items))
    if cls is np.ndarray:
        return np.array(items) if items else np.zeros(0, int)
    return "".join(items) if cls is str else cls(items)
