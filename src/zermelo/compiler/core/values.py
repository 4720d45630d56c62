"""What the compiler knows about a Python value.

A value is a tree with LLVM *scalars* at its leaves. The same tree without them is a *type*:
the value's type. Two values are equal when their types are.
"""

import ast
import enum
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from zermelo.compiler.core.bailouts import Place
from zermelo.model import records
from zermelo.model.text import with_article

Scalar: TypeAlias = Any  # an ir.Scalar, or None in a type
Site: TypeAlias = Hashable  # a place in the source, and the calls that led there


LONGEST_TUPLE = 300  # a longer sequence stays in memory


def identity(constant: Any) -> Any:
    """Equal for two constants when no program could tell them apart, short of `is`."""
    cls: type = type(constant)
    if cls in (int, bool, str, type(None), bytes, Fraction):
        return cls, constant
    if cls in (float, range, Decimal) or (
        issubclass(cls, np.generic) and cls.__module__ == "numpy"
    ):
        return cls, repr(constant)
    if (fields := plain_fields(constant)) is not None and len(fields) <= LONGEST_TUPLE:
        return cls, tuple(map(identity, fields))
    return id(constant)


def plain_fields(constant: Any) -> tuple[Any, ...] | None:
    """The fields of a constant that is nothing but those, or None."""
    cls: type = type(constant)
    is_plain = cls is tuple or (is_plain_record(cls) and not records.other_attributes(constant))
    return records.fields(constant) if is_plain else None


def is_plain_record(cls: type) -> bool:
    return records.is_plain(cls) and not issubclass(cls, enum.Enum)


class Cached(NamedTuple):
    """The site of what one position adds to a cache."""

    number: int


class Options:
    """The constants that a Pick chooses among."""

    def __init__(self, items: Any) -> None:
        self.items = items  # a list, or a NumPy array
        self.derived: dict[Hashable, Any] = {}  # what has been worked out from them

    def __len__(self) -> int:
        return len(self.items)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Options) and self.places == other.places)

    def __hash__(self) -> int:
        return len(self.items)

    @cached_property
    def constants(self) -> list[Any]:
        return list(self.items)

    @cached_property
    def places(self) -> list[Hashable]:
        return list(map(identity, self.constants))

    @cached_property
    def classes(self) -> list[type]:
        if isinstance(self.items, np.ndarray) and self.items.ndim > 1:
            return [np.ndarray]
        return list(dict.fromkeys(map(type, self.items)))


class Value:
    pass


@dataclass(frozen=True, eq=False)
class Const(Value):
    """Any object that is known beforehand."""

    obj: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Const):
            return False
        return self.obj is other.obj or identity(self.obj) == identity(other.obj)

    def __hash__(self) -> int:
        return hash(identity(self.obj))


@dataclass(frozen=True)
class Int(Value):
    ir: Scalar = field(default=None, compare=False)
    cls: type = int  # or one of NumPy's


@dataclass(frozen=True)
class Bool(Value):
    ir: Scalar = field(default=None, compare=False)
    cls: type = bool


@dataclass(frozen=True)
class Float(Value):
    ir: Scalar = field(default=None, compare=False)
    cls: type = float


@dataclass(frozen=True)
class Pick(Value):
    """One of some constants: a string, a member of an enum, a row of a table."""

    options: Options
    ir: Scalar = field(default=None, compare=False)  # which one


@dataclass(frozen=True)
class Tuple(Value):
    """A known number of values that never change: a record, a string, or a list left alone."""

    items: tuple[Value, ...]
    cls: type = tuple
    sites: frozenset[Site] = frozenset()  # for a list: where it may have been made
    home: Any = field(default=None, compare=False)  # the block where it was made


@dataclass(frozen=True)
class Vec(Value):
    """The same when the length is only known at run time. The items are in memory."""

    element: Value | None  # a type; None if it is always empty
    cls: type = tuple
    sites: frozenset[Site] = frozenset()
    data: Scalar = field(default=None, compare=False)
    length: Scalar = field(default=None, compare=False)


@dataclass(frozen=True)
class List(Value):
    """A list, set, dict or deque that is changed, or an instance of an ordinary class.

    What it holds is a fact about its site.
    """

    site: Site
    cls: type = list
    ir: Scalar = field(default=None, compare=False)  # its header in the arena
    factory: Const | None = None  # of a defaultdict
    in_any_order: bool = False  # whoever has this view of it makes no use of its order


@dataclass(frozen=True)
class Array(Value):
    """A NumPy array of a known shape: a view of a list of cells, which others may share."""

    cells: Value
    offset: Value
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in cells
    dtype: np.dtype[Any]
    is_writable: bool = True
    cls: ClassVar[type] = np.ndarray


@dataclass(frozen=True)
class Union(Value):
    """One of several values of different kinds, such as None or an int."""

    variants: tuple[Value, ...]
    ir: Scalar = field(default=None, compare=False)  # which one


@dataclass(frozen=True)
class Opaque(Value):
    """A value that was not worked out, such as a move's label. It can only be passed around."""

    reason: str = field(compare=False)
    advice: str = field(compare=False)
    place: Place | None = field(default=None, compare=False)
    is_text: bool = False


@dataclass(frozen=True)
class Active(Value):
    """Code that has yet to be compiled, with the values that it will need then."""

    captured: tuple[Value, ...]


@dataclass(frozen=True)
class Closure(Active):
    """A function defined inside the rules. It captures its default arguments."""

    node: ast.FunctionDef | ast.Lambda
    frame: Any
    defaulted: tuple[str, ...]


@dataclass(frozen=True)
class Method(Active):
    """It captures a function, and then its first arguments."""


@dataclass(frozen=True)
class Stream(Active):
    """An iterator. `run(body, *captured)` compiles it, with `body(item)` at each of its yields."""

    run: Callable[..., object]
    pure: bool = False  # it reads nothing that can change, so it may be run early
    ordered: bool = True  # false if it is known to walk a set, whose order is Python's secret
    view: str = ""  # "keys", "values" or "items", if it is no iterator but that view of a dict


NONE = Const(None)
UNBOUND = Const(object())


def children(value: Value) -> tuple[Value, ...]:
    match value:
        case Tuple():
            return value.items
        case Union():
            return value.variants
        case Active():
            return value.captured
        case Array():
            return value.cells, value.offset
    return ()


def scalars(value: Value) -> list[Scalar]:
    if isinstance(value, Vec):
        return [value.data, value.length]
    found = [value.ir] if isinstance(value, Int | Bool | Float | Pick | List | Union) else []
    for child in children(value):
        found += scalars(child)
    return found


def scalar_of(value: Value) -> Scalar:
    """Of a value that has just one."""
    (scalar,) = scalars(value)
    return scalar


def rebuild(static_type: Value, leaves: Iterator[Scalar], home: Any = None) -> Value:
    """The value with this type and these scalars."""
    match static_type:
        case Int() | Bool() | Float():
            return type(static_type)(next(leaves), static_type.cls)
        case Pick() | List():
            return replace(static_type, ir=next(leaves))
        case Vec():
            return replace(static_type, data=next(leaves), length=next(leaves))
        case Tuple():
            items = tuple(rebuild(item, leaves, home) for item in static_type.items)
            return Tuple(items, static_type.cls, static_type.sites, home)
        case Union():
            tag = next(leaves)
            return Union(tuple(rebuild(v, leaves, home) for v in static_type.variants), tag)
        case Array():
            cells, offset = (rebuild(part, leaves, home) for part in children(static_type))
            return replace(static_type, cells=cells, offset=offset)
        case Active():
            captured = tuple(rebuild(part, leaves, home) for part in static_type.captured)
            return replace(static_type, captured=captured)
    return static_type


def parts(value: Value) -> Iterator[Value]:
    """The value and everything inside it."""
    yield value
    if isinstance(value, Vec) and value.element is not None:
        yield from parts(value.element)
    for child in children(value):
        yield from parts(child)


def is_data(value: Value) -> bool:
    """Whether it can be kept in memory."""
    return not any(isinstance(part, Active) for part in parts(value))


def can_change(value: Value) -> bool:
    """Whether anything reached through it could be changed, or could change something else."""
    return any(
        isinstance(part, List | Closure | Stream) or getattr(part, "cls", None) is list
        for part in parts(value)
    )


def class_of(value: Value) -> type | None:
    """The Python class of a value, if it has just one."""
    if isinstance(value, Const):
        return type(value.obj)
    if isinstance(value, Pick):
        return value.options.classes[0] if len(value.options.classes) == 1 else None
    return getattr(value, "cls", None)


def classes_of(value: Value) -> list[type]:
    """Each Python class that a value may have."""
    if isinstance(value, Pick):
        return value.options.classes
    if isinstance(value, Union):
        return [cls for variant in value.variants for cls in classes_of(variant)]
    return [cls] if (cls := class_of(value)) else []


def constants_of(value: Value) -> list[Any]:
    """What a Const or a Pick may be. Other values give nothing."""
    if isinstance(value, Pick):
        return value.options.constants
    return [value.obj] if isinstance(value, Const) else []


def describe(value: Value) -> str:
    """Its kind, for a message: "an int"."""
    if cls := class_of(value):
        return "None" if value == NONE else with_article(cls.__name__)
    if isinstance(value, Active):
        return "a generator" if isinstance(value, Stream) else "a function"
    return "a value"
