"""Tuples, named tuples and frozen dataclasses, all seen as a class and a row of fields."""

import dataclasses
import inspect
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from types import MemberDescriptorType
from typing import Any


@cache
def field_names(cls: type) -> tuple[str, ...] | None:
    """The fields of a named tuple or a frozen dataclass, or None for any other class."""
    if issubclass(cls, tuple):
        return getattr(cls, "_fields", None)
    if dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return tuple(field.name for field in dataclasses.fields(cls))
    return None


def fields(value: Any) -> tuple[Any, ...] | None:
    """The fields of a record, as a plain tuple, or None for anything else."""
    if type(value) is tuple:
        return value
    if isinstance(value, tuple):  # its class may have its own idea of its length or its items
        return tuple.__getitem__(value, slice(None))
    names = field_names(type(value))  # type: ignore[arg-type]
    return None if names is None else tuple(getattr(value, name) for name in names)


def build(cls: Any, items: Iterable[Any]) -> Any:
    """The record with these fields. Its constructor is not run: it might change them again."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, items)
    record: Any = object.__new__(cls)
    for name, item in zip(field_names(cls) or (), items):
        object.__setattr__(record, name, item)
    return record


@cache
def is_plain(cls: Any) -> bool:
    """Whether `cls` is a record that is nothing but its fields, and is equal when they are."""
    if cls is tuple:
        return True
    if issubclass(cls, tuple):
        return cls.__eq__ is tuple.__eq__
    return is_buildable(cls) and compared(cls, "__eq__") == field_names(cls)


@cache
def is_buildable(cls: type) -> bool:
    """Whether `cls` is a record whose fields read back just as `build` set them."""
    if (names := field_names(cls)) is None or issubclass(cls, tuple):
        return names is not None
    members = (inspect.getattr_static(cls, name, None) for name in names)
    return cls.__getattribute__ is object.__getattribute__ and all(
        isinstance(member, MemberDescriptorType) or not inspect.isdatadescriptor(member)
        for member in members
    )


def generated_for(cls: type, method: str) -> Any:
    """The class for which `dataclass` wrote the method that `cls` inherits, or None."""
    owner = next((base for base in cls.__mro__ if method in vars(base)), object)
    function: Any = vars(owner).get(method)
    code = getattr(function, "__code__", None)
    is_generated = code is not None and code.co_qualname == f"__create_fn__.<locals>.{method}"
    is_own = is_generated and function.__qualname__.split(".")[-2] == owner.__name__
    return owner if is_own and "__dataclass_fields__" in vars(owner) else None


def compared(cls: type, method: str) -> tuple[str, ...] | None:
    """The fields that a dataclass's comparison looks at, or None if `dataclass` did not write it.

    An inherited one knows nothing of the fields that a subclass adds.
    """
    if (owner := generated_for(cls, method)) is None:
        return None
    return tuple(field.name for field in dataclasses.fields(owner) if field.compare)


def other_attributes(record: Any) -> list[str]:
    """The names of what a record holds besides its fields and its cached properties."""
    cls: Any = type(record)
    held = [name for name, slot in _other_slots(cls).items() if _is_set(slot, record)]
    if cls.__dictoffset__:
        own = object.__getattribute__(record, "__dict__")
        held += own.keys() - (() if issubclass(cls, tuple) else field_names(cls) or ())
    return [name for name in held if not isinstance(getattr(cls, name, None), cached_property)]


@cache
def _other_slots(cls: type) -> dict[str, MemberDescriptorType]:
    return {
        name: member
        for base in cls.__mro__
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType) and name not in (field_names(cls) or ())
    }


def _is_set(slot: MemberDescriptorType, record: Any) -> bool:
    try:
        slot.__get__(record)
    except AttributeError:
        return False
    return True


def classes_in(value: Any) -> Iterator[type]:
    """Its class, and those of everything inside it."""
    yield type(value)
    for part in value if type(value) is frozenset else fields(value) or ():
        yield from classes_in(part)


@lru_cache(256)
def slots_of(cls: type) -> list[str]:
    declared = (vars(base) for base in cls.__mro__ if "__slots__" in vars(base))
    return [n for own in declared for n, a in own.items() if isinstance(a, MemberDescriptorType)]


def attributes(value: Any) -> dict[str, Any]:
    """All that an object holds, in its slots and in its dict."""
    own: dict[str, Any] = getattr(value, "__dict__", {}) if type(value).__dictoffset__ else {}
    cls: type = type(value)
    if not (slots := slots_of(cls)):
        return own
    return {name: getattr(value, name) for name in slots if hasattr(value, name)} | own
