"""Arithmetic on ints, bools and floats, Python's and NumPy's."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from zermelo.compiler.core import ir, static_types, tables
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import F64
from zermelo.compiler.core.values import (
    Bool,
    Const,
    Float,
    Int,
    Pick,
    Scalar,
    Value,
    class_of,
    describe,
)
from zermelo.compiler.operations import integers
from zermelo.compiler.operations.inheritance import as_built_in, inherits

Number = Int | Bool | Float
Operator = Callable[..., Any]

_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_LOGICAL = {**_BITWISE, operator.add: "or_", operator.mul: "and_"}  # NumPy's bools add up to True
_WRAPPING = {operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.lshift: "shl"}
_FLOAT = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul"}
_INTEGER: dict[Operator, integers.Operation] = {
    operator.add: integers.add,
    operator.sub: integers.subtract,
    operator.mul: integers.multiply,
    operator.floordiv: integers.floor_divide,
    operator.mod: integers.modulo,
    operator.lshift: integers.shift_left,
    operator.rshift: integers.shift_right,
}


def as_number(c: Context, value: Value) -> Number | None:
    """The value as a number, if it is of one of the built-in classes of number."""
    if isinstance(value, Number):
        return value
    if isinstance(value, Pick) and (cls := class_of(value)) and tables.number_type(cls):
        value = tables.pick(c, value.options, value.ir)
    if isinstance(value, Const) and (static_type := tables.number_type(type(value.obj))):
        value = static_types.number(c, value.obj, static_type)
    return value if isinstance(value, Number) else None


def as_index(c: Context, value: Value) -> Scalar:
    number = as_number(c, as_built_in(c, value))  # Python asks no subclass of int for __index__
    if not isinstance(number, Int | Bool) or number.cls is np.bool_:
        raise c.bail_out(f"{describe(value)} is used as an integer", "Give an int there")
    return integer_of(c, number)


def integer_of(c: Context, number: Int | Bool) -> Scalar:
    if isinstance(number, Int):
        return number.ir
    return c.b.resize(number.ir, c.int_type)


def float_of(c: Context, number: Number) -> Scalar:
    return number.ir if isinstance(number, Float) else integers.to_float(c, integer_of(c, number))


def rounded(c: Context, number: Scalar, cls: type) -> Scalar:
    """To a float of this class. Rounding a sum, a product or a quotient twice does no harm."""
    if cls is not np.float32:
        return number
    return c.b.cast("fpext", c.b.cast("fptrunc", number, ir.Type("float", 32)), F64)


def int_value(number: Scalar) -> Value:
    return Int(number) if number.known is None else Const(number.known)


def arithmetic(c: Context, op: Operator, a: Number, b: Number) -> Value | None:
    try:
        cls = type(op(a.cls(1), b.cls(1)))
    except TypeError:
        raise c.raises("it raises TypeError") from None
    kind = tables.number_type(cls)
    if isinstance(kind, Bool):
        return Bool(getattr(c.b, _LOGICAL[op])(a.ir, b.ir), cls) if op in _LOGICAL else None
    if isinstance(kind, Float):
        result = _float_arithmetic(c, op, *(rounded(c, float_of(c, x), cls) for x in (a, b)))
        return result and Float(rounded(c, result, cls), cls)
    if kind is None or isinstance(a, Float) or isinstance(b, Float):
        return None
    x, y = integer_of(c, a), integer_of(c, b)
    if cls is not int:
        return _numpy_arithmetic(c, op, x, y, cls)
    if op in _BITWISE:
        return Int(getattr(c.b, _BITWISE[op])(x, y))
    return Int(_INTEGER[op](c, x, y)) if op in _INTEGER else None


def unary(c: Context, op: Operator, a: Number) -> Value | None:
    if isinstance(a, Float):
        if op is abs:
            return Float(c.b.intrinsic("llvm.fabs.f64", F64, a.ir), a.cls)
        return {operator.neg: Float(c.b.fneg(a.ir), a.cls), operator.pos: a}.get(op)
    if a.cls is np.bool_:
        return Bool(c.b.not_(a.ir), a.cls) if op is operator.invert else None
    x, cls = integer_of(c, a), int if a.cls is bool else a.cls
    if op is operator.pos:
        return Int(x, cls)
    if op is operator.invert:
        return Int(c.b.not_(x)) if cls is int else _wrapped(c, c.b.not_(x), cls)
    minus = (
        Int(integers.subtract(c, c.integer(0), x)) if cls is int else _wrapped(c, c.b.neg(x), cls)
    )
    if op is operator.neg:
        return minus
    return Int(c.b.select(c.b.icmp_signed("<", x, c.integer(0)), minus.ir, x), cls)


def compare(c: Context, symbol: str, a: Number, b: Number) -> Bool:
    cls = bool if {a.cls, b.cls} <= {int, bool, float} else np.bool_
    if isinstance(a, Float) or isinstance(b, Float):
        common = type(a.cls(1) + b.cls(1))
        x, y = (rounded(c, float_of(c, number), common) for number in (a, b))
        return Bool(c.b.fcmp(symbol, x, y), cls)
    return Bool(c.b.icmp_signed(symbol, integer_of(c, a), integer_of(c, b)), cls)


def truncated(c: Context, number: Number) -> Int:
    """`int(number)`."""
    if not isinstance(number, Float):
        return Int(integer_of(c, number))
    size = c.b.intrinsic("llvm.fabs.f64", F64, number.ir)
    small = c.b.fcmp("<", size, F64(2.0**62))
    c.require(small, "a float is too large to round", "Keep to integers, with // for /")
    return Int(c.b.resize(c.b.cast("fptosi", number.ir, ir.I64), c.int_type))


def to_numpy(c: Context, value: Value, cls: type) -> Int:
    """`cls(value)`. One of NumPy's integers wraps, and one of Python's must fit."""
    limits: Any = np.iinfo(cls)
    number = as_index(c, value)
    if not inherits(class_of(value), "__int__", "__index__"):
        raise c.bail_out(f"NumPy is given {describe(value)}", "Put int(...) round it")
    if not issubclass(class_of(value) or object, np.integer):
        c.require(c.b.within(number, limits.min, limits.max), "it raises OverflowError")
    return _wrapped(c, number, cls)


def _float_arithmetic(c: Context, op: Operator, x: Scalar, y: Scalar) -> Scalar | None:
    if op is operator.truediv:
        c.require(c.b.fcmp("!=", y, F64(0)), "it divides by zero", "Test the divisor first")
        return c.b.binary("fdiv", x, y)
    return c.b.binary(_FLOAT[op], x, y) if op in _FLOAT else None


def _numpy_arithmetic(c: Context, op: Operator, x: Scalar, y: Scalar, cls: type) -> Value | None:
    """NumPy's integers wrap, and refuse to meet a Python int that is out of their range."""
    limits: Any = np.iinfo(cls)
    for operand in (x, y):
        c.require(c.b.within(operand, limits.min, limits.max), "it raises OverflowError")
    if op in (operator.lshift, operator.rshift):
        inside = c.b.within(y, 0, limits.bits - 1)
        c.require(inside, "it shifts a NumPy integer past its width", "Put int(...) round it")
    if name := _WRAPPING.get(op) or _BITWISE.get(op):
        return _wrapped(c, getattr(c.b, name)(x, y), cls)
    return _wrapped(c, _INTEGER[op](c, x, y), cls) if op in _INTEGER else None


def _wrapped(c: Context, number: Scalar, cls: type) -> Int:
    limits: Any = np.iinfo(cls)
    narrow = c.b.resize(number, ir.integer_type(limits.bits))
    result = c.b.resize(narrow, c.int_type, signed=limits.min < 0)
    if limits.min == 0 and limits.bits == c.int_bits:
        c.require(c.b.icmp_signed(">=", result, c.integer(0)), integers.TOO_LARGE, Cause.OVERFLOW)
    return Int(result, cls)
