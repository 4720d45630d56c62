"""Functions of numbers, and the `operator` module."""

import math
import operator
from typing import Any

import numpy as np

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import F64
from zermelo.compiler.core.values import Float, Int, Value
from zermelo.compiler.idioms.tools import folded, give_up
from zermelo.compiler.operations import access, comparison, integers, numbers, operators
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.rewrites import primitive, rewrite


def _applying(operation: Any, op: Any) -> None:
    primitive(op)(lambda c, *operands: operation(c, op, *operands))


for _op in operators.SYMBOLS:
    _applying(comparison.compare if _op in comparison.COMPARISONS else operators.binary, _op)
primitive(operator.getitem, *[(cls, "__getitem__") for cls in (tuple, list, str)])(access.subscript)
for _op in (abs, operator.neg, operator.invert):
    _applying(operators.unary, _op)


def _of_bits(name: str, c: Context, value: Value) -> Value:
    def plain(value: Value) -> Value:
        found = fold(c, operator.methodcaller(name), [value])
        return found or Int(getattr(integers, name)(c, numbers.as_index(c, value)))

    return cases(c, [value], plain)


@primitive((int, "bit_count"), (np.integer, "bit_count"), int.bit_count)
def bit_count(c: Context, value: Value) -> Value:
    return _of_bits("bit_count", c, value)


@primitive((int, "bit_length"), int.bit_length)
def bit_length(c: Context, value: Value) -> Value:
    return _of_bits("bit_length", c, value)


@rewrite((np.integer, "item"))
def item(number: Any) -> int:
    return int(number)


@rewrite(divmod)
def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


@rewrite(pow)
def pow_(base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is None:
        return base**exponent
    return _power(base, exponent, lambda number: number % modulus)


@rewrite((int, operator.pow), (np.integer, operator.pow))
def power(base: int, exponent: int) -> Any:
    return _power(base, exponent, lambda number: number)


def _power(base: int, exponent: int, reduced: Any) -> Any:
    one = base * 0 + (base * 0 + exponent) * 0 + 1  # of the result's class
    if isinstance(one, float) or exponent < 0:
        give_up("a power gives a float", "Multiply or divide, or look it up in a table")
    base, result = base * one, reduced(one)
    while exponent:
        if exponent & 1:
            result = reduced(result * base)
        exponent >>= 1
        if exponent:
            base = reduced(base * base)
    return result


@rewrite(math.gcd)
def gcd(a: int, b: int) -> int:
    a, b = abs(operator.index(a)), abs(operator.index(b))
    while b:
        a, b = b, a % b
    return a


@rewrite(math.isqrt)
def isqrt(number: int) -> int:
    assert number >= 0
    number, root = operator.index(number), 0
    for shift in range((number.bit_length() - 1) // 2, -1, -1):
        if (root | 1 << shift) <= number // (root | 1 << shift):
            root |= 1 << shift
    return root


@primitive(math.sqrt)
def sqrt(c: Context, value: Value) -> Value:
    def plain(value: Value) -> Value:
        if not isinstance(value, numbers.Number):
            return folded(c, math.sqrt, value)
        number = numbers.float_of(c, value)
        c.require(c.b.fcmp(">=", number, F64(0)), "it takes the root of a negative number")
        return Float(c.b.intrinsic("llvm.sqrt.f64", F64, number))

    return cases(c, [value], plain)


def _rounding(function: Any, intrinsic: str, c: Context, value: Value) -> Value:
    def plain(value: Value) -> Value:
        if not isinstance(value, numbers.Number):
            return folded(c, function, value)
        if isinstance(value, Float):
            value = Float(c.b.intrinsic(f"llvm.{intrinsic}.f64", F64, value.ir))
        return numbers.truncated(c, value)

    return cases(c, [value], plain)


@primitive(math.floor)
def floor(c: Context, value: Value) -> Value:
    return _rounding(math.floor, "floor", c, value)


@primitive(math.ceil)
def ceil(c: Context, value: Value) -> Value:
    return _rounding(math.ceil, "ceil", c, value)


@primitive(round)
def round_(c: Context, value: Value) -> Value:
    return _rounding(round, "rint", c, value)
