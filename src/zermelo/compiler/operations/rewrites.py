"""The register of idioms: how each built-in function, method and operator is compiled.

A *rewrite* is a plain Python function that means the same, and is compiled like the user's own.
A *primitive* takes the Context and Values, and emits code itself.
"""

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from zermelo.compiler.operations.inheritance import BUILT_IN

F = TypeVar("F", bound=Callable[..., Any])


class Idiom(NamedTuple):
    function: Callable[..., Any]
    signature: inspect.Signature | None  # of a primitive


# By the function; by (class, method name); or by (class, operator), where `object` is any class.
IDIOMS: dict[Hashable, Idiom] = {}


def rewrite(*targets: Hashable) -> Callable[[F], F]:
    return _register(targets, is_primitive=False)


def primitive(*targets: Hashable) -> Callable[[F], F]:
    return _register(targets, is_primitive=True)


def emits(function: Callable[..., Any]) -> Callable[..., Any]:
    """A primitive for rewrites to call by its own name, without the Context."""
    return primitive(function)(function)


def idiom_for(cls: type | None, name: Hashable) -> Hashable | None:
    """The key of the idiom for a method or an operator of exactly this class."""
    bases = cls.__mro__ if cls and cls in BUILT_IN else (cls, object)
    return next((key for base in bases if (key := (base, name)) in IDIOMS), None)


@dataclass
class Builtin:
    """Stands for an idiom that has no Python function of its own, so that it can be called."""

    key: Hashable


def _register(targets: tuple[Hashable, ...], is_primitive: bool) -> Callable[[F], F]:
    def register(function: F) -> F:
        assert not IDIOMS.keys() & targets, "two idioms would depend on the order of imports"
        idiom = Idiom(function, inspect.signature(function) if is_primitive else None)
        IDIOMS.update(dict.fromkeys(targets, idiom))
        return function

    return register
