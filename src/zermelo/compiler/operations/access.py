"""Attributes, subscripts and `in`."""

import inspect
import operator
from collections import namedtuple
from collections.abc import Mapping
from functools import cached_property, partial
from types import FunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

import numpy as np

from zermelo.compiler.core import exceptions, static_types, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, cases, cases_or_opaque
from zermelo.compiler.core.values import (
    UNBOUND,
    Const,
    Method,
    Opaque,
    Stream,
    Tuple,
    Value,
    class_of,
    constants_of,
    describe,
)
from zermelo.compiler.operations import caching, instances, lists, operators, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, as_built_in, inherits
from zermelo.compiler.operations.rewrites import Builtin, idiom_for
from zermelo.compiler.operations.special import defines, is_users, member, special
from zermelo.model import records
from zermelo.model.introspection import CachedFunction

_Sample = namedtuple("_Sample", "field")  # all named tuples share its methods' code
_FUNCTIONS = (FunctionType, CachedFunction, MethodDescriptorType, WrapperDescriptorType)


def attribute(c: Context, value: Value, name: str) -> Value:
    return cases_or_opaque(c, [value], lambda value: _attribute(c, value, name))


def method(c: Context, value: Value, name: str) -> Value:
    """An attribute of a plain value that is about to be called."""
    if isinstance(value, Opaque):
        return value
    is_own = any(name in getattr(constant, "__dict__", ()) for constant in constants_of(value))
    if instances.is_instance(value, c):
        is_own = instances.own(c, value, name) != UNBOUND
    is_usual = (
        not is_own
        and class_of(value) is not super
        and inherits(class_of(value), "__getattribute__")
    )
    return (_bound_method(c, value, name) if is_usual else None) or _attribute(c, value, name)


def set_attribute(c: Context, target: Value, name: str, value: Value) -> None:
    def plain(target: Value) -> None:
        if not instances.is_instance(target, c):
            raise c.bail_out(*instances.SETS_OUTER)
        instances.assign(c, target, name, value)

    cases(c, [target], plain)


def idiom_method(value: Value, name: str) -> Value | None:
    """A method of a built-in class, if it has an idiom."""
    if not callable(member(cls := class_of(value), name)):
        return None
    if key := idiom_for(cls, name):
        return Method((Const(Builtin(key)), value))
    key = idiom_for(cls, "any method")
    return Method((Const(Builtin(key)), value, Const(name))) if key else None


def is_named_tuples(function: Any, name: str) -> bool:
    """Whether it is the method that `namedtuple` gives its classes under this name."""
    own = getattr(_Sample, name)
    return getattr(function, "__code__", None) is own.__code__


def subscript(c: Context, container: Value, index: Value) -> Value:
    def plain(container: Value) -> Value:
        if function := special(container, "__getitem__"):
            return c.call(function, [container, index])
        is_dicts = member(class_of(container), "__getitem__") is dict.__getitem__
        if is_dicts and (missing := special(container, "__missing__")):
            mapping = as_built_in(c, container)
            is_there = operators.truth(c, contains(c, mapping, index))
            found = partial(subscript, c, mapping, index)
            return branch(c, is_there, found, partial(c.call, missing, [container, index]))
        container = as_built_in(c, container, "__getitem__")
        if class_of(container) is np.ndarray:
            return operators.by_idiom(c, operator.getitem, [container, index], "indexing")
        if sequences.is_sequence(container):
            return cases(c, [index], lambda index: _item(c, container, index))
        if tables.is_mixed(container):
            return subscript(c, tables.by_class(c, container), index)
        return _folded_item(c, operator.getitem, container, index) or operators.by_idiom(
            c, operator.getitem, [container, index], "indexing"
        )

    return cases_or_opaque(c, [container], plain)


def sliced(c: Context, container: Value, *bounds: Value) -> Value:
    def plain(container: Value, *bounds: Value) -> Value:
        if class_of(container) is np.ndarray:
            return subscript(c, container, slice_of(c, *bounds))
        container = as_built_in(c, container, "__getitem__")
        if sequences.kind_of(container):
            return sequences.sliced(c, container, *bounds)
        if part := _folded_item(c, _slice, container, *bounds):
            return part
        reason = f"this slice of {describe(container)} is not compiled"
        raise c.bail_out(reason, "Slice a tuple, a list or a string, or loop over a range")

    return cases_or_opaque(c, [container, *bounds], plain)


def slice_of(c: Context, *bounds: Value) -> Value:
    is_constant = all(isinstance(bound, Const) for bound in bounds)
    return (fold(c, slice, bounds) if is_constant else None) or Tuple(bounds, slice)


def set_item(c: Context, container: Value, index: Value, value: Value) -> None:
    def plain(container: Value, index: Value) -> None:
        if function := special(container, "__setitem__"):
            c.call(function, [container, index, value])
            return
        if idiom_for(class_of(container), operator.setitem):
            operators.by_idiom(c, operator.setitem, [container, index, value], "assigning")
            return
        items = lists.changeable(c, container)
        if not sequences.is_sequence(items):
            raise c.raises("a set has no items to assign to")
        lists.put(c, items, sequences.checked_index(c, items, index), value)

    cases(c, [container, index], plain)


def contains(c: Context, container: Value, item: Value) -> Value:
    def plain(container: Value) -> Value:
        if function := special(container, "__contains__"):
            return operators.boolean(operators.truth(c, c.call(function, [container, item])))
        if isinstance(container, Stream) and container.view == "keys":
            return contains(c, container.captured[0], item)
        if found := fold(c, operator.contains, [container, item]):
            return found
        if tables.is_mixed(container):
            return contains(c, tables.by_class(c, container), item)
        container = as_built_in(c, container, "__contains__")
        cls = class_of(container)
        if cls not in BUILT_IN and defines(cls, "__contains__"):  # without one, Python loops
            raise operators.not_compiled(c, "in", container, item)
        return operators.by_idiom(c, operator.contains, [container, item], "in")

    return cases(c, [container], plain)


def _folded_item(c: Context, get: Any, container: Value, *index: Value) -> Value | None:
    is_mapping = issubclass(class_of(container) or object, Mapping)  # a look may add a key
    return None if is_mapping else fold(c, get, [container, *index])


def _slice(whole: Any, *bounds: int | None) -> Any:
    return whole[slice(*bounds)]


def _item(c: Context, container: Value, index: Value) -> Value:
    if isinstance(index, Const) and isinstance(ends := index.obj, slice):
        return sliced(c, container, Const(ends.start), Const(ends.stop), Const(ends.step))
    return sequences.item(c, container, sequences.checked_index(c, container, index))


def _bound_method(c: Context, value: Value, name: str) -> Value | None:
    if function := special(value, name):
        return Method((function, value))
    if name == "_replace" and is_named_tuples(member(class_of(value), name), name):
        return Method((Const(Builtin((tuple, name))), value))
    return idiom_method(as_built_in(c, value, name), name)


def _attribute(c: Context, value: Value, name: str) -> Value:
    if isinstance(value, Tuple) and value.cls is super:
        return _inherited(c, value.items[0], value.items[1], name)
    if (
        class_of(value) is np.ndarray
        and not constants_of(value)
        and not callable(member(np.ndarray, name))
    ):
        return operators.by_idiom(c, "attribute", [value, Const(name)], f".{name}")
    from_class = partial(_other_attribute, c, value, name)
    if not instances.is_instance(value, c) or type(member(value.cls, name)) is property:
        return from_class()
    own = instances.own(c, value, name)
    if own != UNBOUND and not special(value, "__getattr__") and not defines(value.cls, name):
        exceptions.demand(c, static_types.is_bound(c, own), AttributeError, f"{name} is not set")
        return static_types.bound(c, own)
    return branch(c, static_types.is_bound(c, own), lambda: static_types.bound(c, own), from_class)


def _inherited(c: Context, after: Any, value: Value, name: str) -> Value:
    """What `super()` finds for a value that is made at run time."""
    bases = (class_of(value) or object).__mro__
    later = bases[bases.index(after.obj) + 1 :]
    found = next((vars(base)[name] for base in later if name in vars(base)), None)
    if type(found) is property:
        return c.call(Const(found.fget), [value])
    if found is object.__init__:
        return Method((Const(_no_arguments), value))
    if not is_users(found):
        raise c.bail_out(f"super().{name} is not compiled here", "Do that work in this method")
    return Method((Const(found), value))


def _no_arguments(instance: Any) -> None:
    pass


def _other_attribute(c: Context, value: Value, name: str) -> Value:
    cls = class_of(value)
    found, is_usual = member(cls, name), inherits(cls, "__getattribute__")
    if isinstance(value, Tuple) and is_usual and (field := _field(value, name)):
        return field
    if constants_of(value):
        if is_usual and type(found) is property and inspect.isgeneratorfunction(found.fget):
            return c.call(Const(found.fget), [value])
        # Rules do not change the game, so even a property of it is a constant.
        result = fold(c, getattr, [value, Const(name)])
    else:
        result = _class_attribute(c, value, name) if cls and is_usual else None
    if result is None:
        raise c.bail_out(f".{name} of {describe(value)} is not compiled", operators.PLAINER)
    return result


def _field(record: Tuple, name: str) -> Value | None:
    if not issubclass(cls := record.cls, tuple):
        names = records.field_names(cls) or ()  # type: ignore[arg-type]
        return record.items[names.index(name)] if name in names else None
    if type(getter := member(record.cls, name)) is not type(_Sample.field):
        return None  # a subclass may have put something else in its place
    place = getter.__reduce__()[1][0]
    return record.items[place] if place < len(record.items) else None


def _class_attribute(c: Context, value: Value, name: str) -> Value | None:
    """What a value that is made at run time finds in its class."""
    cls = class_of(value)
    found = member(cls, name)
    if not defines(cls, name):
        fallback = special(value, "__getattr__")
        if not fallback and instances.is_instance(value, c):
            raise exceptions.throw(c, AttributeError, f"{name} is not set")
        return fallback and c.call(fallback, [value, Const(name)])
    if type(found) is property:
        return c.call(Const(found.fget), [value])
    if type(found) is cached_property and instances.is_instance(value, c):
        instances.put(c, value, name, result := c.call(Const(found.func), [value]))
        return result
    if type(found) is cached_property and cls and cls.__dictoffset__:
        return caching.shared(c, c.call(Const(found.func), [value]))
    if bound := _bound_method(c, value, name):
        return bound
    if found is vars(object)["__class__"]:
        return Const(cls)
    if not isinstance(value, Tuple) and not instances.is_instance(value, c):
        return None
    if type(found) in _FUNCTIONS:
        return Method((Const(found), value))
    if type(found) in (staticmethod, classmethod):
        return fold(c, type(found).__get__, [Const(found), Const(None), Const(cls)])
    if get := special(Const(found), "__get__"):
        return c.call(get, [Const(found), value, Const(cls)])
    return None if defines(type(found), "__get__") else Const(found)
