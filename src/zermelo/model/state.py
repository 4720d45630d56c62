"""All that a game's rules could change as they run: the mutable objects that they can reach.

Rules may keep a cache. To learn whether its answers are right, it is set aside for a moment.
"""

import functools
import operator
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from zermelo.model.introspection import CachedFunction, UsersModules, codes_in
from zermelo.model.records import slots_of

ATOMS = frozenset({int, bool, float, str, bytes, type(None)})
_MOST_OBJECTS, _LARGEST_ARRAY = 50_000, 1 << 24
_UNSET = object()

# Dicts that rules have added to, with those keys. A later game may meet one that is full already.
_caches: dict[int, tuple[dict[Any, Any], set[Any]]] = {}


class _Part(NamedTuple):
    """One mutable thing. `read` gives a shallow copy of it, which `write` puts back."""

    name: str
    holder: Any
    read: Callable[[], list[Any]]
    write: Callable[[list[Any]], object]


class State:
    """As it is now, less whatever the rules have been seen to cache."""

    def __init__(self, game: object) -> None:
        for place in [key for key in _caches if sys.getrefcount(_caches[key][0]) <= 2]:
            del _caches[place]  # nothing else holds it
        walk = _Walk(game)
        self.shared = walk.seen  # by id
        self._generators = walk.generators
        self._fresh = [(part, _less_cached(part)) for part in walk.parts]

    def changed(self) -> list[str]:
        """The names of the parts that are not as they were."""
        return [part.name for part, _ in self._changed()]

    def draws(self) -> list[object]:
        """It changes whenever the rules draw a random number."""
        return [read() for read in self._generators]

    @contextmanager
    def set_aside(self) -> Iterator[Callable[[], None]]:
        """Gives a function that undoes the rules' changes. Afterwards they are put back."""
        changed = self._changed()
        used = [part.read() for part, _ in changed]

        def undo() -> None:
            for part, fresh in changed:
                part.write(fresh)

        try:
            yield undo
        finally:
            for (part, _), items in zip(changed, used):
                part.write(items)

    def note_caches(self) -> None:
        for part, fresh in self._changed():
            if isinstance(part.holder, dict):
                added = part.holder.keys() - fresh[: len(fresh) // 2]
                _caches[id(part.holder)] = part.holder, added

    def _changed(self) -> list[tuple[_Part, list[Any]]]:
        return [(part, fresh) for part, fresh in self._fresh if _differ(part.read(), fresh)]


@contextmanager
def noting_caches(game: object) -> Iterator[None]:
    """Around calls to the rules that come before any solving, and may fill a cache."""
    state = State(game)
    try:
        yield
    finally:
        state.note_caches()


def named_objects(game: object, apart_from: object) -> list[tuple[str, Any]]:
    """All that the rules can reach, but for what they reach only through one object."""
    walk = _Walk(game, apart_from)
    return [(name, walk.seen[key]) for key, name in walk.names.items()]


def _brief(numpy_state: Any) -> object:
    return hash(numpy_state[1].tobytes()), numpy_state[2]


def _differ(now: list[Any], before: list[Any]) -> bool:
    if len(now) == len(before) == 1 and type(now[0]) is bytes:
        return bool(now[0] != before[0])
    return len(now) != len(before) or not all(map(operator.is_, now, before))


def _less_cached(part: _Part) -> list[Any]:
    if id(part.holder) not in _caches:
        return part.read()
    holder, added = _caches[id(part.holder)]
    keys = [key for key in holder if key not in added]
    return keys + [holder[key] for key in keys]


class _Walk:
    """Breadth first from the game, through its attributes and all that its code names."""

    def __init__(self, game: object, apart_from: object = None) -> None:
        self.parts: list[_Part] = []
        self.generators: list[Callable[[], object]] = []  # each gives the state of one
        self.seen: dict[int, object] = {}
        self.names: dict[int, str] = {}
        self._users_modules = UsersModules(game)
        self._waiting = deque[tuple[str, Any]]([("self", game)])
        self._add(random._inst, "the state of random")
        if numpy_random := sys.modules.get("numpy.random"):
            self._watch("the state of numpy.random", lambda: _brief(numpy_random.get_state()))
        while self._waiting and len(self.seen) < _MOST_OBJECTS:
            name, value = self._waiting.popleft()
            if type(value) not in ATOMS and id(value) not in self.seen and value is not apart_from:
                self.seen[id(value)], self.names[id(value)] = value, name
                self._add(value, name)

    def _add(self, value: Any, name: str) -> None:
        if isinstance(value, dict):
            read, write = lambda: [*value, *value.values()], functools.partial(_fill_dict, value)
            self.parts.append(_Part(name, value, read, write))
            self._follow(name, value.values())
        elif isinstance(value, list | set | deque):
            self.parts.append(_Part(name, value, lambda: [*value], functools.partial(_fill, value)))
            self._follow(name, value)
        elif isinstance(value, tuple):
            self._follow(name, value)
        elif isinstance(value, FunctionType):
            self._add_function(value)
        elif isinstance(value, CachedFunction):
            size = lambda: [b"%d" % value.cache_info().currsize]  # noqa: E731
            self.parts.append(_Part(name, value, size, lambda _: value.cache_clear()))
            self._follow(name, [value.__wrapped__])
        elif isinstance(value, random.Random) and type(value) is not random.SystemRandom:
            self._watch(name, lambda: hash(value.getstate()))
        elif isinstance(value, Iterator):  # it cannot be read, so it may always have changed
            self.parts.append(_Part(name, None, lambda: [object()], lambda _: None))
        elif isinstance(value, type):
            self._add_class(value)
        elif type(value).__module__.startswith("numpy") or type(value).__name__ in _BUFFERS:
            self._add_array(value, name)
        elif isinstance(value, _WRAPPERS):
            self._follow(name, [getattr(value, wrapped, None) for wrapped in _WRAPPED])
        if isinstance(value, SimpleNamespace) or type(value).__module__ in self._users_modules:
            self._add_object(value, name)

    def _follow(self, name: str, values: Iterable[Any]) -> None:
        if not ATOMS.issuperset(map(type, values)):
            self._waiting += [(name, value) for value in values]

    def _watch(self, name: str, read: Callable[[], object]) -> None:
        """A generator of random numbers is never put back: asked again, it must draw again."""
        self.generators.append(read)
        self.parts.append(_Part(name, None, lambda: [repr(read()).encode()], lambda _: None))

    def _add_array(self, value: Any, name: str) -> None:
        if generator := getattr(value, "bit_generator", None):
            self._watch(name, lambda: repr(generator.state))
        with suppress(TypeError, ValueError):
            if not (view := memoryview(value).cast("B")).readonly and len(view) < _LARGEST_ARRAY:

                def write(items: list[Any]) -> None:
                    memoryview(value).cast("B")[:] = items[0]

                self.parts.append(_Part(name, value, lambda: [bytes(value)], write))

    def _add_object(self, value: Any, name: str) -> None:
        self._waiting.append((name, type(value)))
        if isinstance(value, type):
            return
        cls: type = type(value)
        self._add_attributes(value, name, slots_of(cls))
        if (own := getattr(value, "__dict__", None)) is not None:
            self._waiting += [(f"{name}.{key}", item) for key, item in own.items()]
            read = lambda: [*own, *own.values()]  # noqa: E731
            write = functools.partial(_fill_dict, own)
            self.parts.append(_Part(f"an attribute of {name}", None, read, write))

    def _add_class(self, cls: type) -> None:
        if cls.__module__ in self._users_modules:
            self._add_attributes(cls, cls.__name__, [n for n in vars(cls) if n != "__dict__"])
            self._follow(cls.__name__, cls.__bases__)

    def _add_function(self, function: FunctionType) -> None:
        if function.__globals__.get("__name__") not in self._users_modules:
            self._follow(function.__name__, [getattr(function, "__wrapped__", None)])
            return
        names = {name for code in codes_in(function.__code__) for name in code.co_names}
        module = function.__globals__
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self._follow(f"a default of {function.__name__}()", defaults)
        self._add_object(function, function.__name__)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            self._add_attributes(cell, name, ["cell_contents"], is_named=False)
        self._add_globals(module, names & module.keys())
        for other in [module[name] for name in names & module.keys()]:
            if isinstance(other, ModuleType) and other.__name__ in self._users_modules:
                self._add_globals(vars(other), names & vars(other).keys())

    def _add_globals(self, module: dict[str, Any], names: set[str]) -> None:
        for name in sorted(names):

            def read(name: str = name) -> list[Any]:
                return [module.get(name)]

            def write(items: list[Any], name: str = name) -> None:
                module[name] = items[0]

            self.parts.append(_Part(name, None, read, write))
            self._waiting.append((name, module[name]))

    def _add_attributes(
        self, holder: Any, name: str, attributes: Iterable[str], is_named: bool = True
    ) -> None:
        for attribute in attributes:

            def read(attribute: str = attribute) -> list[Any]:
                if isinstance(holder, type):
                    return [vars(holder).get(attribute, _UNSET)]
                with suppress(AttributeError, ValueError):
                    return [getattr(holder, attribute)]
                return [_UNSET]

            def write(items: list[Any], attribute: str = attribute) -> None:
                with suppress(AttributeError):
                    if items[0] is _UNSET:
                        delattr(holder, attribute)
                    else:
                        setattr(holder, attribute, items[0])

            whole = f"{name}.{attribute}" if is_named else name
            self.parts.append(_Part(whole, None, read, write))
            self._waiting.append((whole, read()[0]))


_BUFFERS = ("bytearray", "array")
_WRAPPERS = (
    MethodType, property, staticmethod, classmethod,
    functools.partial, functools.partialmethod, functools.cached_property,
)  # fmt: skip
_WRAPPED = ("__func__", "__self__", "fget", "func", "args")


def _fill(container: Any, items: list[Any]) -> None:
    container.clear()
    (container.update if isinstance(container, set) else container.extend)(items)


def _fill_dict(container: dict[Any, Any], items: list[Any]) -> None:
    container.clear()
    for key, value in zip(items, items[len(items) // 2 :]):
        container[key] = value
