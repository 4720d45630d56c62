"""Freezing a position: all that it holds is copied, as `deepcopy` would, into nested tuples."""

import dis
import enum
import numbers
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from zermelo.model import records
from zermelo.model.errors import ZermeloError
from zermelo.model.frozen.forms import CONTAINERS, Form, Frozen, Kind, Path, frozen_class
from zermelo.model.introspection import is_in_python
from zermelo.model.state import ATOMS, named_objects
from zermelo.model.types import Position

_LARGEST_COPIED = 300  # items. A table of the game's that has more is shared


def can_change(value: Any) -> bool:
    """Whether it has to be frozen."""
    if type(value) in ATOMS or isinstance(value, Frozen):
        return False
    parts = value if isinstance(value, frozenset) else records.fields(value)
    if parts is None:
        cls: type = type(value)
        return kind_of(cls) is not None
    others = (getattr(value, name) for name in records.other_attributes(value))
    return any(map(can_change, parts)) or any(map(can_change, others))


@lru_cache(1024)
def kind_of(cls: type) -> Kind | None:
    """None for a class whose instances are left as they are: a number, a function, a library's."""
    if issubclass(cls, enum.Enum | numbers.Number | type | Frozen):
        return None
    if base := next((base for base in cls.__mro__ if base in CONTAINERS), None):
        return CONTAINERS[base]
    if "numpy" in sys.modules and issubclass(cls, sys.modules["numpy"].ndarray):
        return Kind.ARRAY
    if cls is object or issubclass(cls, SimpleNamespace):
        return Kind.OBJECT
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or "<frozen"
    if cls.__module__.partition(".")[0] in sys.stdlib_module_names and is_in_python(file):
        return None
    with suppress(TypeError):  # one that is written in C may hold what no attribute shows
        object.__new__(cls)
        return Kind.OBJECT
    return None


class Freezer:
    """For one game, whose own objects a position may point to. Those are never copied."""

    def __init__(self, game: Any) -> None:
        self._game = game
        self._classes: dict[Any, Any] = {}

    def freeze(self, value: Any) -> Position:
        try:
            return self._freeze(value, (), {})
        except RecursionError:
            raise ZermeloError(
                "A position holds objects that nest too deep to copy. Does each one point to the "
                "position before? Leave that out."
            ) from None

    @cached_property
    def shared(self) -> dict[int, tuple[str, Any]]:
        """What the rules can name and a copy would not stand for, by id, each with its name.

        An object that has methods to change itself is taken for a board to start from.
        """
        found, counts = {}, Counter[str]()
        for name, thing in named_objects(self._game, apart_from=self._game.start()):
            cls: Any = type(thing)
            if (kind := kind_of(cls)) is Kind.OBJECT:
                is_unique = cls.__eq__ is object.__eq__ and not _changes_itself(cls)
                is_shared = is_unique or thing is self._game
            elif kind is None:
                is_shared = isinstance(thing, type | FunctionType | MethodType | ModuleType)
            else:
                is_shared = can_change(thing) and _size(thing) > _LARGEST_COPIED
            if is_shared:
                counts[name] += 1
                found[id(thing)] = name + f" {counts[name]}" * (counts[name] > 1), thing
        return found

    def _freeze(self, value: Any, path: Path, seen: dict[int, tuple[Path, Any]]) -> Any:
        cls: Any = type(value)
        if cls in ATOMS:
            return value
        if cls is tuple:
            return self._each(value, path, seen)
        if id(value) in self.shared:
            return self._made(Form(Kind.SHARED, cls, (), self.shared[id(value)]))
        if (kind := kind_of(cls)) is None:
            if cls is MethodType:
                raise ZermeloError(
                    f"A position holds the bound method {value.__name__}, which cannot be copied. "
                    "Keep its name instead, or a plain function."
                )
            return value
        if cls.__hash__ is not None and not can_change(value):
            return value
        if records.is_plain(cls) and not records.other_attributes(value):
            return records.build(cls, self._each(records.fields(value) or (), path, seen))
        if (earlier := seen.get(id(value))) and is_alias(cls, path, earlier[0]):
            return self._made(Form(Kind.ALIAS, detail=route(path, earlier[0])))
        seen[id(value)] = path, value
        items, detail = self._items(kind, value, path, seen)
        own = records.attributes(value)
        if (frozen := self._classes.get(key := (cls, detail, *own))) is None:
            names = [n for n in own if not isinstance(getattr(cls, n, None), cached_property)]
            form = Form(kind, cls, tuple(sorted(names)), detail)
            frozen = self._classes[key] = frozen_class(form, names)
        attributes = [
            part if _is_kept(value, part := own[name]) else self._freeze(part, (*path, name), seen)
            for name in frozen.form.names
        ]
        return frozen((frozen.tag, items, tuple(attributes)))

    def _each(self, items: Iterable[Any], path: Path, seen: Any) -> tuple[Any, ...]:
        if ATOMS.issuperset(map(type, items := tuple(items))):
            return items
        return tuple([self._freeze(item, (*path, i), seen) for i, item in enumerate(items)])

    def _items(self, kind: Kind, value: Any, path: Path, seen: Any) -> tuple[Any, Any]:
        """The items, read by the built-in class's own methods, and the form's detail."""
        if kind is Kind.OBJECT:
            return (), None
        if kind is Kind.ARRAY:
            arrays = (other for _, other in seen.values() if type(other) is type(value))
            if any(
                one is not value and sys.modules["numpy"].shares_memory(one, value)
                for one in arrays
            ):
                raise ZermeloError(
                    "Two arrays in a position are views of the same cells, which a copy would not "
                    "be. Keep one, and take the other view where it is used."
                )
            cells = self._each(value.ravel().tolist(), path, seen)
            return cells, (value.dtype.str, value.shape)
        base: Any = next(base for base in type(value).__mro__ if base in CONTAINERS)
        if kind is Kind.DICT:
            pairs = []
            for own_key, item in base.items(value):
                key = self._key(own_key, path, seen)
                pairs.append((key, self._freeze(item, (*path, key), seen)))
            return tuple(pairs), getattr(value, "default_factory", None)
        items = list(base.__iter__(value))
        if kind is Kind.SET:
            if not any(map(can_change, items)):
                return frozenset(items), None
            items.sort(key=self._outline)
        detail = getattr(value, "maxlen", None) or getattr(value, "typecode", None)
        return self._each(items, path, seen), detail

    def _key(self, key: Any, path: Path, seen: Any) -> Any:
        """An object that is a key has no place of its own, so nothing else may point to it."""
        if not can_change(key):
            return key
        frozen = self._freeze(key, (*path, None, None), dict(seen))
        cls: Any = type(key)
        if cls.__eq__ is object.__eq__ and frozen.form.kind is Kind.OBJECT:
            raise ZermeloError(
                f"A dict in a position has {cls.__name__} objects as keys, which are equal "
                "only to themselves. Key it by a number, or give them __eq__ and __hash__."
            )
        return frozen

    def _outline(self, member: Any) -> str:
        """Enough to put the objects of a set in order, with no risk of going round a cycle."""
        if id(member) in self.shared:
            return self.shared[id(member)][0]
        parts = records.fields(member) or [v for _, v in sorted(records.attributes(member).items())]
        return repr([type(member).__name__, *(part for part in parts if not can_change(part))])

    def _made(self, form: Form) -> Any:
        key = form.detail[0] if form.kind is Kind.SHARED else form
        if (frozen := self._classes.get(key)) is None:
            frozen = self._classes[key] = frozen_class(form)
        return frozen((frozen.tag, (), ()))


def route(path: Path, target: Path) -> tuple[Any, ...]:
    """How many steps to go up from one part, and then those that lead down to another."""
    common = next((i for i, (a, b) in enumerate(zip(path, target)) if a != b), len(target))
    return len(path) - common, *target[common:]


def is_value(cls: Any) -> bool:
    """Whether it has an `__eq__` and a `__hash__` of its own, as a piece or a whole state may."""
    return cls.__hash__ is not None and cls.__eq__ is not object.__eq__


def is_alias(cls: type, *paths: Path) -> bool:
    """That two cells hold the very same value means nothing. That an attribute names one may."""
    return not is_value(cls) or any(not path or type(path[-1]) is str for path in paths)


def _is_kept(holder: Any, part: Any) -> bool:
    """Such a state may point to the one before, which its `==` ignores."""
    return type(part) is type(holder) and is_value(type(holder))


def _size(container: Any, depth: int = 4) -> int:
    cls: type = type(container)
    if (kind := kind_of(cls)) is Kind.ARRAY:
        return int(container.size)
    if kind in (None, Kind.OBJECT) or not depth or len(container) > _LARGEST_COPIED:
        return 1 if kind in (None, Kind.OBJECT) else len(container)
    items = container.values() if kind is Kind.DICT else container
    return sum(_size(item, depth - 1) for item in items)


@lru_cache(1024)
def _changes_itself(cls: type) -> bool:
    members = ((name, member) for base in cls.__mro__ for name, member in vars(base).items())
    methods = (m for name, m in members if isinstance(m, FunctionType) and "init" not in name)
    opcodes = {step.opname for method in methods for step in dis.get_instructions(method)}
    return not opcodes.isdisjoint(("STORE_ATTR", "STORE_SUBSCR"))
