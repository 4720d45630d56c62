"""Frozen values, and the fresh objects that they thaw to.

    Hand(cards=[3, 1])  ->  ("Hand(cards)", (), (("list", (3, 1), ()),))

Each *form* has a subclass of `Frozen`, so that the code for records can pack and compile it.
"""

import array
import copyreg
import enum
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from zermelo.model import records
from zermelo.model.state import ATOMS

Path = tuple[Any, ...]  # the indexes, keys and names that lead to a part of a position


class Kind(enum.Enum):
    """What `items` holds, and what a form's `detail` is."""

    SEQUENCE = "sequence"  # the items; a deque's maxlen, or an array.array's typecode
    SET = "set"  # a frozenset, or a tuple if the members are objects
    DICT = "dict"  # (key, value) pairs; a defaultdict's factory
    ARRAY = "array"  # the cells, row by row; the dtype and the shape
    OBJECT = "object"  # nothing
    SHARED = "shared"  # nothing, since it is an object of the game's own; its name, and the object
    ALIAS = "alias"  # nothing, since it is another part again; how far up and then down that is


class Form(NamedTuple):
    kind: Kind
    cls: Any = None
    names: tuple[str, ...] = ()  # of its attributes, sorted
    detail: Any = None

    @property
    def tag(self) -> str:
        """Values of two forms are never equal."""
        detail = self.detail[0] if self.kind is Kind.SHARED else self.detail
        name = f"{self.cls.__module__}.{self.cls.__qualname__}" if self.cls else ""
        return f"{self.kind.value} {name} {self.names} {getattr(detail, '__name__', detail)}"


class FrozenType(type):
    """Its classes are made as they are needed, so they are pickled by their forms."""

    form: Form
    order: tuple[str, ...]  # in which the attributes were first seen
    tag: str


class Frozen(tuple[Any, ...], metaclass=FrozenType):
    __slots__ = ()
    _fields = ("tag", "items", "attributes")
    form: ClassVar[Form]

    def __repr__(self) -> str:
        return self.text(repr)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (tuple(self),)

    def text(self, show: Callable[[Any], str]) -> str:
        """Much as Python would write it, on one line. `show` gives the text of each part."""
        (kind, cls, names, detail), items = self.form, self[1]
        if kind is Kind.SHARED:
            return f"shared({detail[0]!r})"
        if kind is Kind.ALIAS:
            return f"same({', '.join(map(show, detail))})"
        if kind is Kind.DICT:
            entries = [f"{show(key)}: {show(value)}" for key, value in items]
            parts = [f"{{{', '.join(entries if _keeps_order(cls) else sorted(entries))}}}"]
        elif kind is Kind.SET:
            parts = [f"{{{', '.join(sorted(map(show, items)))}}}" if items else "set()"]
        else:
            shape = detail[1] if kind is Kind.ARRAY else (len(items),)
            parts = [] if kind is Kind.OBJECT else [_rows(list(map(show, items)), shape)]
        if parts and not names:
            return parts[0]
        parts += [f"{name}={show(value)}" for name, value in zip(names, self[2])]
        return f"{cls.__name__}({', '.join(parts)})"


class Unordered(Frozen):
    """A dict. It thaws in its own order, but as in Python that is no part of its equality."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Unordered) or self[::2] != other[::2]:
            return False
        return bool(self[1] == other[1] or dict(self[1]) == dict(other[1]))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self[0], frozenset(self[1]), self[2]))


class Shuffled(tuple[Any, ...]):
    """In compiled code: the pairs of a dict, perhaps in another order than Python has them."""


class OwnEquality(Frozen):
    """An object with an `__eq__` of its own, which decides."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnEquality):
            return False
        with suppress(Exception):  # one may hold arrays, or be part of something larger
            if tuple.__eq__(self, other):
                return True
            return hash(self) == hash(other) and bool(thaw(self) == thaw(other))
        return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return self.digest

    @cached_property
    def digest(self) -> int:
        if (places := compared_places(self)) is None:
            return hash(thaw(self))
        return hash((self[1], *(self[2][place] for place in places)))


_classes: "WeakValueDictionary[Any, FrozenType]" = WeakValueDictionary()


def frozen_class(form: Form, order: Iterable[str] = ()) -> Any:
    key = (form.detail[0], id(form.detail[1])) if form.kind is Kind.SHARED else form
    if (found := _classes.get(key)) is None:
        base = Unordered if form.kind is Kind.DICT and not _keeps_order(form.cls) else Frozen
        base = OwnEquality if _has_own_equality(form) else base
        members = {"form": form, "order": tuple(order) or form.names, "tag": form.tag}
        name = getattr(form.cls, "__name__", form.kind.value)
        found = _classes[key] = FrozenType(name, (base,), {"__slots__": (), **members})
    return found


def _pickled(cls: FrozenType) -> Any:
    return (frozen_class, (cls.form, cls.order)) if "form" in vars(cls) else cls.__name__


copyreg.pickle(FrozenType, _pickled)


def names_met(cls: type) -> list[tuple[str, ...]]:
    """The attributes that its instances have been seen to have."""
    known = (frozen.form for frozen in list(_classes.values()))
    return sorted(form.names for form in known if form[:2] == (Kind.OBJECT, cls))


def thaw(value: Any) -> Any:
    """A fresh copy of what was frozen."""
    return _thaw(value, (), {})


def cast_like(value: Any, example: Any) -> Any:
    """With each array in the dtype that the example has there, if that loses nothing."""
    if isinstance(value, Frozen) and isinstance(example, Frozen):
        own, other = value.form, example.form
        if own.kind is other.kind is Kind.ARRAY and own.detail[1] == other.detail[1]:
            cells = tuple(thaw(value).astype(other.detail[0]).ravel().tolist())
            return type(example)((example[0], cells, ())) if cells == value[1] else value
    parts, examples = records.fields(value), records.fields(example)
    if type(value) is not type(example) or not parts or len(parts) != len(examples or ()):
        return value
    return records.build(type(value), map(cast_like, parts, examples or ()))


def compared_places(value: OwnEquality) -> list[int] | None:
    """The attributes that its class's `==` looks at, or None if the class has a sound hash.

    They are found by trial: spoil one in a copy, and see whether that is still equal.
    """
    cls = type(value)
    if "compared" not in vars(cls):
        places: list[int] | None = [
            place for place, name in enumerate(cls.form.names) if _matters(value, name)
        ]
        with suppress(Exception):
            one, other = thaw(value), thaw(value)
            places = None if one == other and hash(one) == hash(other) else places
        cls.compared = places  # type: ignore[attr-defined]
    return vars(cls)["compared"]  # type: ignore[no-any-return]


def set_attribute(target: Any, name: str, value: Any) -> None:
    """With none of its class's own code."""
    cls: type = type(target)
    if name in records.slots_of(cls):
        object.__setattr__(target, name, value)
    else:
        vars(target)[name] = value


def _matters(value: OwnEquality, name: str) -> bool:
    with suppress(Exception):
        set_attribute(spoilt := thaw(value), name, _Spoilt())
        return not thaw(value) == spoilt  # noqa: SIM201  (it may have no != to match)
    return True


class _Spoilt:
    def __bool__(self) -> bool:
        raise TypeError


def _has_own_equality(form: Form) -> bool:
    if form.kind in (Kind.SHARED, Kind.ALIAS):
        return False
    if (fields := records.compared(form.cls, "__eq__")) is not None:
        return set(fields) != set(form.names)
    owner = next(base for base in form.cls.__mro__ if "__eq__" in vars(base))
    return owner.__module__ not in ("builtins", "collections", "types", "array", "numpy")


def _keeps_order(cls: type) -> bool:
    return issubclass(cls, OrderedDict)


def _rows(cells: list[str], shape: tuple[int, ...]) -> str:
    if not shape:
        return cells[0]
    size = len(cells) // (shape[0] or 1)
    rows = (_rows(cells[i * size : (i + 1) * size], shape[1:]) for i in range(shape[0]))
    return f"[{', '.join(rows)}]"


def _thaw(value: Any, path: Path, made: dict[Path, Any]) -> Any:
    cls: Any = type(value)
    if cls in ATOMS:
        return value
    if type(cls) is not FrozenType:
        if not records.is_plain(cls) or ATOMS.issuperset(map(type, records.fields(value) or ())):
            return value
        return records.build(cls, _each(records.fields(value) or (), path, made))
    kind, own, names, detail = cls.form
    if kind is Kind.SHARED:
        return detail[1]
    if kind is Kind.ALIAS:
        if detail[0] > len(path):
            raise LookupError(detail)
        return made[path[: len(path) - detail[0]] + detail[1:]]
    thing = made[path] = _filled(kind, own, detail, value[1], path, made)
    if names:
        found = {n: _thaw(part, (*path, n), made) for n, part in zip(names, value[2])}
        for name in cls.order:
            set_attribute(thing, name, found[name])
    return thing


def _each(items: Any, path: Path, made: dict[Path, Any]) -> Any:
    if ATOMS.issuperset(map(type, items)):
        return items
    return [_thaw(item, (*path, place), made) for place, item in enumerate(items)]


def _filled(
    kind: Kind, cls: Any, detail: Any, items: Any, path: Path, made: dict[Path, Any]
) -> Any:
    """No constructor of the user's runs. It is noted first, since its items may point to it."""
    if kind is Kind.OBJECT:
        return (SimpleNamespace if issubclass(cls, SimpleNamespace) else object).__new__(cls)
    if kind is Kind.ARRAY:
        import numpy as np

        return np.array(_each(items, path, made), detail[0]).reshape(detail[1]).view(cls)
    base: Any = next(base for base in cls.__mro__ if base in CONTAINERS)
    if base in (tuple, frozenset):
        return base.__new__(cls, _each(items, path, made))
    if base is array.array:
        return array.array.__new__(cls, detail, items)
    thing = made[path] = base.__new__(cls)
    if base in (deque, defaultdict):
        base.__init__(thing, *[()] * (base is deque), detail)
    if kind is Kind.DICT:
        for key, item in items:
            own_key = _thaw(key, (*path, key, None), made)
            base.__setitem__(thing, own_key, _thaw(item, (*path, key), made))
    else:
        (base.update if base is set else base.extend)(thing, _each(items, path, made))
    return thing


CONTAINERS: dict[Any, Kind] = {
    **dict.fromkeys((list, tuple, deque, bytearray, array.array), Kind.SEQUENCE),
    **dict.fromkeys((set, frozenset), Kind.SET),
    **dict.fromkeys((dict, defaultdict, OrderedDict), Kind.DICT),
}
