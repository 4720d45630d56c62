"""Sums, extremes and tests of an array's cells, and where they are not zero."""

import operator
from typing import Any

import numpy as np

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases
from zermelo.compiler.core.ir import F64
from zermelo.compiler.core.values import (
    LONGEST_TUPLE,
    NONE,
    Array,
    Const,
    Float,
    Tuple,
    Value,
    Vec,
    class_of,
    constants_of,
)
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.idioms.arrays.making import asarray, constant, flat
from zermelo.compiler.idioms.reductions import choose
from zermelo.compiler.operations import numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.operators import truth
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite


def _sum(row: Any, cls: Any) -> Any:
    total = cls(0)
    for cell in row:
        total = total + _exact(cell)
    return total


def _prod(row: Any, cls: Any) -> Any:
    total = cls(1)
    for cell in row:
        total = _exact(total * _exact(cell))
    return total


@emits
@by_cases
def _exact(c: Context, cell: Value) -> Value:
    """NumPy adds floats in an order of its own. That is no matter for small multiples of 1/8."""
    if isinstance(number := numbers.as_number(c, cell), Float):
        eighths = c.b.binary("fmul", number.ir, F64(8))
        is_whole = c.b.fcmp("==", c.b.intrinsic("llvm.rint.f64", F64, eighths), eighths)
        is_small = c.b.fcmp("<", c.b.intrinsic("llvm.fabs.f64", F64, eighths), F64(1 << 15))
        reason = "NumPy adds up floats that may round"
        c.require(c.b.and_(is_whole, is_small), reason, "Use ints, or Python's own sum()")
    return cell


def _count(row: Any, cls: Any) -> Any:
    total = 0
    for cell in row:
        total += bool(cell)
    return total


def _any(row: Any, cls: Any) -> Any:
    found = False
    for cell in row:
        found |= bool(cell)
    return found


def _all(row: Any, cls: Any) -> Any:
    found = True
    for cell in row:
        found &= bool(cell)
    return found


def _best(beats: Any, gives_place: bool) -> Any:
    def best(row: Any, cls: Any) -> Any:
        found, at = row[0], 0
        for place, cell in enumerate(row):
            assert cell == cell
            is_better = beats(cell, found)
            found, at = choose(is_better, cell, found), choose(is_better, place, at)
        return at if gives_place else found

    return best


def _reduction(function: Any, each: Any, *targets: Any) -> None:
    def reduce(c: Context, value: Value, axis: Value = NONE) -> Value:
        is_large = any(np.size(one) > LONGEST_TUPLE for one in constants_of(value))
        if axis == NONE and is_large and (found := fold(c, function, [value])):
            return found
        return cases(c, [asarray(c, value)], lambda array: plain(c, array, constant(c, axis)))

    def plain(c: Context, array: Value, axis: Any) -> Value:
        if isinstance(array, Array):
            example = cells.stand_in(array)
        else:
            assert isinstance(array, Vec)
            example = np.ones(1, array.element and class_of(array.element))
        result = cells.attempt(c, function, example, axis=axis)

        def of(row: Value) -> Value:
            found = c.call(Const(each), [row, Const(np.asarray(result).dtype.type)])
            return found if type(result) is int else cells.cast(c, found, result.dtype)

        if not isinstance(result, np.ndarray):
            return of(flat(c, array))
        assert isinstance(array, Array)
        axes = np.lib.array_utils.normalize_axis_tuple(axis, len(array.shape))
        rows = np.moveaxis(cells.places_of(array), axes, range(-len(axes), 0)).reshape(
            result.size, -1
        )
        return cells.new(c, [of(Tuple(tuple(cells.read(c, array, row)))) for row in rows], result)

    reduce.__name__ = function.__name__  # for a message about its arguments
    primitive(function, *targets)(by_cases(reduce))


for _function, _each, *_others in (
    (np.sum, _sum),
    (np.prod, _prod),
    (np.any, _any),
    (np.all, _all),
    (np.max, _best(operator.gt, False), np.amax),
    (np.min, _best(operator.lt, False), np.amin),
    (np.argmax, _best(operator.gt, True)),
    (np.argmin, _best(operator.lt, True)),
):
    _reduction(_function, _each, (np.ndarray, _function.__name__), *_others)
_reduction(np.count_nonzero, _count)


@rewrite((np.bool_, "any"), (np.bool_, "all"))
def of_one(flag: Any) -> Any:
    return flag


@rewrite(np.trace, (np.ndarray, "trace"))
def trace(array: Any, offset: int = 0) -> Any:
    return np.diagonal(array, offset).sum(-1)


@primitive(np.nonzero, (np.ndarray, "nonzero"))
@by_cases
def nonzero(c: Context, value: Value) -> Value:
    array = cells.as_array(c, value)
    cells.attempt(c, np.nonzero, cells.stand_in(array))
    flags = [truth(c, cell) for cell in cells.read(c, array)]
    rows = np.indices(array.shape).reshape(len(array.shape), -1)
    return Tuple(tuple(cells.compressed(c, flags, [*map(Const, row)]) for row in rows))


@rewrite(np.flatnonzero)
def flatnonzero(array: Any) -> Any:
    return np.nonzero(np.ravel(array))[0]


@primitive(np.argwhere)
@by_cases
def argwhere(c: Context, value: Value) -> Value:
    array = cells.as_array(c, value)
    table = cells.as_array(c, fold(c, _every_index, [Const(array.shape)]) or NONE)
    flags = [truth(c, cell) for cell in cells.read(c, array)]
    rows = [sequences.item(c, table, c.integer(place)) for place in range(len(flags))]
    return cells.compressed(c, flags, rows)


def _every_index(shape: tuple[int, ...]) -> Any:
    return np.argwhere(np.ones(shape))
