"""When a value may be compiled as one of Python's own: the allow-list.

Operations and idioms are written for the exact classes in `BUILT_IN`, and bail out on any other. A
value of a subclass reaches them only through `as_built_in`, whose caller names the methods that
it relies on. If the class has overridden one, the value stays as it is. Then the override is
compiled (see `special.py`), or is run beforehand on constants, or else bails out.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType, NoneType
from typing import Any

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import Const, Options, Pick, Tuple, Value, Vec, class_of
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.special import defines, member
from zermelo.keys.shapes import NUMPY_INTEGERS
from zermelo.model import records

# Each gives what an instance of a subclass holds, and runs none of that subclass's code.
_COPIERS: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes.__bytes__,
    tuple: records.fields,
    list: list.copy,
    deque: lambda queue: deque(deque.__iter__(queue)),
    set: set.copy,
    frozenset: frozenset.copy,
    dict: lambda mapping: dict(dict.items(mapping)),
    Counter: lambda mapping: Counter(dict(dict.items(mapping))),
    defaultdict: lambda mapping: defaultdict(None, dict.items(mapping)),
    OrderedDict: lambda mapping: OrderedDict(OrderedDict.items(mapping)),
}
KEYS: type = type({}.keys())
_VIEWS: list[type] = [KEYS, type({}.values()), type({}.items())]
BUILT_IN = frozenset[type](
    [
        *_COPIERS,
        *(bool, NoneType, range, bytearray, Fraction, Decimal),
        *(MappingProxyType, *_VIEWS),
        *(np.ndarray, np.bool_, np.float64, np.float32, *NUMPY_INTEGERS),
    ]
)
# Built-in methods that call another, which a subclass may have overridden.
_ALSO_CALLED = {(dict, "__getitem__"): "__missing__", (deque, "__getitem__"): "__len__"}

COMPARING = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
CONTAINING = ("__len__", "__iter__", "__getitem__", "__contains__")
_OPERATING = tuple(f"__{r}{name}__" for name in ("add", "mul", "sub") for r in ("", "r"))


def built_in_of(cls: type | None) -> type:
    """The nearest of its classes that is on the list, or `object`."""
    return next((base for base in (cls or object).__mro__ if base in BUILT_IN), object)


def inherits(cls: type | None, *names: str) -> bool:
    """Whether under each name the class has just what its built-in class has, if anything."""
    base = built_in_of(cls)
    if cls is base:
        return True
    called = [to for (of, by), to in _ALSO_CALLED.items() if by in names and issubclass(base, of)]
    return all(
        member(cls, name) is member(base, name) and defines(cls, name) == defines(base, name)
        for name in (*names, *called)
    )


def as_built_in(c: Context, value: Value, *relied_on: str) -> Value:
    """A plain value as one of its built-in class, if it inherits these methods from that."""
    cls = class_of(value)
    if cls in BUILT_IN or not (copy := _COPIERS.get(built_in_of(cls))):
        return value
    if not inherits(cls, *relied_on):
        return value
    if isinstance(value, Tuple | Vec):
        return replace(value, cls=tuple)
    if not isinstance(value, Pick):
        return fold(c, copy, [value]) or value

    def copies() -> Options:  # by folding, so that they are the same objects in every pass
        found: list[Any] = [fold(c, copy, [Const(one)]) for one in value.options.constants]
        return Options([one.obj for one in found])

    return Pick(tables.derive(value.options, "built in", copies), value.ir)


def stored(constant: Any) -> Any:
    """A constant as Python's own C code sees it, which is without its class's overrides."""
    cls = type(constant)
    copy = None if cls in BUILT_IN else _COPIERS.get(built_in_of(cls))
    return copy(constant) if copy else constant


def misleads_rewrites(cls: type) -> bool:
    """C code often reads a string, a set or a dict directly, where a rewrite uses its methods."""
    names = (*CONTAINING, *COMPARING, *_OPERATING, "__bool__", "keys", "items")
    return issubclass(cls, str | set | frozenset | dict) and not inherits(cls, *names)
