"""Instances of ordinary classes, whose attributes may be set.

One is a list with a single item: a record of every attribute that its class is known to have. So
aliases, joins and registers all work as they do for lists.
"""

import dataclasses
import dis
import inspect
from collections.abc import Iterable, Mapping
from functools import cache
from types import FunctionType, MemberDescriptorType, SimpleNamespace
from typing import TypeGuard

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import (
    UNBOUND,
    Const,
    List,
    Scalar,
    Tuple,
    Value,
    children,
    scalars,
)
from zermelo.compiler.operations import lists
from zermelo.compiler.operations.special import defines, member
from zermelo.model import records
from zermelo.model.frozen.forms import Kind
from zermelo.model.frozen.freezer import kind_of

_USUAL = ("__getattribute__", "__setattr__", "__delattr__", "__class__")
SETS_OUTER = (
    "it sets an attribute of an object that was made outside the method",
    "Use a local variable, or change a copy",
)


def is_ordinary(cls: type) -> bool:
    """Whether an instance is just its attributes, which Python gets and sets in the usual way."""
    is_usual = all(member(cls, name) is member(object, name) for name in _USUAL)
    is_object = kind_of(cls) is Kind.OBJECT and records.field_names(cls) is None
    return is_object and (is_usual or cls is SimpleNamespace) and not defines(cls, "__del__")


def is_instance(value: Value, c: Context) -> TypeGuard[List]:
    return isinstance(value, List) and value.cls in c.facts.attributes


def new(c: Context, cls: type, attributes: Mapping[str, Value]) -> List:
    names = _names(c, cls, attributes)
    c.facts.instances[site := c.site("instance", cls)] = cls
    record = Tuple(tuple(attributes.get(name, UNBOUND) for name in names))
    return lists.in_memory(c, site, Tuple((record,)), cls)


def own(c: Context, instance: List, name: str) -> Value:
    """The attribute that it holds itself, which may be UNBOUND."""
    if name not in (names := c.facts.attributes[instance.cls]):
        return UNBOUND
    if row := lists.known_items(c, instance):
        return children(row.items[0])[names.index(name)]
    static_type, address = _field(c, instance, names.index(name))
    return arena.read(c, static_type, address)


def assign(c: Context, instance: List, name: str, value: Value) -> None:
    found = member(instance.cls, name)
    if type(found) is property and found.fset:
        c.call(Const(found.fset), [instance, value])
        return
    is_slot = type(found) is MemberDescriptorType
    if not is_slot and (inspect.isdatadescriptor(found) or not instance.cls.__dictoffset__):
        reason = f"it sets {name}, which is not a plain attribute of {instance.cls.__name__}"
        raise c.bail_out(reason, "Use a plain attribute, or a property with a setter")
    put(c, instance, name, value)


def put(c: Context, instance: List, name: str, value: Value) -> None:
    place, facts = _names(c, instance.cls, [name]).index(name), lists.changing(c, instance)

    def with_it(record: Value | None) -> Tuple:
        old = children(record) if record else ()
        return Tuple((*old[:place], value, *old[place + 1 :]))

    with lists.using(c, instance, "put"):
        row = lists.known_items(c, instance)
        lists.learn_element(c, facts, with_it(facts.element))
        if facts.needs_memory or not row:
            static_type, address = _field(c, instance, place)
            with lists.writing(c, instance, address, c.integer(len(scalars(static_type)))):
                arena.write(c, static_types.convert(c, value, static_type), address)
        if row:
            lists.remember(c, instance, [with_it(row.items[0])])
        else:
            c.forget_items(facts)


def _field(c: Context, instance: List, place: int) -> tuple[Value, Scalar]:
    items = lists.view(c, instance)
    fields = children(items.element) if items.element else ()
    return fields[place], c.address(items.data, len(scalars(Tuple(fields[:place]))), c.cell)


def _names(c: Context, cls: type, needed: Iterable[str]) -> list[str]:
    names = c.facts.attributes.setdefault(cls, list(_set_by_its_methods(cls)))
    if more := [name for name in needed if name not in names]:
        names += more
        if cls in c.facts.instances.values():
            c.facts.learnt = True
            raise c.bail_out(*SETS_OUTER)
    return names


@cache
def _set_by_its_methods(cls: type) -> tuple[str, ...]:
    """A first guess at its attributes, which saves passes."""
    members = (one for base in cls.__mro__ for one in vars(base).values())
    steps = (s for m in members if isinstance(m, FunctionType) for s in dis.get_instructions(m))
    names = [step.argval for step in steps if step.opname == "STORE_ATTR"]
    names += (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    return tuple(sorted(set(names)))
