"""Functions of numbers, and the `operator` module."""

import math
import operator
from typing import Any

import numpy as np

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.ir import F64
from zermelo.compiler.core.values import Const, Float, Int, Value, class_of
from zermelo.compiler.idioms.tools import folded, give_up, natural
from zermelo.compiler.operations import (
    access,
    comparison,
    dispatch,
    integers,
    numbers,
    operators,
    sequences,
)
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, as_built_in
from zermelo.compiler.operations.rewrites import primitive, rewrite
from zermelo.compiler.operations.special import defines


def _applying(operation: Any, op: Any) -> None:
    primitive(op)(lambda c, *operands: operation(c, op, *operands))


for _op in operators.SYMBOLS:
    _applying(comparison.compare if _op in comparison.COMPARISONS else operators.binary, _op)
primitive(operator.getitem, *[(cls, "__getitem__") for cls in (tuple, list, str)])(access.subscript)
for _op in (abs, operator.neg, operator.pos, operator.invert):
    _applying(operators.unary, _op)


def _of_bits(c: Context, name: str, value: Value) -> Value:
    value = as_built_in(c, value)  # an override of the method would not have led here
    if not issubclass(class_of(value) or object, int | np.integer):
        raise operators.not_compiled(c, f"{name}()", value)
    found = fold(c, operator.methodcaller(name), [value])
    return found or Int(getattr(integers, name)(c, numbers.as_index(c, value)))


@primitive((int, "bit_count"), (np.integer, "bit_count"), int.bit_count)
@by_cases
def bit_count(c: Context, value: Value) -> Value:
    return _of_bits(c, "bit_count", value)


@primitive((int, "bit_length"), int.bit_length)
@by_cases
def bit_length(c: Context, value: Value) -> Value:
    return _of_bits(c, "bit_length", value)


@rewrite((np.integer, "item"))
def item(number: Any) -> int:
    return int(number)


@primitive(divmod)
@by_cases
def divmod_(c: Context, a: Value, b: Value) -> Value:
    if found := operators.by_special(c, divmod, a, b) or fold(c, divmod, [a, b]):
        return found
    a, b = dispatch.as_built_ins(c, divmod, a, b)
    if not BUILT_IN.issuperset(map(class_of, (a, b))):
        raise operators.not_compiled(c, "divmod()", a, b)
    both = [operators.binary(c, op, a, b) for op in (operator.floordiv, operator.mod)]
    return sequences.make(c, both)


@rewrite(pow)
def pow_(base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is None:
        return base**exponent
    if not all(type(number) in (int, bool) for number in (base, exponent, modulus)):
        give_up("pow() with a modulus is compiled only for ints", "Put int(...) round each")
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
    number, root = natural(number), 0
    for shift in range((number.bit_length() - 1) // 2, -1, -1):
        if (root | 1 << shift) <= number // (root | 1 << shift):
            root |= 1 << shift
    return root


def _factorial(number: int, /) -> int:
    return math.prod(range(2, natural(number) + 1))


def _comb(total: int, chosen: int, /) -> int:
    total, chosen, ways = natural(total), natural(chosen), 1
    for step in range(min(chosen, total - chosen)):
        ways = ways * (total - step) // (step + 1)
    return ways if chosen <= total else 0


def _folded_or(function: Any, otherwise: Any) -> None:
    """The result for constants stays a constant."""
    primitive(function)(
        lambda c, *values: fold(c, function, values) or c.call(Const(otherwise), values)
    )


_folded_or(math.factorial, _factorial)
_folded_or(math.comb, _comb)


@primitive(math.sqrt)
@by_cases
def sqrt(c: Context, value: Value) -> Value:
    if not isinstance(value, numbers.Number):
        return folded(c, math.sqrt, value)
    number = numbers.float_of(c, value)
    c.require(c.b.fcmp(">=", number, F64(0)), "it takes the root of a negative number")
    return Float(c.b.intrinsic("llvm.sqrt.f64", F64, number))


def _rounding(function: Any, intrinsic: str) -> None:
    def rounded(c: Context, value: Value) -> Value:
        if not isinstance(value, numbers.Number):
            return folded(c, function, value)
        if not defines(value.cls, f"__{function.__name__}__"):  # then math makes it a float
            if function is round:
                raise c.raises("it raises TypeError")
            value = Float(numbers.float_of(c, value))
        if isinstance(value, Float):
            value = Float(c.b.intrinsic(f"llvm.{intrinsic}.f64", F64, value.ir))
        return numbers.truncated(c, value)

    rounded.__name__ = function.__name__  # for a message about its arguments
    primitive(function)(by_cases(rounded))


_rounding(math.floor, "floor")
_rounding(math.ceil, "ceil")
_rounding(round, "rint")
