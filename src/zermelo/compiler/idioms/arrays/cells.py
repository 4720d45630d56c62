"""Making arrays, and reading and writing their cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from zermelo.compiler.core import arena, static_types, tables
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.values import (
    LONGEST_TUPLE,
    Array,
    Bool,
    Const,
    Float,
    Int,
    Pick,
    Scalar,
    Tuple,
    Value,
    Vec,
    class_of,
    classes_of,
    constants_of,
    describe,
)
from zermelo.compiler.operations import iteration, lists, numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.operators import truth

Places = np.ndarray[Any, Any]  # of cells, counted from an array's offset
_ZERO = Const(0)
_ROWS = (tuple, list, range, np.ndarray)


def not_compiled(c: Context, what: str) -> DeadEnd:
    return c.bail_out(f"{what} is not compiled", "Index the array, and loop over its cells")


def is_varying(value: Value) -> bool:
    """Whether it is an array whose length is only known at run time."""
    return isinstance(value, Vec) and value.cls is np.ndarray


def new(c: Context, cells: Sequence[Value], like: np.ndarray[Any, Any]) -> Array:
    """With these cells, row by row, and the shape, the dtype and the order in memory of another."""
    if like.size > LONGEST_TUPLE:
        reason = f"it makes an array of more than {LONGEST_TUPLE} cells"
        raise c.bail_out(reason, "Make it once, in __init__, or use a list")
    layout = np.empty_like(like, np.int64)
    array = Array(_ZERO, _ZERO, like.shape, _strides(layout), like.dtype)
    stored = dict(zip(places_of(array).ravel().tolist(), cells, strict=True))
    with c.apart("cells"):
        return replace(array, cells=sequences.make(c, [stored[i] for i in sorted(stored)], list))


def as_array(c: Context, value: Value, dtype: Any = None) -> Array:
    """`np.asarray` of a plain value."""
    if class_of(value) is np.ndarray and constants_of(value):
        value = _constant(c, value)
    if isinstance(value, Array):
        if dtype is None or dtype == value.dtype:
            return value
        like = stand_in(value).astype(dtype)
        return new(c, [cast(c, cell, like.dtype) for cell in read(c, value)], like)
    if is_varying(value):
        raise not_compiled(c, "this use of an array whose length varies")
    found: list[Value] = []
    like = attempt(c, np.array, _examples(c, value, found, dtype is None), dtype)
    return new(c, [cast(c, cell, like.dtype) for cell in found], like)


def places_of(array: Array) -> Places:
    """Laid out in memory as the array is, so that NumPy makes a view of it just where it would."""
    if 0 in array.shape:
        return np.zeros(array.shape, np.int64)
    spans = [(size - 1) * stride for size, stride in zip(array.shape, array.strides)]
    low, high = sum(min(span, 0) for span in spans), sum(max(span, 0) for span in spans)
    strides = [8 * stride for stride in array.strides]
    return as_strided(
        np.arange(low, high + 1)[-low:], array.shape, strides, writeable=array.is_writable
    )


def stand_in(array: Array) -> np.ndarray[Any, Any]:
    """A real one that is like it, from which NumPy can tell what a result is like."""
    return np.ones_like(places_of(array), array.dtype)


def picked(c: Context, array: Array, places: Places, chosen: Any) -> Value:
    """What NumPy has made of an array's places: one cell, a view or a copy."""
    if not isinstance(chosen, np.ndarray):
        return read(c, array, np.array(chosen))[0]
    if not np.may_share_memory(chosen, places):
        return new(c, read(c, array, chosen), np.empty_like(chosen, array.dtype))
    offset = c.b.add(numbers.as_index(c, array.offset), c.integer(int(chosen.flat[0])))
    layout = chosen.shape, _strides(chosen), array.dtype, chosen.flags.writeable
    return Array(array.cells, numbers.int_value(offset), *layout)


def read(c: Context, array: Array, places: Places | None = None) -> list[Value]:
    """These cells or all, row by row."""
    if (places := places_of(array) if places is None else places).size > LONGEST_TUPLE:
        raise not_compiled(c, f"an operation on more than {LONGEST_TUPLE} cells")
    return [
        cases(c, [array.cells], lambda cells, at=at: sequences.item(c, cells, at))
        for at in _addresses(c, array, places)
    ]


def write(c: Context, array: Array, places: Places, values: Sequence[Value]) -> None:
    if not array.is_writable:
        raise c.raises("it assigns to an array that is read-only")

    def plain(cells: Value) -> None:
        items = lists.changeable(c, cells)
        for at, value in zip(_addresses(c, array, places), values):
            lists.put(c, items, at.narrowed(0, sequences.length(c, items).high - 1), value)

    values = [cast(c, value, array.dtype) for value in values]
    cases(c, [array.cells], plain)


def broadcast(c: Context, array: Array, shape: tuple[int, ...]) -> list[Value]:
    return read(c, array, attempt(c, np.broadcast_to, places_of(array), shape))


def compressed(c: Context, flags: Sequence[Scalar], items: Sequence[Value]) -> Vec:
    """The items whose flags hold, with no branch to mispredict."""
    element, count = static_types.join_all(c, items), c.integer(0)
    data = arena.allocate(c, c.integer(len(items)), arena.size_of(c, element))
    for flag, item in zip(flags, items):
        arena.write(c, static_types.convert(c, item, element), data, count)
        count = c.b.add(count, c.b.resize(flag, c.int_type))
    return Vec(element, np.ndarray, data=data, length=count)


def cast(c: Context, value: Value, dtype: np.dtype[Any]) -> Value:
    """As assigning it to a cell would. What NumPy would wrap round or refuse bails out."""
    kind = tables.number_type(dtype.type)

    def plain(value: Value) -> Value:
        number = numbers.as_number(c, value) if not isinstance(value, Const) else None
        if number is None or kind is None:
            if found := fold(c, _as_cell, [value, Const(dtype.str)]):
                return found
            raise not_compiled(c, f"{describe(value)} in an array of {dtype}")
        if isinstance(kind, Bool):
            return Bool(truth(c, number), dtype.type)
        if isinstance(kind, Float):
            return Float(numbers.rounded(c, numbers.float_of(c, number), dtype.type), dtype.type)
        whole, limits = numbers.truncated(c, number).ir, np.iinfo(dtype)
        fits = c.b.within(whole, int(limits.min), int(limits.max))
        c.require(fits, f"a number does not fit an array of {dtype}", "Use a wider dtype")
        return Int(whole.narrowed(int(limits.min), int(limits.max)), dtype.type)

    return cases(c, [value], plain)


def as_python(c: Context, cell: Value) -> Value:
    """As `item` and `tolist` give it."""

    def plain(cell: Value) -> Value:
        if isinstance(cell, Int | Bool | Float):
            return type(cell)(cell.ir)
        return fold(c, _item, [cell]) or cell

    return cases(c, [cell], plain)


def attempt(c: Context, function: Any, *arguments: Any, **named: Any) -> Any:
    """Run NumPy on stand-ins. If that fails, so would the rules."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments, **named)
    except Exception as error:
        raise c.raises(f"NumPy raises {type(error).__name__}") from None


def example_of(c: Context, value: Value, is_exact: bool = True) -> Any:
    """A scalar for which NumPy would choose the same dtype."""
    classes, constants = set(classes_of(value)), constants_of(value)
    if isinstance(value, Const):
        return value.obj
    if constants and all(isinstance(one, str) for one in constants):
        if len(set(map(len, constants))) == 1 or not is_exact:
            return constants[0]
    elif classes and all(map(tables.number_type, classes)) and (len(classes) == 1 or not is_exact):
        if is_exact and isinstance(value, Int):
            c.tests_class_of_int = c.place()
        return min(classes, key=repr)(1)
    raise not_compiled(c, f"an array of {describe(value)} whose class varies")


def _examples(c: Context, value: Value, found: list[Value], is_exact: bool) -> Any:
    """Nested lists of examples. The cells themselves are added to `found`."""
    if isinstance(value, Array) or (class_of(value) is np.ndarray and constants_of(value)):
        found += read(c, array := as_array(c, value))
        return stand_in(array)
    if not issubclass(class_of(value) or object, _ROWS):
        found.append(value)
        return example_of(c, value, is_exact)
    if not isinstance(row := static_types.opened(iteration.collect(c, value)), Tuple):
        raise not_compiled(c, "an array made of lists whose length varies")
    return [_examples(c, item, found, is_exact) for item in row.items]


def _constant(c: Context, value: Value) -> Array:
    """Its cells are a table. For a Pick, the options are laid end to end."""
    if isinstance(value, Pick):
        if len({(one.shape, one.dtype) for one in constants_of(value)}) > 1:
            raise not_compiled(c, "a choice among arrays of different shapes")
        whole = tables.derive(value.options, "stacked", lambda: np.stack(constants_of(value)))
        found = sequences.item(c, _constant(c, Const(whole)), value.ir)
        assert isinstance(found, Array)
        return found
    (array,) = constants_of(value)
    strides = _strides(np.empty(array.shape, np.int64)) if array.ndim > 1 else (1,) * array.ndim
    return Array(fold(c, np.ravel, [value]) or value, _ZERO, array.shape, strides, array.dtype)


def _addresses(c: Context, array: Array, places: Places) -> list[Scalar]:
    offset = numbers.as_index(c, array.offset)
    return [c.b.add(offset, c.integer(place)) for place in places.ravel().tolist()]


def _strides(places: Places) -> tuple[int, ...]:
    return tuple(stride // places.itemsize for stride in places.strides)


def _as_cell(constant: Any, dtype: str) -> Any:
    (cell := np.empty(1, dtype))[0] = constant
    return cell[0]


def _item(cell: Any) -> Any:
    return cell.item() if isinstance(cell, np.generic) else cell
