"""Making records and members of enums, and calling whatever else has no idiom of its own."""

import dataclasses
import enum
import functools
import inspect
import operator
import sys
import typing
from decimal import Decimal
from types import MethodType, SimpleNamespace
from typing import Any

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases, cases
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    NONE,
    Const,
    List,
    Method,
    Opaque,
    Tuple,
    Value,
    can_change,
    class_of,
    describe,
)
from zermelo.compiler.idioms.arrays.cells import cast
from zermelo.compiler.idioms.tools import with_keywords
from zermelo.compiler.operations import (
    access,
    comparison,
    instances,
    iteration,
    numbers,
    operators,
    sequences,
)
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import inherits
from zermelo.compiler.operations.rewrites import primitive, rewrite
from zermelo.compiler.operations.special import is_users, member, special
from zermelo.compiler.syntax import scopes
from zermelo.model import records
from zermelo.model.introspection import is_generated

# Given constants, these give a constant, and change nothing.
_PURE = (ord, slice, Decimal, str.maketrans, operator.itemgetter, operator.attrgetter)
_signature = functools.lru_cache(256)(inspect.signature)
_SUPER = "super() is not compiled here", "Name the class, as in Base.method(self)"
_ADVICE = {
    "print": "Take it out",
    "hash": "Compare the values themselves, or use a tuple of them as the key",
    "id": "Give each object a number of its own",
    "random": "Rules must depend on the position alone",
    "numpy": "Use the array functions that the manual lists, or loop over the cells",
    "collections": "Use a list, a deque, a dict, a defaultdict or a Counter",
    "heapq": "Use heappush(), heappop() and heapify()",
    "re": "Use split(), find() and indexing",
}
_LIBRARY = "Write that step in plain Python, or look its answers up in a table made in __init__"
_CLASS = "Give the class a plain __init__, and no metaclass, __new__, __setattr__ or built-in base"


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
    if isinstance(function, type) and is_usual and _is_made_plainly(function):
        return _instance_or_label(c, function, arguments, named)
    if isinstance(function, type) and is_usual and _is_plain_row(function):
        return c.call(Const(function.__new__), [target, *arguments], **named)
    if isinstance(function, typing.NewType) and len(arguments) == len(values) == 1:
        return arguments[0]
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
    if is_number and len(arguments) == 1:
        return cast(c, arguments[0], np.dtype(function))
    name = getattr(function, "__qualname__", type(function).__name__)
    advice = _ADVICE.get(name) or _ADVICE.get(_module_of(function))
    bailout = (
        f"{name}() is not compiled",
        advice or (_CLASS if _is_users_class(function) else _LIBRARY),
    )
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
    names = (
        [f.name for f in dataclasses.fields(cls) if f.init] if dataclasses.is_dataclass(cls) else []
    )
    if not names or not changes.keys() <= set(names):
        raise c.raises("it replaces a field that is not there")
    fields = {name: changes.get(name) or access.attribute(c, record, name) for name in names}
    return c.call(access.attribute(c, record, "__class__"), [], **fields)


@primitive(records.fields)
@by_cases
def record_fields(c: Context, record: Value) -> Value:
    if (names := records.field_names(class_of(record) or object)) is None:
        return Const(None)
    return Tuple(tuple(access.attribute(c, record, name) for name in names))


@primitive(tuple.__new__)
def new_row(c: Context, cls: Value, items: Value = Const(())) -> Value:  # noqa: B008
    if not (isinstance(cls, Const) and issubclass(cls.obj, tuple) and records.is_plain(cls.obj)):
        raise operators.not_compiled(c, "tuple.__new__()", cls)
    return cases(c, [iteration.collect(c, items)], lambda found: sequences.make(c, found, cls.obj))


@primitive(object.__new__)
def new_object(c: Context, cls: Value) -> Value:
    if not (isinstance(cls, Const) and instances.is_ordinary(cls.obj)) or inspect.isabstract(
        cls.obj
    ):
        raise operators.not_compiled(c, "object.__new__()", cls)
    return instances.new(c, cls.obj, {})


@primitive(SimpleNamespace)
def namespace(c: Context, /, **attributes: Value) -> Value:
    return instances.new(c, SimpleNamespace, attributes)


@primitive(super)
def super_(c: Context, *arguments: Value) -> Value:
    if not arguments:
        frame = scopes.current(c)
        if frame.enclosing or not frame.source.function.__code__.co_argcount:
            raise c.bail_out(*_SUPER)
        first = frame.source.function.__code__.co_varnames[0]
        arguments = scopes.read(c, "__class__"), scopes.read(c, first)
    after, value = arguments if len(arguments) == 2 else (None, None)
    if (
        isinstance(after, Const)
        and isinstance(value, List | Tuple)
        and after.obj in value.cls.__mro__
    ):
        return Tuple(arguments, super)
    if not all(isinstance(argument, Const) for argument in arguments):
        raise c.bail_out(*_SUPER)
    return fold(c, super, arguments) or Const(None)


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
    fields = _given_fields(c, cls, constructor, arguments, named)
    record = sequences.make(c, [fields[name] for name in names], cls)
    _after_init(c, record, constructor)
    return record


def _given_fields(
    c: Context, cls: type, constructor: Any, arguments: Any, named: dict[str, Value]
) -> dict[str, Value]:
    """What a constructor that Python wrote is given for each of its parameters."""
    signature, owner = _signature(constructor), records.generated_for(cls, "__init__")
    try:
        given = signature.bind(*arguments, **named).arguments
    except TypeError:
        raise c.raises(f"{cls.__name__}() is given the wrong arguments") from None
    for name in (name for name in signature.parameters if name not in given):
        declared = owner and owner.__dataclass_fields__[name]
        if declared and declared.default is dataclasses.MISSING:
            with c.apart(name):
                given[name] = c.call(Const(declared.default_factory), [])
        else:
            given[name] = Const(signature.parameters[name].default)
    return given


def _after_init(c: Context, record: Value, constructor: Any) -> None:
    is_dataclass = records.generated_for(class_of(record) or object, "__init__")
    if is_dataclass and "__post_init__" in constructor.__code__.co_names:
        c.call(access.method(c, record, "__post_init__"), [])


def _is_users_class(cls: Any) -> bool:
    return isinstance(cls, type) and _module_of(cls) not in (*sys.stdlib_module_names, "numpy")


def _is_made_plainly(cls: type) -> bool:
    initializer = member(cls, "__init__")
    is_known = is_users(initializer) or records.generated_for(cls, "__init__")
    is_bare = initializer is object.__init__ and cls is not object
    is_usual = inherits(cls, "__new__") and not inspect.isabstract(cls)
    return bool(is_known or is_bare) and is_usual and instances.is_ordinary(cls)


def _is_plain_row(cls: type) -> bool:
    """A subclass of tuple that is not a named tuple."""
    return issubclass(cls, tuple) and records.is_plain(cls) and inherits(cls, "__init__")


def _instance_or_label(c: Context, cls: type, arguments: Any, named: dict[str, Value]) -> Value:
    """If its constructor does not compile, it can still be a move's label."""
    mark = c.mark()
    try:
        return _instance(c, cls, arguments, named)
    except DeadEnd:
        bailout, is_steady = c.last_bailout, not any(map(can_change, [*arguments, *named.values()]))
        if bailout is None or not isinstance(bailout.remedy, str) or not is_steady or c.is_in_try():
            raise
        c.rollback(mark)
        return Opaque(bailout.reason, bailout.remedy, bailout.place)


def _instance(c: Context, cls: type, arguments: Any, named: dict[str, Value]) -> Value:
    initializer = member(cls, "__init__")
    if owner := records.generated_for(cls, "__init__"):
        return _dataclass_instance(c, cls, owner, arguments, named)
    instance = instances.new(c, cls, {})
    if initializer is object.__init__:
        c.require(I1(not (arguments or named)), f"{cls.__name__}() takes no arguments")
    elif c.call(Const(initializer), [instance, *arguments], **named) != NONE:
        raise c.raises("__init__() returns something")
    return instance


def _dataclass_instance(
    c: Context, cls: type, owner: Any, arguments: Any, named: dict[str, Value]
) -> Value:
    constructor = MethodType(member(cls, "__init__"), cls)
    given, fields = _given_fields(c, cls, constructor, arguments, named), dataclasses.fields(owner)
    for field in (field for field in fields if not field.init):
        if field.default_factory is not dataclasses.MISSING:
            with c.apart(field.name):
                given[field.name] = c.call(Const(field.default_factory), [])
        elif (
            field.default is not dataclasses.MISSING and field.name in constructor.__code__.co_names
        ):
            given[field.name] = Const(field.default)
    if not given.keys() <= {field.name for field in fields} or any(
        type(member(cls, name)) is property for name in given
    ):
        raise c.bail_out(f"{cls.__name__} has an InitVar or a property for a field", _CLASS)
    _after_init(c, instance := instances.new(c, cls, given), constructor)
    return instance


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
