"""What the hash of the rules understands of Python's library. Anything else is opaque to it.

A name belongs here only if what it gives depends on its arguments alone, and a class only if all
that its instances hold can be read.
"""

import array
import collections
import hashlib
import marshal
import operator
import re
import sys
import types
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain, compress
from typing import Any

import numpy as np

PURE_MODULES = (
    *("abc", "bisect", "cmath", "collections", "collections.abc", "copy", "dataclasses", "enum"),
    *("fractions", "functools", "heapq", "itertools", "math", "numbers", "operator", "re"),
    *("string", "struct"),
)
_PURE_NAMES = {
    "builtins": "abs all any ascii bin bool bytearray bytes callable chr classmethod complex "
    "delattr dict divmod enumerate filter float format frozenset getattr hasattr hash hex int "
    "isinstance issubclass iter len list map max memoryview min next object oct ord pow print "
    "property range repr reversed round set setattr slice sorted staticmethod str sum super tuple "
    "type vars zip",
    "array": "array",
    "decimal": "Decimal",
    "numpy": "all any append arange argmax argmin argsort argwhere array array_equal asarray "
    "bincount clip concatenate copy count_nonzero cumsum delete diag diagonal diff dot dtype eye "
    "flatnonzero flip fliplr flipud frombuffer full full_like hstack insert isin max mean min "
    "ndarray ndenumerate ndindex nonzero ones ones_like pad prod ravel repeat reshape roll rot90 "
    "searchsorted sort stack sum take tile trace transpose unique vstack where zeros zeros_like",
    "types": "MappingProxyType SimpleNamespace",
    "typing": "Generic Protocol assert_never cast",
}
_MIXINS = ("zermelo.model.game", "zermelo.model.symmetries")  # their functions become methods
# With one of these the rules may read an attribute that they do not name.
REFLECTION = {
    *("__dict__", "__dir__", "__getattribute__", "__getstate__", "__reduce__", "__reduce_ex__"),
    *("attrgetter", "eval", "format", "format_map", "getattr", "globals", "hasattr"),
    *("methodcaller", "vars"),
}
# The special attributes that are safe to name. Others lead to docstrings, frames and the like.
SPECIAL = REFLECTION | {
    name for cls in (int, list, set) for name in dir(cls) if callable(getattr(cls, name))
}

_ATOMS = {type(None), bool, int, float, complex, str, bytes, type(...)}
_CONTAINERS = {tuple, list, set, frozenset, dict}
_DEEPEST = 12


def library_name(thing: Any) -> str | None:
    """The name of a function or a class that is understood. It is the same under any Python."""
    if isinstance(thing, types.FunctionType) and thing.__module__ in _MIXINS:
        return f"zermelo.{thing.__qualname__}"
    name = getattr(thing, "__name__", None) if callable(thing) else None
    for module in _modules_with(name) if isinstance(name, str) else ():
        if (found := sys.modules.get(module)) and vars(found).get(str(name)) is thing:
            return f"{module}.{name}"
    return None


@cache
def _modules_with(name: str) -> list[str]:
    """Those in which this name is understood."""
    modules = [module for module, names in _PURE_NAMES.items() if name in names.split()]
    if _is_subclass(vars(sys.modules["builtins"]).get(name), BaseException):
        modules.append("builtins")
    if isinstance(found := vars(np).get(name), np.ufunc) or _is_subclass(found, np.generic):
        modules.append("numpy")
    if isinstance(vars(sys.modules["zermelo"]).get(name), type):  # Game, its mixins, the errors
        modules.append("zermelo")
    return [] if name.startswith("_") else [*modules, *PURE_MODULES]


def _is_subclass(thing: Any, cls: type) -> bool:
    return isinstance(thing, type) and issubclass(thing, cls)


def plain_types(data: Any) -> set[type] | None:
    """The types in it, if it is only numbers and text in built-in containers.

    It takes a level at a time, so that no Python code runs for each item of a large table.
    """
    found: set[type] = set()
    level = [data]
    for _ in range(_DEEPEST):
        found |= (classes := set(map(type, level)))
        if classes <= _ATOMS:
            return found
        if not classes <= _ATOMS | _CONTAINERS:
            return None
        level = list(compress(level, map(_CONTAINERS.__contains__, map(type, level))))
        level = list(dict(zip(map(id, level), level)).values())
        values = [part.values() for part in level if type(part) is dict] if dict in classes else []
        level = list(chain(chain.from_iterable(level), chain.from_iterable(values)))
    return None


def plain_digest(data: Any) -> str:
    """Version 2 of `marshal` does not record which parts are shared, and it sorts sets."""
    return hashlib.sha256(marshal.dumps(data, 2)).hexdigest()


def _numbers(numbers: Any) -> list[Any]:
    if numbers.dtype.hasobject:
        return [numbers.shape, *numbers.flat]
    flat = np.ascontiguousarray(numbers).reshape(-1).view(np.uint8)
    return [str(numbers.dtype), numbers.shape, hashlib.sha256(flat.data).hexdigest()]


def _pairs(items: Iterable[tuple[Any, Any]]) -> list[Any]:
    return list(chain.from_iterable(items))


def _fields(*names: str) -> Callable[[Any], list[Any]]:
    return lambda thing: [getattr(thing, name) for name in names]


def _nothing(thing: Any) -> list[Any]:
    return []


# What an instance holds besides its attributes. A subclass's own methods are not asked.
CONTENTS: dict[type, Callable[[Any], list[Any]]] = {
    object: _nothing,
    int: lambda number: [int.__index__(number)],
    float: lambda number: [float.hex(number)],
    str: lambda text: [str.encode(text, errors="surrogatepass")],
    tuple: lambda row: list(tuple.__iter__(row)),
    list: list.copy,
    set: lambda items: sorted(set.__iter__(items), key=repr),
    frozenset: lambda items: sorted(frozenset.__iter__(items), key=repr),
    dict: lambda table: _pairs(dict.items(table)),
    bytearray: lambda data: [bytes(data)],
    range: _fields("start", "stop", "step"),
    slice: _fields("start", "stop", "step"),
    property: _fields("fget", "fset"),
    staticmethod: _fields("__func__"),
    classmethod: _fields("__func__"),
    array.array: lambda numbers: [numbers.typecode, numbers.tobytes()],
    collections.Counter: _nothing,
    collections.OrderedDict: lambda table: list(collections.OrderedDict.__iter__(table)),
    collections.defaultdict: _fields("default_factory"),
    collections.deque: lambda items: [items.maxlen, *collections.deque.__iter__(items)],
    Decimal: lambda number: [Decimal.__str__(number)],
    Fraction: _fields("numerator", "denominator"),
    np.ndarray: _numbers,
    np.generic: _numbers,
    operator.itemgetter: lambda getter: list(getter.__reduce__()[1]),
    re.Pattern: _fields("pattern", "flags"),
    cached_property: _fields("func"),
    partial: lambda call: [call.func, *call.args, call.keywords],
    types.BuiltinMethodType: _fields("__name__", "__self__"),
    types.MappingProxyType: lambda table: _pairs(table.items()),
    types.MethodDescriptorType: _fields("__name__", "__objclass__"),
    types.MethodType: _fields("__func__", "__self__"),
    types.MethodWrapperType: _fields("__name__", "__self__"),
    types.SimpleNamespace: _nothing,
    types.WrapperDescriptorType: _fields("__name__", "__objclass__"),
}
# Those of them whose contents can change.
MUTABLE = {list, set, dict, bytearray, array.array, np.ndarray, types.MappingProxyType}
MUTABLE |= {collections.OrderedDict, collections.defaultdict, collections.deque}


def holds_nothing(cls: type) -> bool:
    """Whether a library's class adds only methods, or attributes that `vars` shows."""
    module = (library_name(cls) or "").rpartition(".")[0]
    is_number = module == "numpy" and issubclass(cls, np.generic)
    return is_number or module in ("abc", "collections.abc", "enum", "numbers", "typing", "zermelo")
