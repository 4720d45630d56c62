"""Tables of constants, read at an index that is only known at run time."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar, cast

import numpy as np

from zermelo.compiler.core import ir
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import F64, I1, I64
from zermelo.compiler.core.values import (
    UNBOUND,
    Bool,
    Const,
    Float,
    Int,
    Options,
    Pick,
    Scalar,
    Tuple,
    Union,
    Value,
    plain_fields,
)
from zermelo.keys.shapes import NUMPY_INTEGERS
from zermelo.model import records

T = TypeVar("T")

LONGEST_OPEN_RECORD = 64  # a longer constant tuple is a table, not a record
_INTERLEAVED_ROWS = range(4, 25)
_SHORT_TABLE = 1 << 11  # NumPy is quicker at reading a longer one


def number_type(cls: type) -> Int | Bool | Float | None:
    if cls in (bool, np.bool_):
        return Bool(None, cls)
    if cls is int or cls in NUMPY_INTEGERS:
        return Int(None, cls)
    return Float(None, cls) if cls in (float, np.float64, np.float32) else None


def is_record(constant: Any) -> bool:
    return record_fields(constant) is not None


def record_fields(constant: Any) -> tuple[Any, ...] | None:
    """The fields of a constant that can be taken apart, or None."""
    fields = plain_fields(constant)
    return fields if fields is not None and len(fields) <= LONGEST_OPEN_RECORD else None


def options_of(c: Context, container: Any) -> Options:
    """The items of a constant container, the same Options each time."""
    if id(container) not in c.facts.options:
        items = container if type(container) is np.ndarray else list(container)
        c.facts.options[id(container)] = container, Options(items)
    return c.facts.options[id(container)][1]


def interleave(c: Context, rows: Any) -> None:
    """A loop is over these. If they are tables alike, as for symmetries, it reads all at one index.

    So they are laid out side by side, where one line of the cache and one vector hold the lot.
    """
    if type(rows) in (list, tuple) and len(rows) in _INTERLEAVED_ROWS:
        are_rows = all(type(row) in (list, tuple) for row in rows)
        if are_rows and min(map(len, rows)) == max(map(len, rows)) > LONGEST_OPEN_RECORD:
            for place, row in enumerate(rows):
                c.facts.interleaved.setdefault(id(row), (rows, place))


def item_of(c: Context, container: Any, index: Scalar) -> Value:
    """Of a constant sequence. The index must be in range."""
    if id(container) in c.facts.interleaved:
        rows, place = c.facts.interleaved[id(container)]
        flat = derive(
            options_of(c, rows), "flat", lambda: Options([*chain.from_iterable(zip(*rows))])
        )
        if flat.classes == [int]:
            c.facts.reads_interleaved = True
            at = c.b.add(c.b.mul(index, c.integer(len(rows))), c.integer(place))
            return pick(c, flat, at)
    return pick(c, options_of(c, container), index)


def derive(options: Options, name: Hashable, make: Callable[[], T]) -> T:
    if name not in options.derived:
        options.derived[name] = make()
    return cast(T, options.derived[name])


def pick(c: Context, options: Options | Sequence[Any], index: Scalar) -> Value:
    """`options[index]`, in the plainest form that holds them all. The index must be in range."""
    options = options if isinstance(options, Options) else Options(list(options))
    return derive(options, "reader", lambda: _reader(options))(c, index)


def lookup(c: Context, numbers: Sequence[int], index: Scalar) -> Scalar:
    return _integer_reader(numbers)(c, index)


def is_mixed(value: Value) -> bool:
    return isinstance(value, Pick) and len(value.options.classes) > 1


def by_class(c: Context, choice: Value) -> Value:
    """A Pick among constants of several classes as a Union. Anything else is left as it is."""
    if not isinstance(choice, Pick) or not is_mixed(choice):
        return choice
    items = choice.options.constants

    def reader() -> Callable[[Context, Scalar], Union]:
        return _union_reader(items, list(map(type, items)), choice.options.classes)

    return derive(choice.options, "by class", reader)(c, choice.ir)


def _reader(options: Options) -> Callable[[Context, Scalar], Value]:
    items = options.items
    if isinstance(items, np.ndarray):
        if items.ndim > 1:
            return lambda c, index: Pick(options, index)
        if number_type(items.dtype.type):
            return _number_reader(items, items.dtype.type)
        items = options.constants
    elif options.classes == [int] and any(item != items[0] for item in items):
        return _number_reader(items, int)  # large tables are often these, so spare them the rest
    if len(set(options.places)) == 1:
        return lambda c, index: Const(items[0])
    if len(options.classes) == 1 and number_type(options.classes[0]):
        return _number_reader(items, options.classes[0])
    families = [_family(item) for item in items]
    if len({family for family in families if family and family[0] is tuple}) > 1:
        families = [None if f and f[0] is tuple else f for f in families]  # ragged rows
    distinct = list(dict.fromkeys(families))
    if len(distinct) > 1:
        return _union_reader(items, families, distinct)
    if distinct[0] is None:
        return _pick_reader(options)
    columns = [Options(list(column)) for column in zip(*map(records.fields, items))]
    return lambda c, index: Tuple(
        tuple(pick(c, column, index) for column in columns), type(items[0]), home=c.b.block
    )


def _pick_reader(options: Options) -> Callable[[Context, Scalar], Value]:
    """Without repeats, since an operation on a Pick is worked out for each of its options."""
    distinct = dict(zip(options.places, options.constants))
    if len(distinct) == len(options):
        return lambda c, index: Pick(options, index)
    numbers = {place: number for number, place in enumerate(distinct)}
    read = _integer_reader([numbers[place] for place in options.places])
    fewer = Options(list(distinct.values()))
    return lambda c, index: Pick(fewer, read(c, index))


def _family(constant: Any) -> tuple[type, int] | None:
    if constant is UNBOUND.obj:
        return object, 0
    if number_type(type(constant)):
        return type(constant), 0
    fields = record_fields(constant)
    return None if fields is None else (type(constant), len(fields))


def _union_reader(
    items: Sequence[Any], families: list[Any], distinct: list[Any]
) -> Callable[[Context, Scalar], Union]:
    tags = _integer_reader([distinct.index(family) for family in families])
    variants = []
    for family in distinct:
        filler = items[families.index(family)]
        variants.append(Options([x if f == family else filler for x, f in zip(items, families)]))
    return lambda c, index: Union(tuple(pick(c, v, index) for v in variants), tags(c, index))


def _number_reader(items: Any, cls: type) -> Callable[[Context, Scalar], Value]:
    static_type = number_type(cls)
    if isinstance(static_type, Float):
        floats = np.ascontiguousarray(items, np.float64)
        return lambda c, index: Float(_load(c, floats, F64, index), cls)
    read = _integer_reader(items)
    if isinstance(static_type, Bool):
        return lambda c, index: Bool(c.b.resize(read(c, index), I1), cls)
    return lambda c, index: Int(read(c, index), cls)


def _integer_reader(numbers: Any) -> Callable[[Context, Scalar], Scalar]:
    if len(numbers) > _SHORT_TABLE and not isinstance(numbers, np.ndarray):
        with suppress(OverflowError):
            numbers = np.fromiter(map(int, numbers), np.int64, len(numbers))
    is_array = isinstance(numbers, np.ndarray)
    numbers = numbers if is_array else list(map(int, numbers))
    low, high = (
        (int(numbers.min()), int(numbers.max())) if is_array else (min(numbers), max(numbers))
    )
    signed = low < 0 or high >> 32 != 0  # without a sign a table may take half the room
    bits = max(high.bit_length(), (~low).bit_length() if low < 0 else 0) + signed
    if not is_array and bits < 63:
        if numbers == list(range(low, low + len(numbers))):
            return lambda c, index: c.b.add(index, c.integer(low))
        if low >= 0 and (step := max(high.bit_length(), 1)) * len(numbers) < 64:
            return lambda c, index: _read_bits(c, numbers, step, index)
    width = next((width for width in (8, 16, 32, 64) if bits <= width), -(-bits // 64) * 64)
    if width <= 64:
        array = np.ascontiguousarray(numbers, f"{'i' if signed else 'u'}{width // 8}")
    else:
        data = b"".join(int(n).to_bytes(width // 8, "little", signed=True) for n in numbers)
        array = np.frombuffer(data, np.uint8)

    def read(c: Context, index: Scalar) -> Scalar:
        number = _load(c, array, ir.integer_type(width), index, (low, high))
        resized = c.b.resize(number, c.int_type, signed)
        if width > c.int_bits:
            fits = c.b.icmp_signed("==", c.b.resize(resized, number.type), number)
            c.require(fits, "an integer in a table is too large", Cause.OVERFLOW)
        return resized.narrowed(low, high)

    return read


def _load(
    c: Context, array: np.ndarray, kind: ir.Type, index: Scalar, exact: ir.Bounds | None = None
) -> Scalar:
    return c.b.load_constant(kind, c.address(c.table(array), index, kind.width // 8), exact)


def _read_bits(c: Context, numbers: list[int], step: int, index: Scalar) -> Scalar:
    """A tiny table fits in one word."""
    word = I64(sum(number << place * step for place, number in enumerate(numbers)))
    shifted = c.b.lshr(word, c.b.mul(c.b.resize(index, I64), I64(step)))
    number = c.b.and_(shifted, I64((1 << step) - 1)).narrowed(min(numbers), max(numbers))
    return c.b.resize(number, c.int_type)
