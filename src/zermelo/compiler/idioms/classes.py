"""Making records and members of enums, and calling whatever else has no idiom of its own."""

import copy
import dataclasses
import enum
import functools
import inspect
import operator
from decimal import Decimal
from types import MethodType
from typing import Any

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases
from zermelo.compiler.core.values import (
    Const,
    Method,
    Opaque,
    Tuple,
    Value,
    can_change,
    class_of,
    describe,
)
from zermelo.compiler.idioms.tools import give_up, with_keywords
from zermelo.compiler.operations import access, comparison, iteration, numbers, operators, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import inherits
from zermelo.compiler.operations.rewrites import primitive, rewrite
from zermelo.compiler.operations.special import member, special
from zermelo.compiler.syntax import scopes
from zermelo.model import records
from zermelo.model.introspection import is_generated

# Given constants, these give a constant, and change nothing.
_PURE = (ord, slice, Decimal, str.maketrans, operator.itemgetter, operator.attrgetter)
_signature = functools.lru_cache(256)(inspect.signature)
_ARRAY_METHODS = {"all", "any", "argmax", "argmin", "item", "max", "min", "sum", "tolist"}
_SUPER = "super() is not compiled here", "Name the class, as in Base.method(self)"
_ADVICE = {
    "print": "Take it out",
    "hash": "Work a number out with arithmetic",
    "random": "Rules must depend on the position alone",
    "numpy": "Index the array, and loop over its items",
    "copy": "Build a new tuple or list",
    "collections": "Use a list, or a dict with .get(key, default)",
    "heapq": "Use a list, with min() and remove()",
}


@primitive((object, "call"))
def call_object(c: Context, target: Const, /, *arguments: Value, **named: Value) -> Value:
    function, values = target.obj, [*arguments, *named.values()]
    if not callable(function):
        raise c.raises(f"it calls {describe(target)}")
    if method := special(target, "__call__"):
        return c.call(method, [target, *arguments], **named)
    is_usual = member(type(function), "__call__") is type.__call__
    if isinstance(function, type) and is_usual and records.field_names(function) is not None:
        return _construct(c, function, arguments, named)
    if access.is_named_tuples(function, "_make") and len(arguments) == len(values) == 1:
        cls = function.__self__
        return _make(c, cls, iteration.unpack(c, values[0], len(cls._fields)))
    is_enum = member(type(function), "__call__") is enum.EnumType.__call__
    is_number = isinstance(function, type) and tables.number_type(function)
    is_pure = any(function is pure for pure in _PURE) or _module_of(function) == "math"
    is_pure = is_pure or bool(is_number) or is_enum
    if is_pure and (result := fold(c, with_keywords(function, *named), values)):
        return result
    if is_enum and function.__new__ is enum.Enum.__new__ and len(values) == len(arguments) == 1:
        return access.subscript(c, Const(function._value2member_map_), arguments[0])
    if is_number and issubclass(function, np.integer) and len(arguments) == 1:
        return cases(c, arguments, lambda number: numbers.to_numpy(c, number, function))
    name = getattr(function, "__qualname__", type(function).__name__)
    advice = _ADVICE.get(name) or _ADVICE.get(_module_of(function))
    bailout = f"{name}() is not compiled", advice or "Use a loop, or a table made in __init__"
    if isinstance(function, type) and not any(map(can_change, values)):
        return Opaque(*bailout, c.place())  # it may be only a label
    raise c.bail_out(*bailout)


@primitive((operator.itemgetter, "call"))
def get_items(c: Context, getter: Const, value: Value) -> Value:
    items = [access.subscript(c, value, Const(key)) for key in getter.obj.__reduce__()[1]]
    return items[0] if len(items) == 1 else sequences.make(c, items)


@primitive((operator.attrgetter, "call"))
def get_attributes(c: Context, getter: Const, value: Value) -> Value:
    paths = [name.split(".") for name in getter.obj.__reduce__()[1]]
    items = [functools.reduce(functools.partial(access.attribute, c), p, value) for p in paths]
    return items[0] if len(items) == 1 else sequences.make(c, items)


@primitive(functools.partial)
def partial(c: Context, function: Value, /, *arguments: Value) -> Value:
    return Method((function, *arguments))


@rewrite(functools.cache)
def cache(function: Any) -> Any:
    """Of a function inside the rules, which may read variables that change."""
    results: dict[Any, Any] = {}

    def cached(*arguments: Any) -> Any:
        is_bare = len(arguments) == 1 and type(arguments[0]) is int  # so 1 and True are two keys
        if (key := (is_bare, arguments)) not in results:
            results[key] = function(*arguments)
        return results[key]

    return cached


@primitive((tuple, "_replace"))
def replace_items(c: Context, record: Value, /, **changes: Value) -> Value:
    cls: Any = class_of(record)
    if not changes.keys() <= set(cls._fields):
        raise c.raises("it replaces a field that is not there")
    if not access.is_named_tuples(cls._make, "_make"):
        raise c.bail_out(f"{cls.__name__} has a _make of its own", "Call its constructor")
    old = iteration.unpack(c, record, len(cls._fields))
    return _make(c, cls, [changes.get(name, item) for name, item in zip(cls._fields, old)])


@primitive(dataclasses.replace)
@by_cases
def replace(c: Context, record: Value, /, **changes: Value) -> Value:
    cls = class_of(record) or object
    names = records.field_names(cls) or ()
    if not dataclasses.is_dataclass(cls) or not names or not changes.keys() <= set(names):
        raise c.raises("it replaces a field that is not there")
    fields = {name: changes.get(name) or access.attribute(c, record, name) for name in names}
    return c.call(access.attribute(c, record, "__class__"), [], **fields)


@primitive(records.fields)
@by_cases
def record_fields(c: Context, record: Value) -> Value:
    if (names := records.field_names(class_of(record) or object)) is None:
        return Const(None)
    return Tuple(tuple(access.attribute(c, record, name) for name in names))


@primitive(super)
def super_(c: Context, *arguments: Value) -> Value:
    if not arguments:
        frame = scopes.current(c)
        if frame.enclosing or not frame.source.function.__code__.co_argcount:
            raise c.bail_out(*_SUPER)
        first = frame.source.function.__code__.co_varnames[0]
        arguments = scopes.read(c, "__class__"), scopes.read(c, first)
    if not all(isinstance(argument, Const) for argument in arguments):
        raise c.bail_out(*_SUPER)
    return fold(c, super, arguments) or Const(None)


@primitive((np.ndarray, "any method"))
def array_method(c: Context, array: Value, name: Const, *arguments: Value) -> Value:
    method = getattr(np.ndarray, name.obj)
    if name.obj in _ARRAY_METHODS and (result := fold(c, method, [array, *arguments])):
        return c.call(Const(_own_copy), [result]) if name.obj == "tolist" else result
    raise c.bail_out(f"an array's {name.obj}() is not compiled", _ADVICE["numpy"])


@rewrite(copy.copy)
def shallow_copy(value: Any) -> Any:
    if type(value) in (list, set, dict):
        return value.copy()
    if type(value) not in (int, bool, str, tuple):
        give_up("copy() of this is not compiled", "Build a new one from its fields")
    return value


@rewrite(copy.deepcopy)
def deep_copy(value: Any) -> Any:
    give_up("deepcopy() is not compiled", "Copy each row, as in [list(row) for row in board]")


def _own_copy(value: Any) -> Any:
    return list(value) if isinstance(value, list) else value


def _make(c: Context, cls: type, items: list[Value]) -> Value:
    """A named tuple's `_make`, which runs no constructor, and then asks for the length."""
    record = sequences.make(c, items, cls)
    fits = comparison.compare(c, operator.eq, operators.length(c, record), Const(len(items)))
    c.require(operators.truth(c, fits), "it raises TypeError")
    return record


def _construct(c: Context, cls: type, arguments: Any, named: dict[str, Value]) -> Value:
    names, constructor = records.field_names(cls) or (), _generated_constructor(cls)
    if constructor is None or _signature(constructor).parameters.keys() != set(names):
        reason = f"{cls.__name__} has a constructor of its own"
        raise c.bail_out(reason, "Move its work to a function or a class method")
    signature, owner = _signature(constructor), records.generated_for(cls, "__init__")
    try:
        given = signature.bind(*arguments, **named).arguments
    except TypeError:
        raise c.raises(f"{cls.__name__}() is given the wrong arguments") from None
    fields = []
    for name in names:
        declared = owner and owner.__dataclass_fields__[name]
        if name not in given and declared and declared.default is dataclasses.MISSING:
            given[name] = c.call(Const(declared.default_factory), [])
        fields.append(given.get(name) or Const(signature.parameters[name].default))
    record = sequences.make(c, fields, cls)
    if owner and "__post_init__" in constructor.__code__.co_names:
        c.call(access.method(c, record, "__post_init__"), [])
    return record


def _generated_constructor(cls: type) -> Any:
    """The one that `namedtuple` or `dataclass` wrote, if calling the class runs no other."""
    if not records.is_buildable(cls) or inspect.isabstract(cls):
        return None
    if issubclass(cls, tuple):
        is_usual = is_generated(cls.__new__) and inherits(cls, "__init__")
        return MethodType(cls.__new__, cls) if is_usual else None
    is_usual = records.generated_for(cls, "__init__") and inherits(cls, "__new__")
    return MethodType(member(cls, "__init__"), cls) if is_usual else None


def _module_of(function: Any) -> str:
    owner = type(getattr(function, "__self__", function))
    return (getattr(function, "__module__", None) or owner.__module__).lstrip("_").partition(".")[0]
