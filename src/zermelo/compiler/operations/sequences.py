"""Tuples, lists, strings, ranges and tables: their length, their items, slices and joins.

These take plain values of exactly those classes (see `inheritance.py`), and any Tuple.
A range that is not constant is a Tuple of its start, length and step.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from types import NoneType
from typing import Any, TypeGuard

import numpy as np

from zermelo.compiler.core import arena, exceptions, ir, static_types, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases, switch
from zermelo.compiler.core.values import (
    LONGEST_TUPLE,
    Array,
    Const,
    Int,
    List,
    Options,
    Pick,
    Scalar,
    Tuple,
    Value,
    Vec,
    class_of,
    is_data,
    parts,
    scalar_of,
)
from zermelo.compiler.operations import integers, lists
from zermelo.compiler.operations.folding import closed, fold
from zermelo.compiler.operations.inheritance import as_built_in
from zermelo.compiler.operations.numbers import as_index, int_value

_SEQUENCES = (tuple, list, str, range, np.ndarray, bytes, bytearray, deque)
OUT_OF_RANGE = "an index is out of range"


def is_sequence(value: Value) -> bool:
    if isinstance(value, Pick) and len(value.options.classes) > 1:
        return set(value.options.classes) == {str, NoneType}
    return class_of(value) in _SEQUENCES


def kind_of(value: Value) -> type | None:
    """tuple, list or str: the class of its slices."""
    cls = class_of(value)
    return cls if cls in (tuple, list, str) else None


def make(c: Context, items: Sequence[Value] | Tuple | Vec, cls: type = tuple) -> Value:
    """A new sequence or record."""
    if not isinstance(items, Tuple | Vec):
        items = Tuple(tuple(items), home=c.b.block)
    if cls is list:
        return lists.new_list(c, items)
    same = items.cls is cls and not items.sites
    return closed(items if same else replace(items, cls=cls, sites=frozenset()))


def length(c: Context, value: Value) -> Scalar:
    match value:
        case Const(obj=range() as numbers):  # `len` stops at 63 bits
            return c.integer(max(-((numbers.start - numbers.stop) // numbers.step), 0))
        case Const():
            return c.integer(len(value.obj))
        case Tuple() if value.cls is range:
            return as_index(c, value.items[1])
        case Tuple():
            return c.integer(len(value.items))
        case List():
            return lists.length(c, value)
        case Array():
            if not value.shape:
                raise c.raises("it raises TypeError")
            return c.integer(value.shape[0])
        case Pick(Options(items=np.ndarray(shape=(_, columns, *_)))):
            return c.integer(columns)
        case Pick():
            return as_index(c, fold(c, len, [value]) or value)
    assert isinstance(value, Vec)
    return value.length


def item(c: Context, value: Value, index: Scalar) -> Value:
    """The item at an index that is known to be in range."""
    place = index.known
    if isinstance(value, Const):
        if place is not None:
            return Const(value.obj[place])
        if not isinstance(value.obj, range):
            if not len(value.obj):
                raise c.raises(OUT_OF_RANGE)
            return tables.item_of(c, value.obj, index)
        value = Tuple((Const(value.obj.start), Const(0), Const(value.obj.step)), range)
    if isinstance(value, Array):
        offset = c.b.add(as_index(c, value.offset), c.b.mul(index, c.integer(value.strides[0])))
        if len(value.shape) == 1:
            return cases(c, [value.cells], lambda cells: item(c, cells, offset))
        rest = value.shape[1:], value.strides[1:]
        return replace(value, offset=int_value(offset), shape=rest[0], strides=rest[1])
    if isinstance(value, Pick):
        starts, flat = _rows(value.options)
        if not len(flat):
            raise c.raises(OUT_OF_RANGE)
        return tables.pick(c, flat, c.b.add(starts(c, value.ir), index))
    if isinstance(value, Tuple):
        if value.cls is range:
            start, _, step = (as_index(c, part) for part in value.items)
            return Int(c.b.add(start, c.b.mul(index, step)))
        return value.items[place] if place is not None else _tuple_item(c, value, index)
    if isinstance(value, List) and (row := lists.known_items(c, value)):
        if place is not None or row.home:
            return item(c, row, index)
        return _among(row.items, item(c, lists.view(c, value), index))
    vec: Any = lists.view(c, value) if isinstance(value, List) else value
    if vec.element is None:
        raise c.raises(OUT_OF_RANGE)
    return arena.read(c, vec.element, vec.data, index)


def checked_index(c: Context, value: Value, index: Value) -> Scalar:
    """An index as Python reads it: a negative one counts from the end."""
    count, place = length(c, value), as_index(c, index)
    if place.low < 0:
        place = c.b.select(c.b.icmp_signed("<", place, c.integer(0)), c.b.add(place, count), place)
    if count.known is not None:
        is_inside = c.b.within(place, 0, count.known - 1)
    else:
        is_inside = c.b.icmp_unsigned("<", place, count)
    exceptions.demand(c, is_inside, exceptions.in_users_code(c, IndexError), OUT_OF_RANGE)
    return place.narrowed(0, count.high - 1)


def contents(c: Context, value: Value) -> Tuple | Vec:
    """The items as they are now: a Tuple if their number is known."""
    if isinstance(value, Vec) or (isinstance(value, Tuple) and value.cls is not range):
        return value
    if isinstance(value, List) and (row := lists.known_items(c, value)):
        return Tuple(row.items, home=row.home or c.b.block)
    count = length(c, value)
    if (size := count.known) is not None and size <= LONGEST_TUPLE:
        items = tuple(item(c, value, c.integer(place)) for place in range(size))
        return Tuple(items, home=c.b.block)
    return gather(c, value, c.integer(0), count, 1)


def gather(c: Context, value: Value, start: Scalar, count: Scalar, step: int) -> Vec:
    """A copy of `count` items, from `start` on."""
    if isinstance(value, Vec) and step == 1:
        data = c.address(value.data, start, arena.size_of(c, value.element))
        return Vec(value.element, data=data, length=count)
    mark = c.mark()
    element = _element(c, value)
    c.rollback(mark)
    data = arena.allocate(c, count, arena.size_of(c, element))

    if element is not None and not is_data(element):
        raise c.bail_out(*lists.KEEPS_CODE)

    def copy(i: Scalar) -> None:
        place = c.b.add(start, c.b.mul(i, c.integer(step)))
        # A constant place would give an item unlike `element`, or lie outside an empty slice.
        found = item(c, value, ir.Scalar(place.type, place.name))
        arena.write(c, static_types.convert(c, found, element), data, i)

    if element is not None:
        arena.repeat(c, count, copy)
    return Vec(element, data=data, length=count)


def sliced(c: Context, value: Value, lower: Value, upper: Value, step: Value) -> Value:
    """Of a tuple, a list or a string."""
    lower, upper, step = (as_built_in(c, bound) for bound in (lower, upper, step))
    bounds = [bound.obj for bound in (lower, upper, step) if isinstance(bound, Const)]
    cls, count = kind_of(value) or tuple, length(c, value)
    if not isinstance(step, Const):
        raise c.bail_out("a slice's step is not constant", "Pick the items with a range")
    if step.obj == 0 or not all(isinstance(b, int | np.integer | None) for b in bounds):
        raise c.raises("the slice is malformed")
    if isinstance(value, List) and bounds == [None] * 3:
        return c.call(Const(list), [value])  # which keeps a shuffled one so
    if len(bounds) == 3 and (size := count.known) is not None:
        places = range(size)[slice(*bounds)]
        if len(places) <= LONGEST_TUPLE:
            return make(c, [item(c, value, c.integer(place)) for place in places], cls)
    stride = int(step.obj or 1)
    first, last = c.integer(0 if stride > 0 else -1), c.b.sub(count, c.integer(int(stride < 0)))

    def clamp(bound: Value, default: Scalar) -> Scalar:
        if isinstance(bound, Const) and bound.obj is None:
            return default
        return clamped(c, as_index(c, bound), count, first, last)

    start = clamp(lower, first if stride > 0 else last)
    stop = clamp(upper, last if stride > 0 else first)
    taken = range_length(c, start, stop, c.integer(stride))
    return make(c, gather(c, value, start, taken, stride), cls)


def clamped(c: Context, at: Scalar, count: Scalar, first: Scalar, last: Scalar) -> Scalar:
    """One end of a slice of `count` items."""
    at = c.b.select(c.b.icmp_signed("<", at, c.integer(0)), c.b.add(at, count), at)
    at = c.b.select(c.b.icmp_signed("<", at, first), first, at)
    return c.b.select(c.b.icmp_signed(">", at, last), last, at)


def range_length(c: Context, start: Scalar, stop: Scalar, step: Scalar) -> Scalar:
    span = integers.subtract(c, stop, start)
    if step.known != 1:
        steps = integers.floor_divide(c, integers.subtract(c, c.integer(0), span), step)
        span = integers.subtract(c, c.integer(0), steps)
    return c.b.select(c.b.icmp_signed("<", span, c.integer(0)), c.integer(0), span)


def new_range(c: Context, start: Scalar, stop: Scalar, step: Scalar) -> Value:
    count = range_length(c, start, stop, step)
    return Tuple((int_value(start), Int(count), int_value(step)), range)


def joined(c: Context, pieces: Sequence[Tuple | Vec]) -> Tuple | Vec:
    if all(isinstance(piece, Tuple) for piece in pieces):
        items = [part for piece in pieces if isinstance(piece, Tuple) for part in piece.items]
        return Tuple(tuple(items), home=c.b.block)
    element = static_types.join_all(c, (static_types.element_of(c, piece) for piece in pieces))
    if element is not None and not is_data(element):
        raise c.bail_out(*lists.KEEPS_CODE)
    ends = list(accumulate((length(c, piece) for piece in pieces), c.b.add, initial=c.integer(0)))
    size = arena.size_of(c, element)
    data = arena.allocate(c, ends[-1], size)
    for piece, start in zip(pieces, ends):
        static_types.write_items(c, piece, element, c.address(data, start, size))
    return Vec(element, data=data, length=ends[-1])


def _element(c: Context, value: Value) -> Any:
    """The type of its items. This may emit code that is of no use."""
    if isinstance(value, List):
        return c.facts.lists[value.site].element
    if isinstance(value, Vec):
        return value.element
    if isinstance(value, Tuple) and value.cls is not range and not _is_table(value):
        return static_types.element_of(c, value)
    is_empty = isinstance(value, Pick) and not len(_rows(value.options)[1])
    if is_empty or length(c, value).known == 0:
        return None
    return item(c, value, ir.Scalar(c.int_type, "undef"))


def _rows(options: Options) -> tuple[Any, Options]:
    """Rows laid end to end: how to find where one starts, and all their items."""

    def lay_out() -> tuple[Any, Options]:
        rows = options.items
        if isinstance(rows, np.ndarray) and rows.ndim > 1:
            lengths = [rows.shape[1]]
            flat: Any = rows.reshape(rows.shape[0] * rows.shape[1], *rows.shape[2:])
        else:
            # None may be among strings.
            rows = [row if isinstance(row, _SEQUENCES) else () for row in rows]
            lengths, flat = [len(row) for row in rows], [part for row in rows for part in row]
        starts = Options(list(accumulate(lengths, initial=0)))

        def start(c: Context, row: Scalar) -> Scalar:
            if len(set(lengths)) == 1:
                return c.b.mul(row, c.integer(lengths[0]))
            return as_index(c, tables.pick(c, starts, row))

        return start, Options(flat)

    return tables.derive(options, "rows", lay_out)


def _is_table(value: Tuple) -> bool:
    return all(isinstance(part, Const) for part in value.items)


def _tuple_item(c: Context, value: Tuple, index: Scalar) -> Value:
    """A Tuple is in registers. It is copied to the stack once, where it was made."""
    if not value.items:
        raise c.raises(OUT_OF_RANGE)
    if _is_table(value):
        return tables.pick(c, [p.obj for p in value.items if isinstance(p, Const)], index)
    if not is_data(value):
        return switch(
            c, index, [partial(value.items.__getitem__, i) for i in range(len(value.items))]
        )
    if len(pair := value.items[max(index.low, 0) : index.high + 1]) == 2 and _are_numbers(pair):
        is_first = c.b.icmp_signed("==", index, c.integer(max(index.low, 0)))
        return static_types.select(c, is_first, *pair)  # such as the mover's half of a position
    if _spill_key(value) not in c.spills:
        element = static_types.element_of(c, value)
        data = c.b.local(c.int_type, len(c.scalar_types(element)) * len(value.items))
        if value.home is None or not _converts_quietly(value, element):
            static_types.write_items(c, value, element, data)
            return _among(value.items, arena.read(c, element, data, index))
        with c.b.inside(value.home):
            static_types.write_items(c, value, element, data)
        _remember(c, value, element, data)
    _, element, data = c.spills[_spill_key(value)]
    found = arena.read(c, element, data, index)
    if isinstance(found, Tuple) and found.items and all(x == found.items[0] for x in found.items):
        _remember(c, found, found.items[0], c.address(data, index, arena.size_of(c, element)))
    return _among(value.items, found)


def _are_numbers(items: Sequence[Value]) -> bool:
    """Or records of them, all of one shape."""
    first = items[0]
    if not isinstance(first, Tuple):
        return all(isinstance(item, Int) and item.cls is int for item in items)
    rows = [item for item in items if _is_like(item, first)]
    return len(rows) == len(items) and all(map(_are_numbers, zip(*(row.items for row in rows))))


def _is_like(value: Value, row: Tuple) -> TypeGuard[Tuple]:
    if not isinstance(value, Tuple) or value.sites:
        return False
    return (value.cls, len(value.items)) == (row.cls, len(row.items))


def _among(items: Sequence[Value], found: Value) -> Value:
    """One of the items, read from memory. If they are integers, it keeps their bounds."""
    if not isinstance(found, Int):
        return found
    limits = [
        (int(x.obj),) * 2 if isinstance(x, Const) else (scalar_of(x).low, scalar_of(x).high)
        for x in items
    ]
    lows, highs = zip(*limits)
    return Int(found.ir.narrowed(min(lows), max(highs)), found.cls)


def _converts_quietly(value: Tuple, element: Value) -> bool:
    """Whether its items take the form of `element` with no branch and no bailout."""
    constants = [part.obj for part in parts(value) if isinstance(part, Const)]
    needs_memory = any(isinstance(part, Vec) for part in parts(element))
    return not needs_memory and all(map(_fits_a_word, constants))


def _fits_a_word(constant: Any) -> bool:
    if (fields := tables.record_fields(constant)) is not None:
        return all(map(_fits_a_word, fields))
    return not isinstance(tables.number_type(type(constant)), Int) or abs(int(constant)) < 2**63


def _remember(c: Context, value: Tuple, element: Value, data: Scalar) -> None:
    c.spills[_spill_key(value)] = (value, element, data)
    c.on_rollback(lambda: c.spills.pop(_spill_key(value)))


def _spill_key(value: Tuple) -> tuple[int, ir.Block | None]:
    """Tuples in two branches may share their items, but only one branch's copy is ever written."""
    return id(value.items), value.home
