"""New arrays, an array's attributes, and the functions that only move cells about."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases, switch
from zermelo.compiler.core.values import (
    LONGEST_TUPLE,
    NONE,
    Array,
    Const,
    Int,
    Tuple,
    Value,
    Vec,
    class_of,
)
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.operations import access, iteration, operators, sequences
from zermelo.compiler.operations.folding import closed, fold
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite

_MOST_CASES = 16  # of an argument such as the `k` of `rot90`, if it is not constant
_FUNCTIONS = "diag diagonal flip fliplr flipud rot90 transpose reshape ravel swapaxes squeeze "
_FUNCTIONS += "expand_dims roll tile repeat delete take triu tril"
_METHODS = "diagonal transpose reshape ravel flatten swapaxes squeeze repeat take"


def constant(c: Context, value: Value) -> Any:
    """An argument that must be known beforehand, such as a shape or an axis."""
    if isinstance(value, Tuple) and value.cls in (tuple, list):
        return value.cls(constant(c, item) for item in value.items)
    if isinstance(value, Int) and value.ir.known is not None:
        return value.ir.known
    if isinstance(value := closed(value), Const):
        return value.obj
    reason = "NumPy is given a shape, an axis or a count that is not constant"
    raise c.bail_out(reason, "Keep it on the game, or choose with `if`")


def _copy(c: Context, array: Array, order: str = "K") -> Array:
    return cells.new(c, cells.read(c, array), cells.stand_in(array).copy(order))  # type: ignore[arg-type]


@primitive(np.asarray)
@by_cases
def asarray(c: Context, value: Value, dtype: Value = NONE) -> Value:
    if cells.is_varying(value) and dtype == NONE:
        return value
    if class_of(value) in (list, tuple) and isinstance(row := iteration.collect(c, value), Vec):
        return _varying(c, row, constant(c, dtype))
    return cells.as_array(c, value, constant(c, dtype))


def _varying(c: Context, row: Vec, dtype: Any) -> Value:
    """An empty one would hold floats, but it has no cell to tell by."""
    example = cells.example_of(c, row.element) if row.element else 0.0
    kind = np.array(example, dtype).dtype
    return c.call(Const(mapped), [Const(_cast), row, Const(kind)])


@emits
def _cast(c: Context, cell: Value, dtype: Const) -> Value:
    return cells.cast(c, cell, dtype.obj)


def mapped(function: Any, row: Any, *more: Any) -> Any:
    return _as_varying(tuple([function(item, *more) for item in row]))


@emits
@by_cases
def _as_varying(c: Context, row: Value) -> Value:
    return replace(row, cls=np.ndarray) if isinstance(row, Vec) else cells.as_array(c, row)


@primitive(np.array, np.copy, (np.ndarray, "astype"))
def array(c: Context, value: Value, dtype: Value = NONE) -> Value:
    def plain(found: Value) -> Value:
        return _copy(c, found) if isinstance(found, Array) else found

    with c.apart("given"):
        found = asarray(c, value, dtype)
    return cases(c, [found], plain)


@primitive((np.ndarray, "copy"))
def copy(c: Context, value: Value) -> Value:
    return value if cells.is_varying(value) else _copy(c, cells.as_array(c, value), "C")


def _filled(c: Context, like: Any, value: Value) -> Value:
    return cells.new(c, [cells.cast(c, value, like.dtype)] * like.size, like)


def _from_constants(function: Callable[..., Any]) -> None:
    def make(c: Context, *arguments: Value, **named: Value) -> Value:
        given = [constant(c, argument) for argument in arguments]
        made = cells.attempt(c, function, *given, **{k: constant(c, v) for k, v in named.items()})
        return cells.new(c, [Const(cell) for cell in made.flat[: LONGEST_TUPLE + 1]], made)

    primitive(function)(make)


for _function in (np.zeros, np.ones, np.eye, np.identity, np.arange):
    _from_constants(_function)


@primitive(np.full)
def full(c: Context, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    example = cells.example_of(c, fill_value, dtype == NONE)
    return _filled(
        c, cells.attempt(c, np.full, constant(c, shape), example, constant(c, dtype)), fill_value
    )


@primitive(np.full_like)
@by_cases
def full_like(c: Context, like: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    model = np.empty_like(cells.stand_in(cells.as_array(c, like)), constant(c, dtype))
    return _filled(c, model, fill_value)


@rewrite(np.zeros_like)
def zeros_like(like: Any, dtype: Any = None) -> Any:
    assert dtype is not None or np.asarray(like).dtype.kind != "U"
    return np.full_like(like, 0, dtype)


@rewrite(np.ones_like)
def ones_like(like: Any, dtype: Any = None) -> Any:
    return np.full_like(like, 1, dtype)


@rewrite((np.ndarray, "fill"))
def fill(array: Any, value: Any) -> None:
    array[...] = value


@primitive((np.ndarray, "attribute"))
def attribute(c: Context, array: Value, name: Const) -> Value:
    if isinstance(array, Array):
        if name.obj in ("T", "flat"):
            places = cells.places_of(array)
            found = cells.picked(c, array, places, places.T if name.obj == "T" else places.ravel())
            if name.obj == "T" or (isinstance(found, Array) and found.cells is array.cells):
                return found
        elif name.obj in ("shape", "size", "ndim", "dtype"):
            return Const(
                getattr(cells.stand_in(array), name.obj) if name.obj != "dtype" else array.dtype
            )
    elif isinstance(array, Vec) and name.obj in ("shape", "size", "ndim"):
        inner = array.element.shape if isinstance(array.element, Array) else ()
        size = Int(c.b.mul(array.length, c.integer(int(np.prod(inner)))))
        shape = Tuple((Int(array.length), *map(Const, inner)))
        return {"shape": shape, "size": size, "ndim": Const(1 + len(inner))}[name.obj]
    raise cells.not_compiled(c, f"an array's {name.obj}")


@primitive((np.ndarray, "any method"))
def other_method(c: Context, array: Value, name: Const, *arguments: Value) -> Value:
    raise cells.not_compiled(c, f"an array's {name.obj}()")


@primitive((np.ndarray, bool))
def truth(c: Context, array: Value) -> Value:
    return operators.boolean(operators.truth(c, item(c, array)))


@primitive((np.ndarray, "item"))
def item(c: Context, array: Value, *index: Value) -> Value:
    if found := fold(c, np.ndarray.item, [array, *index]):
        return found
    row = c.call(Const(flat), [array])
    if len(index) > 1:
        return cells.as_python(c, access.subscript(c, array, Tuple(index)))
    if not index:
        c.require(c.b.within(sequences.length(c, row), 1, 1), "an array has more than one cell")
    place = sequences.checked_index(c, row, index[0] if index else Const(0))
    return cells.as_python(c, sequences.item(c, row, place))


@emits
@by_cases
def flat(c: Context, value: Value) -> Value:
    """A tuple of the cells of whatever NumPy takes for an array."""

    def plain(array: Value) -> Value:
        if not isinstance(array, Vec):
            return Tuple(tuple(cells.read(c, cells.as_array(c, array))), home=c.b.block)
        if isinstance(array.element, Array):
            raise cells.not_compiled(c, "this use of an array whose length varies")
        return replace(array, cls=tuple)

    return cases(c, [asarray(c, value)], plain)


@rewrite((np.ndarray, "tolist"))
def tolist(array: Any) -> Any:
    return [tolist(row) if isinstance(row, np.ndarray) else _as_python(row) for row in array]


_as_python = emits(cells.as_python)
primitive(*[(cls, "item") for cls in (np.floating, np.bool_)])(cells.as_python)


@rewrite(np.ndindex)
def ndindex(*shape: Any) -> Any:
    sizes = shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape
    return itertools.product(*[range(size) for size in sizes])


@rewrite(np.ndenumerate)
def ndenumerate(array: Any) -> Iterator[Any]:
    array = np.asarray(array)
    for index in ndindex(array.shape):
        yield index, array[index]


def _moving(function: Callable[..., Any], target: Any) -> None:
    def move(c: Context, value: Value, /, *arguments: Value, **named: Value) -> Value:
        if cells.is_varying(value) and function.__name__ in ("ravel", "flatten"):
            row: Value = _as_varying(c, flat(c, value))
            return row
        array = cells.as_array(c, value)
        places = cells.places_of(array)

        def apply(*given: Any) -> Value:
            keywords = dict(zip(named, given[len(arguments) :]))
            rest = given[: len(arguments)]
            chosen = cells.attempt(c, function, places, *rest, **keywords)
            if not isinstance(chosen, np.ndarray) or np.may_share_memory(chosen, places):
                return cells.picked(c, array, places, chosen)
            return _gathered(c, lambda rows: function(rows[0], *rest, **keywords), [array])

        return _for_each_case(c, [*arguments, *named.values()], [], apply)

    move.__name__ = function.__name__  # for a message about its arguments
    primitive(target)(by_cases(move))


def _for_each_case(
    c: Context, values: list[Value], done: list[Any], use: Callable[..., Value]
) -> Value:
    if len(done) == len(values):
        return use(*done)
    value = values[len(done)]
    if not isinstance(value, Int) or value.ir.high - value.ir.low >= _MOST_CASES:
        return _for_each_case(c, values, [*done, constant(c, value)], use)
    options = range(value.ir.low, value.ir.high + 1)
    paths = [partial(_for_each_case, c, values, [*done, option], use) for option in options]
    return switch(c, c.b.sub(value.ir, c.integer(options[0])), paths)


def _gathered(c: Context, function: Callable[[list[Any]], Any], arrays: list[Array]) -> Value:
    """A copy of cells from these arrays. They are numbered from 1, since NumPy fills in with 0."""
    like = cells.attempt(c, function, list(map(cells.stand_in, arrays)))
    found: list[Value] = [Const(np.zeros(1, like.dtype)[0])]
    numbered = []
    for array in arrays:
        numbered.append(np.arange(int(np.prod(array.shape))).reshape(array.shape) + len(found))
        found += cells.read(c, array)
    chosen = function(numbered).ravel().tolist()
    return cells.new(c, [cells.cast(c, found[number], like.dtype) for number in chosen], like)


for _name in _FUNCTIONS.split():
    _moving(getattr(np, _name), getattr(np, _name))
for _name in _METHODS.split():
    _moving(getattr(np.ndarray, _name), (np.ndarray, _name))


def _joining(function: Callable[..., Any]) -> None:
    def join(c: Context, rows: Value, axis: Value | None = None) -> Value:
        if not isinstance(parts := static_types.opened(iteration.collect(c, rows)), Tuple):
            raise cells.not_compiled(c, "joining a number of arrays that varies")
        more = {"axis": constant(c, axis)} if axis else {}

        def plain(*parts: Value) -> Value:
            return _gathered(c, partial(function, **more), [cells.as_array(c, x) for x in parts])

        return cases(c, parts.items, plain)

    primitive(function)(join)


for _join in (np.concatenate, np.stack, np.hstack, np.vstack, np.column_stack):
    _joining(_join)


@rewrite(np.append)
def append(array: Any, values: Any) -> Any:
    return np.concatenate((np.ravel(array), np.ravel(values)))
