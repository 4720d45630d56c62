"""len, range, tuple, list, int, bool, float, type and isinstance."""

import inspect
import operator
import typing
from abc import ABCMeta
from collections.abc import Callable
from functools import cached_property
from types import UnionType
from typing import Any

import numpy as np

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, by_cases, cases, switch
from zermelo.compiler.core.values import (
    Active,
    Const,
    Float,
    Int,
    List,
    Pick,
    Tuple,
    Value,
    Vec,
    class_of,
    constants_of,
)
from zermelo.compiler.idioms.tools import folded
from zermelo.compiler.operations import access, instances, iteration, numbers, operators, sequences
from zermelo.compiler.operations.inheritance import inherits
from zermelo.compiler.operations.rewrites import primitive, rewrite
from zermelo.compiler.operations.special import defines, member

_EMPTY, _ZERO = Const(()), Const(0)


primitive(len)(operators.length)


@primitive(range)
@by_cases
def range_(c: Context, *bounds: Value) -> Value:
    if all(isinstance(bound, Const) for bound in bounds) or not 1 <= len(bounds) <= 3:
        return folded(c, range, *bounds)
    ends = [_ZERO, *bounds] if len(bounds) == 1 else bounds
    start, stop, step = (numbers.as_index(c, bound) for bound in [*ends, Const(1)][:3])
    return sequences.new_range(c, start, stop, step)


@primitive(tuple)
def tuple_(c: Context, items: Value = _EMPTY) -> Value:
    return cases(c, [iteration.collect(c, items)], lambda found: sequences.make(c, found))


@primitive(list, (list, "copy"))
def list_(c: Context, items: Value = _EMPTY) -> Value:
    def plain(found: Value) -> Value:
        return found if isinstance(found, List) else sequences.make(c, found, list)  # type: ignore[arg-type]

    return cases(c, [iteration.gather(c, items)], plain)


@primitive(int)
def int_(c: Context, value: Value = _ZERO, *base: Value) -> Value:
    def plain(value: Value) -> Value:
        if isinstance(value, numbers.Number) and not base:
            return numbers.truncated(c, value)
        if isinstance(value, Tuple | Vec) and value.cls is str and not base:
            return c.call(Const(_parsed), [value])
        return folded(c, int, value, *base)

    return cases(c, [value], plain)


def _parsed(text: str) -> int:
    """Spaces, a minus sign and digits, in that order. Any other text is left to Python."""
    sign, number, digits = 1, 0, 0
    for letter in text:
        if letter in "0123456789":
            number, digits = 10 * number + int(letter), digits + 1
        else:
            assert letter in " -" and sign == 1 and not digits
            sign = -1 if letter == "-" else 1
    assert digits
    return sign * number


@primitive(float)
@by_cases
def float_(c: Context, value: Value = _ZERO) -> Value:
    if isinstance(value, numbers.Number):
        return Float(numbers.float_of(c, value))
    return folded(c, float, value)


@primitive(bool, operator.truth)
def bool_(c: Context, value: Value = _ZERO) -> Value:
    return operators.boolean(operators.truth(c, value))


@primitive(operator.index)
@by_cases
def index(c: Context, value: Value) -> Value:
    return numbers.int_value(numbers.as_index(c, value))


@primitive(type)
@by_cases
def type_(c: Context, value: Value) -> Value:
    if isinstance(value, Int) and not c.is_in_rewrite():
        c.tests_class_of_int = c.place()
    return Const(cls) if (cls := class_of(value)) else folded(c, type, value)


@primitive(isinstance)
@by_cases
def isinstance_(c: Context, value: Value, classes: Value) -> Value:
    if isinstance(value, Active) and c.is_in_rewrite():  # which ask only about containers
        return Const(False)
    cls = class_of(value)
    is_usual = inherits(cls, "__class__", "__getattribute__")
    if not (cls and is_usual and all(map(_looks_at_class_alone, constants_of(classes)))):
        return folded(c, isinstance, value, classes)
    answer = folded(c, issubclass, Const(cls), classes)
    if isinstance(value, Int) and not c.is_in_rewrite():
        others = (folded(c, issubclass, Const(other), classes) for other in (bool, np.int64))
        if any(other != answer for other in others):
            c.tests_class_of_int = c.place()
    return answer


def _looks_at_class_alone(classes: Any) -> bool:
    """Whether isinstance() of these is issubclass() of the value's class."""
    if type(classes) is tuple or typing.get_origin(classes) in (typing.Union, UnionType):
        return all(map(_looks_at_class_alone, typing.get_args(classes) or classes))
    kind = type(typing.get_origin(classes) or classes)  # typing.Sequence stands for a class
    check = member(kind, "__instancecheck__")
    if check is type.__instancecheck__:
        return member(kind, "__subclasscheck__") is type.__subclasscheck__
    return check is ABCMeta.__instancecheck__


@primitive(getattr)
def getattr_(c: Context, value: Value, name: Value, default: Value | None = None) -> Value:
    def named(text: str) -> Callable[[], Value]:
        return lambda: access.attribute(c, value, text)

    if default:
        is_there = operators.truth(c, hasattr_(c, value, name))
        return branch(c, is_there, lambda: getattr_(c, value, name), lambda: default)

    names = constants_of(name)
    if not names or not all(type(text) is str for text in names):
        raise c.bail_out("getattr() is given a name that is made at run time", "Choose with `if`")
    return switch(c, name.ir if isinstance(name, Pick) else c.integer(0), list(map(named, names)))


@primitive(hasattr)
@by_cases
def hasattr_(c: Context, value: Value, name: Value) -> Value:
    if not (instances.is_instance(value, c) and isinstance(name, Const)):
        return folded(c, hasattr, value, name)
    found = member(value.cls, name.obj)
    if type(found) in (property, cached_property) or defines(value.cls, "__getattr__"):
        raise operators.not_compiled(c, "hasattr()", value)
    if defines(value.cls, name.obj) and not inspect.ismemberdescriptor(found):
        return Const(True)
    return operators.boolean(static_types.is_bound(c, instances.own(c, value, name.obj)))


@rewrite(typing.cast)
def cast(kind: Any, value: Any) -> Any:
    return value
