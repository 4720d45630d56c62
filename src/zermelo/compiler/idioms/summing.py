"""sum, which rounds floats in a way that depends on the version of Python.

The model is `builtin_sum_impl`, in CPython's Python/bltinmodule.c.
"""

import sys
from typing import Any

import numpy as np

from zermelo.compiler.core.bailouts import ORDER
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import Const, Value, classes_of, constants_of
from zermelo.compiler.idioms.tools import give_up
from zermelo.compiler.operations import iteration
from zermelo.compiler.operations.inheritance import inherits
from zermelo.compiler.operations.rewrites import emits, primitive

_COMPENSATES_FLOATS = sys.version_info >= (3, 12)
_COMPENSATES_INTS = sys.version_info >= (3, 14)
_LONGEST = int(np.iinfo(np.long).max)
_ZERO = Const(0)


@primitive(sum)
def sum_(c: Context, items: Value, start: Value = _ZERO) -> Value:
    if not iteration.is_ordered(c, items):
        return c.call(Const(_in_any_order), [iteration.in_any_order(c, items), start])
    return c.call(Const(_compensated if _COMPENSATES_FLOATS else _plain), [items, start])


def _plain(items: Any, total: Any) -> Any:
    assert not isinstance(total, str)
    for item in items:
        total = total + item
    return total


def _compensated(items: Any, total: Any) -> Any:
    """Neumaier's method: what each addition rounds away is added up apart, and put back at the end.

    Python has a fast loop for ints, and then one for floats, which alone compensates. Once it has
    met anything else, it adds plainly to the end.
    """
    assert not isinstance(total, str)
    lost, is_fast = 0.0, _is_narrow(total, total) or type(total) is float or _is_long(total)
    for item in items:
        if _is_narrow(total, item):  # the usual case, which is quick to translate
            total = total + item
        else:
            total, lost, is_fast = _add(total, item, lost, is_fast)
    return _put_back(total, lost) if type(total) is float else total


def _add(total: Any, item: Any, lost: float, is_fast: Any) -> tuple[Any, float, Any]:
    if type(total) is not float:
        total, is_whole = total + item, type(item) is bool or _is_long(item)
        return total, 0.0, is_fast and (_is_long(total) if is_whole else type(total) is float)
    if type(item) is float or (_COMPENSATES_INTS and isinstance(item, int)):
        lost += _rounded_away(total, 1.0 * item) if is_fast else 0.0
    elif not isinstance(item, int) or (type(item) is int and not _is_long(item)):
        total, lost, is_fast = _put_back(total, lost), 0.0, False
    return total + item, lost, is_fast


@emits
def _is_narrow(c: Context, total: Value, item: Value) -> Value:
    """Whether they are ints whose sum fits C's long, or else overflows and bails out."""
    are_ints = set(classes_of(total)) == {int} and set(classes_of(item)) <= {int, bool}
    if not are_ints or c.int_bits > _LONGEST.bit_length() + 1:
        return Const(False)
    return Const(all(abs(n) <= _LONGEST // 2 for v in (total, item) for n in constants_of(v)))


def _is_long(number: Any) -> bool:
    return type(number) is int and ~_LONGEST <= number <= _LONGEST


def _rounded_away(a: Any, b: float) -> Any:
    return a - (a + b) + b if abs(a) >= abs(b) else b - (a + b) + a


def _put_back(total: Any, lost: float) -> Any:
    """Adding 0.0 would lose the sign of -0.0, and what an infinite total has lost is NaN."""
    return total + lost if 0.0 < abs(lost) <= sys.float_info.max else total


def _in_any_order(items: Any, total: Any) -> Any:
    assert not isinstance(total, str)
    never_rounds = _adds_as_a_number(total) and _is_short(total)
    for item in items:
        if not (_adds_as_a_number(total) and _adds_as_a_number(item)):
            give_up(*ORDER)
        total, never_rounds = total + item, never_rounds and _is_short(item)
    if isinstance(total, np.float32) or (isinstance(total, float) and not never_rounds):
        give_up(*ORDER)
    return total


def _is_short(number: Any) -> bool:
    """At most 16 bits before the point and 12 after: 16 million such add up with no rounding."""
    if isinstance(number, float) and number + 1.5 * 2**40 - 1.5 * 2**40 != number:
        return False
    return bool(-65536 < number < 65536)


@emits
def _adds_as_a_number(c: Context, value: Value) -> Value:
    classes, numbers = classes_of(value), (int, float, np.number, np.bool_)
    return Const(
        all(issubclass(k, numbers) and inherits(k, "__add__", "__radd__") for k in classes)
    )
