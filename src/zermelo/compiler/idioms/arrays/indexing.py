"""`a[...]`, and assigning to it."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases, switch
from zermelo.compiler.core.origins import Linear
from zermelo.compiler.core.values import (
    NONE,
    Array,
    Const,
    List,
    Scalar,
    Tuple,
    Value,
    Vec,
    children,
    class_of,
    constants_of,
    describe,
)
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.idioms.arrays.cells import Places
from zermelo.compiler.operations import access, lists, numbers, sequences
from zermelo.compiler.operations.folding import closed, fold
from zermelo.compiler.operations.inheritance import CONTAINING, as_built_in, inherits
from zermelo.compiler.operations.operators import truth
from zermelo.compiler.operations.rewrites import primitive

Use = Callable[[Array, Places, Any], Value | None]  # an array, its places, and those chosen


@primitive((np.ndarray, operator.getitem))
@by_cases
def get_item(c: Context, array: Value, index: Value) -> Value:
    is_constant = isinstance(array, Const) and isinstance(closed(index), Const)
    if is_constant and (found := fold(c, _basic, [array, index])) != NONE:
        return found or NONE

    def plain(*steps: Value) -> Value:
        if all(map(_is_integer, steps)):
            return _by_integers(c, array, steps)
        if isinstance(array, Vec):
            return _of_varying(c, array, steps)
        whole = cells.as_array(c, array)
        if any(map(_is_made_here, steps)):
            return _by_arrays(c, whole, steps)
        return _choose(c, whole, steps, [], partial(cells.picked, c))

    return cases(c, _steps(c, index), plain)


@primitive((np.ndarray, operator.setitem))
@by_cases
def set_item(c: Context, array: Value, index: Value, value: Value) -> None:
    def assign(array: Array, places: Places, chosen: Any) -> None:
        if issubclass(class_of(value) or object, tuple | list | range | np.ndarray):
            if not isinstance(chosen, np.ndarray):
                raise cells.not_compiled(c, "assigning a row to one cell")
            dtype = None if class_of(value) is np.ndarray else array.dtype
            source = cells.as_array(c, value, dtype)
            if chosen.ndim == 1 < len(chosen) and source.strides and _may_trample(chosen, source):
                cases(c, [array.cells, source.cells], partial(_demand_apart, c))
            values = cells.broadcast(c, source, chosen.shape)
        else:
            values = [cells.cast(c, value, array.dtype)] * np.size(chosen)
        cells.write(c, array, np.asarray(chosen), values)

    def plain(*steps: Value) -> None:
        whole = cells.as_array(c, array)
        if not any(map(_is_made_here, steps)):
            _choose(c, whole, steps, [], assign)
        elif issubclass(class_of(value) or object, tuple | list | range | np.ndarray):
            raise cells.not_compiled(c, "assigning a row through a mask or an array of indexes")
        elif mask := _mask(c, whole, steps):
            new, olds = cells.cast(c, value, whole.dtype), cells.read(c, whole)
            values = [static_types.select(c, flag, new, old) for flag, old in zip(mask, olds)]
            cells.write(c, whole, cells.places_of(whole), values)
        else:
            c.call(Const(_assign_each), [whole, _rows_of_indexes(c, whole, steps), value])

    cases(c, _steps(c, index), plain)


def _may_trample(places: Places, source: Array) -> bool:
    """Between rows with different strides, NumPy may read a cell that it has just written."""
    stride = int(places[1] - places[0])
    return stride != source.strides[-1] and stride * source.strides[-1] >= 0


def _demand_apart(c: Context, target: Value, source: Value) -> None:
    if isinstance(target, List) and isinstance(source, List):
        headers = lists.header_of(c, target), lists.header_of(c, source)
        reason = "it assigns a row of an array to a column of the same array"
        c.require(c.b.icmp_unsigned("!=", *headers), reason, "Assign a copy of it")


@primitive((np.ndarray, "set slice"))
def set_slice(c: Context, array: Value, *bounds_and_value: Value) -> None:
    set_item(c, array, access.slice_of(c, *bounds_and_value[:3]), bounds_and_value[3])


def _basic(array: Any, index: Any) -> Any:
    """None for a copy, which the rules may change."""
    found = array[index]
    return (
        None if isinstance(found, np.ndarray) and not np.may_share_memory(found, array) else found
    )


def _steps(c: Context, index: Value) -> Sequence[Value]:
    axes = static_types.opened(as_built_in(c, index, *CONTAINING))
    return axes.items if isinstance(axes, Tuple) and axes.cls is tuple else (index,)


def _is_integer(step: Value) -> bool:
    cls = class_of(step) or object
    return issubclass(cls, int | np.integer) and inherits(cls, "__index__") and cls is not bool


def _is_made_here(step: Value) -> bool:
    """Whether it is a mask or a row of indexes that is not constant."""
    is_row = class_of(step) in (np.ndarray, list, tuple)
    return is_row and not isinstance(_as_constant(step), Const)


def _as_constant(step: Value) -> Value:
    if isinstance(step, Tuple) and step.cls is list:
        row = closed(Tuple(tuple(map(_as_constant, step.items))))
        return Const(list(row.obj)) if isinstance(row, Const) else step
    return closed(step)


def _by_integers(c: Context, array: Value, steps: Sequence[Value]) -> Value:
    for step in steps:
        if class_of(array) is not np.ndarray:
            raise c.raises("an array is given too many indexes")
        array = sequences.item(c, array, sequences.checked_index(c, array, step))
    return array


def _of_varying(c: Context, array: Vec, steps: Sequence[Value]) -> Value:
    if len(steps) > 1 or class_of(steps[0]) is not slice:
        raise cells.not_compiled(c, "this index of an array whose length varies")
    part = sequences.sliced(c, replace(array, cls=tuple), *_bounds(steps[0]))
    assert isinstance(part, Vec | Tuple | Const)
    return replace(part, cls=np.ndarray) if isinstance(part, Vec) else cells.as_array(c, part)


def _choose(c: Context, array: Array, steps: Sequence[Value], done: list[Any], use: Use) -> Value:
    """Each index that is only known at run time moves the offset, and a constant stands for it."""
    if len(done) == len(steps):
        places = cells.places_of(array)
        return use(array, places, cells.attempt(c, places.__getitem__, tuple(done))) or NONE
    step, axis = _as_constant(steps[len(done)]), sum(one is not None for one in done)
    if isinstance(step, Const) and not (_is_integer(step) and _are_basic(done)):
        return _choose(c, array, steps, [*done, step.obj], use)
    if not _are_basic(done) or axis >= len(array.shape):
        raise cells.not_compiled(c, "this index")
    along = Const(range(array.shape[axis]))

    def onward(start: Scalar, stand_in: Any) -> Value:
        distance = c.b.mul(start, c.integer(array.strides[axis]))
        offset = numbers.int_value(c.b.add(numbers.as_index(c, array.offset), distance))
        return _choose(c, replace(array, offset=offset), steps, [*done, stand_in], use)

    if _is_integer(step):
        return onward(sequences.checked_index(c, along, step), 0)
    if class_of(step) is not slice or _bounds(step)[2] not in (NONE, Const(1)):
        raise cells.not_compiled(c, f"an array indexed by {describe(step)}")

    def between(lower: Value, upper: Value) -> Value:
        start, count = _extent(c, lower, upper, array.shape[axis])
        widths = range(count.high + 1)
        return switch(c, count, [partial(onward, start, slice(width)) for width in widths])

    return cases(c, _bounds(step)[:2], between)


def _are_basic(steps: list[Any]) -> bool:
    """Whether each takes one axis, or adds one."""
    return all(
        one is None or isinstance(one, int | slice) or np.asarray(one).dtype.kind == "i"
        for one in steps
    )


def _bounds(step: Value) -> Sequence[Value]:
    for ends in constants_of(step):
        return [Const(ends.start), Const(ends.stop), Const(ends.step)]
    return children(step)


def _extent(c: Context, lower: Value, upper: Value, size: int) -> tuple[Scalar, Scalar]:
    """Where a slice starts, and how long it is. That is often known, as in `a[i : i + 3]`."""
    ends = [
        c.integer(default) if end == NONE else numbers.as_index(c, end)
        for end, default in ((lower, 0), (upper, size))
    ]
    origin = ends[1].origin
    is_offset = (
        isinstance(origin, Linear) and origin.sign == 1 and origin.scalar.name == ends[0].name
    )
    if is_offset and ends[0].low >= 0 and ends[1].high <= size and origin.bias >= 0:
        return ends[0], c.integer(origin.bias)
    start, stop = (
        sequences.clamped(c, end, c.integer(size), c.integer(0), c.integer(size)) for end in ends
    )
    start, stop = start.narrowed(0, size), stop.narrowed(0, size)
    return start, sequences.range_length(c, start, stop, c.integer(1)).narrowed(0, size)


def _mask(c: Context, array: Array, steps: Sequence[Value]) -> list[Scalar] | None:
    if len(steps) > 1 or cells.is_varying(steps[0]) or class_of(steps[0]) is not np.ndarray:
        return None
    mask = cells.as_array(c, steps[0])
    if mask.dtype != bool or mask.shape != array.shape:
        return None
    return [truth(c, cell) for cell in cells.read(c, mask)]


def _by_arrays(c: Context, array: Array, steps: Sequence[Value]) -> Value:
    if mask := _mask(c, array, steps):
        return cells.compressed(c, mask, cells.read(c, array))

    def plain(found: Value) -> Value:
        if isinstance(found, Vec):
            return replace(found, cls=np.ndarray)
        return cells.as_array(c, found, array.dtype)

    return cases(c, [c.call(Const(_each), [array, _rows_of_indexes(c, array, steps)])], plain)


def _rows_of_indexes(c: Context, array: Array, steps: Sequence[Value]) -> Value:
    """One for each axis, as `nonzero` gives them."""
    if len(steps) != len(array.shape) or not all(
        class_of(s) in (np.ndarray, list, tuple) for s in steps
    ):
        raise cells.not_compiled(c, "this index")
    return Tuple(tuple(steps))


def _indexes(rows: Any) -> Any:
    for index in zip(*rows, strict=True):
        assert all(isinstance(one, int | np.integer) and type(one) is not bool for one in index)
        yield index


def _each(array: Any, rows: Any) -> Any:
    return tuple([array[index] for index in _indexes(rows)])


def _assign_each(array: Any, rows: Any, value: Any) -> None:
    for index in list(_indexes(rows)):
        array[index] = value
