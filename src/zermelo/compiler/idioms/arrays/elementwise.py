"""Operators and functions that work on each cell, with NumPy's broadcasting."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.values import Array, Const, Value, Vec, class_of
from zermelo.compiler.idioms.arrays import cells
from zermelo.compiler.idioms.arrays.making import mapped
from zermelo.compiler.idioms.reductions import choose
from zermelo.compiler.idioms.tools import give_up
from zermelo.compiler.operations import operators
from zermelo.compiler.operations.rewrites import primitive, rewrite


def _cellwise(c: Context, whole: Callable[..., Any], each: Any, *operands: Value) -> Value:
    """`whole` is run on stand-ins, for the result's dtype and shape. `each` is compiled."""
    if any(map(cells.is_varying, operands)):
        return _of_varying(c, each, *operands)
    given = []
    for place, operand in enumerate(operands):
        with c.apart(place):
            given.append(cells.as_array(c, operand) if _is_row(operand) else operand)
    examples = [
        cells.stand_in(x) if isinstance(x, Array) else cells.example_of(c, x, False) for x in given
    ]
    like = np.asarray(result := cells.attempt(c, whole, *examples))
    columns = [
        cells.broadcast(c, x, like.shape) if isinstance(x, Array) else [x] * like.size
        for x in given
    ]
    found = [cells.cast(c, c.call(Const(each), row), like.dtype) for row in zip(*columns)]
    return cells.new(c, found, like) if isinstance(result, np.ndarray) else found[0]


def _is_row(value: Value) -> bool:
    return issubclass(class_of(value) or object, np.ndarray | list | tuple | range)


def _of_varying(c: Context, each: Any, array: Value, *others: Value) -> Value:
    is_flat = isinstance(array, Vec) and not isinstance(array.element, Array)
    if not is_flat or any(map(_is_row, others)) or not isinstance(each, type(operator.add)):
        raise cells.not_compiled(c, "this use of an array whose length varies")
    return c.call(Const(mapped), [Const(each), array, *others])


@primitive((np.ndarray, "elementwise"))
def apply(c: Context, op: Const, *operands: Value) -> Value:
    if op.obj is operator.matmul:
        return c.call(Const(np.dot), operands)
    return _cellwise(c, op.obj, op.obj, *operands)


def _in_place(op: Any) -> None:
    name = f"__i{op.__name__.rstrip('_')}__"

    def change(c: Context, array: Value, operand: Value) -> Value:
        target, result = cells.as_array(c, array), _cellwise(c, op, op, array, operand)
        found = cells.as_array(c, result)
        if found.shape != target.shape or not np.can_cast(found.dtype, target.dtype, "same_kind"):
            raise c.raises("NumPy cannot put the result in the array")
        cells.write(c, target, cells.places_of(target), cells.read(c, found))
        return array

    primitive((np.ndarray, name))(by_cases(change))


for _op in operators.SYMBOLS:
    if hasattr(np.ndarray, f"__i{_op.__name__.rstrip('_')}__") and _op is not operator.matmul:
        _in_place(_op)


def _function(function: Any, each: Any) -> None:
    def call(c: Context, *operands: Value) -> Value:
        if len(operands) != function.nin:
            raise cells.not_compiled(c, f"{function.__name__}() with these arguments")
        return _cellwise(c, function, each, *operands)

    primitive(function)(by_cases(call))


def _extreme(beats: Any) -> Any:
    def each(a: Any, b: Any) -> Any:
        assert a == a and b == b
        return choose(beats(a, b), a, b)

    return each


for _whole, _each in {
    np.absolute: abs,
    np.sign: lambda a: int(a > 0) - int(a < 0) if a == a else a,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.logical_not: lambda a: not a,
    np.logical_and: lambda a, b: bool(a) & bool(b),
    np.logical_or: lambda a, b: bool(a) | bool(b),
    np.logical_xor: lambda a, b: bool(a) ^ bool(b),
    np.maximum: _extreme(operator.gt),
    np.minimum: _extreme(operator.lt),
}.items():
    _function(_whole, _each)


@primitive(np.where)
@by_cases
def where(c: Context, condition: Value, *options: Value) -> Value:
    if not options:
        return c.call(Const(np.nonzero), [condition])
    return _cellwise(c, np.where, choose, condition, *options)


@rewrite(np.array_equal)
def array_equal(a: Any, b: Any) -> bool:
    a, b = np.asarray(a), np.asarray(b)
    return a.shape == b.shape and bool((a == b).all())


@rewrite(np.dot, (np.ndarray, "dot"))
def dot(a: Any, b: Any) -> Any:
    """Of a vector or a matrix with a vector."""
    a, b = np.asarray(a), np.asarray(b)
    if not (b.ndim == 1 and a.ndim in (1, 2) and a.shape[-1] == b.shape[0]):
        give_up("this product of arrays is not compiled", "Multiply them, and sum along an axis")
    products = a * b
    if products.dtype.itemsize < 8:
        give_up("this product of arrays is not compiled", "Give them the dtype int or float")
    return products.sum(-1)
