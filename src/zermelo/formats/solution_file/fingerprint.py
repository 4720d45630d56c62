"""A hash of a user's rules: the code that defines the game, and the data that it reads.

Comments, docstrings, layout, and methods of the game that its rules never call do not count.
"""

import ast
import copy
import dis
import enum
import hashlib
import inspect
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

import numpy as np

from zermelo.compiler.operations.special import is_users
from zermelo.compiler.source import source_of
from zermelo.model import records
from zermelo.model.game import BOOKKEEPING, Game
from zermelo.model.hooks import DenseTables, has_hooks

_RULES = ("start", "turn", "moves", "payoff", "stuck", "outcomes", "canonical", "positions", "tier")
_NOT_RULES = ("show", "parse", "evaluate", "_abc_impl")
_REFLECTION = ("getattr", "vars", "__dict__", "attrgetter", "methodcaller", "globals", "eval")
_ATOMS = (type(None), bool, float, complex, str, bytes, range, Fraction, Decimal)


class Fingerprint:
    def __init__(self, game: Game, scratch: Collection[str] = ()) -> None:
        """`scratch` names attributes that the rules fill as they run, such as a cache."""
        self.classes: dict[str, type] = {}  # every class that the rules use, by name
        self._game, self._scratch = game, scratch
        self._names = set(_RULES)  # every name that the code mentions
        if has_hooks(game, DenseTables):  # they give the keys their meaning
            self._names |= {"tables", "slot", "position_at"}
        self._owners: list[Any] = []  # the user's classes and modules
        self._met: dict[int, Any] = {}
        self._facts: list[str] = []
        self._facts.append(self._describe(game))
        done: set[tuple[int, str]] = set()
        while members := [m for m in self._members() if (id(m[0]), m[1]) not in done]:
            for owner, name, member in members:
                done.add((id(owner), name))
                self._facts.append(f"{name}={self._describe(member)}")
        self.text = _digest("\n".join(self._facts))

    def _members(self) -> Iterator[tuple[Any, str, Any]]:
        for owner in list(self._owners):
            for name, member in sorted(vars(owner).items()):
                if self._counts(owner, name, member):
                    yield owner, name, member

    def _counts(self, owner: Any, name: str, member: Any) -> bool:
        is_game = isinstance(owner, type) and issubclass(owner, Game)
        if name.startswith("__"):  # what the game's constructor did shows in its attributes
            return is_users(member) and not (is_game and name == "__init__")
        if name in self._names:
            return True
        if is_game or isinstance(owner, ModuleType):  # a name may be made up at run time
            return name not in _NOT_RULES and not self._names.isdisjoint(_REFLECTION)
        return not (name.startswith("_") and name.endswith("_")) and name != "_abc_impl"

    def _describe(self, thing: Any) -> str:
        cls = type(thing)
        if cls in _ATOMS:
            return repr(thing)
        if cls is int:
            return f"{thing:x}"
        if isinstance(thing, np.ndarray | np.generic) and thing.dtype != object:
            return f"{thing.dtype}{thing.shape}{hashlib.sha256(thing.tobytes()).hexdigest()}"
        if isinstance(thing, enum.Enum):
            return f"{self._describe(cls)}.{thing.name}={self._describe(thing.value)}"
        if isinstance(thing, type | ModuleType):
            return self._owner(thing)
        if id(thing) in self._met:  # it holds itself, or it is a function met before
            return getattr(thing, "__name__", "...")
        self._met[id(thing)] = thing
        try:
            return _digest(",".join(self._parts(thing)))
        finally:
            if not isinstance(thing, FunctionType):
                del self._met[id(thing)]

    def _parts(self, thing: Any) -> Iterator[str]:
        describe = self._describe
        if isinstance(thing, FunctionType):
            yield from self._function(thing)
        elif inner := _wrapped(thing):
            yield from map(describe, inner)
        else:
            kind = describe(type(thing))
            yield "" if thing is self._game else kind
            if isinstance(thing, Mapping):
                yield from (f"{describe(key)}:{describe(value)}" for key, value in thing.items())
            elif isinstance(thing, set | frozenset):
                yield from sorted(map(describe, thing))
            elif isinstance(thing, list | tuple | bytearray | np.ndarray):
                yield from map(describe, thing)
            elif not self._is_users(type(thing)):
                yield getattr(thing, "__name__", None) or repr(thing).partition(" at 0x")[0]
            if self._is_users(type(thing)):
                yield from (f"{name}={describe(value)}" for name, value in self._state(thing))

    def _state(self, thing: Any) -> Iterator[tuple[str, Any]]:
        slots = (name for cls in type(thing).__mro__ for name in vars(cls).get("__slots__", ()))
        for name in sorted({*getattr(thing, "__dict__", ()), *slots} - {"__dict__", "__weakref__"}):
            derived = isinstance(getattr(type(thing), name, None), cached_property)
            ours = thing is self._game and (name in self._scratch or name in BOOKKEEPING)
            if not derived and not ours:
                yield name, getattr(thing, name, None)

    def _function(self, function: FunctionType) -> Iterator[str]:
        if not is_users(function):
            yield function.__name__
            return
        source = source_of(function)
        yield _bare_source(source.node) if source else repr(list(_bytecode(function.__code__)))
        names = sorted({name for code in _codes(function.__code__) for name in code.co_names})
        texts = (c for code in _codes(function.__code__) for c in code.co_consts)
        self._names.update(names, (text for text in texts if isinstance(text, str)))  # for getattr
        yield from map(self._owner, _imported(function))
        used = inspect.getclosurevars(function).nonlocals
        used = {**used, **{n: function.__globals__[n] for n in names if n in function.__globals__}}
        yield from (f"{name}={self._describe(value)}" for name, value in used.items())
        if not self._names.isdisjoint(("globals", "eval")) and (
            module := inspect.getmodule(function)
        ):
            self._owner(module)
        yield self._describe((function.__defaults__, function.__kwdefaults__, vars(function)))

    def _owner(self, owner: Any) -> str:
        if isinstance(owner, type):
            self.classes.setdefault(owner.__name__, owner)
        for base in getattr(owner, "__mro__", [owner]):
            if self._is_users(base) and not any(base is known for known in self._owners):
                self._owners.append(base)
        if not isinstance(owner, type) or issubclass(owner, Game):
            return "" if self._is_users(owner) else str(owner.__name__)
        cls: Any = owner
        members = getattr(owner, "__members__", {}) if issubclass(cls, enum.Enum) else {}
        fields = records.field_names(cls) or list(members)
        return f"{owner.__name__}{list(fields)}"

    def _is_users(self, owner: Any) -> bool:
        module = owner if isinstance(owner, ModuleType) else inspect.getmodule(owner)
        if owner is Game or getattr(module, "__name__", "") == "zermelo":
            return False
        if isinstance(owner, type) and issubclass(owner, Game):
            return True
        file = getattr(module, "__file__", None) or ""
        package = getattr(module, "__name__", "").partition(".")[0]
        return package not in (*sys.stdlib_module_names, "numpy") or (
            bool(file) and not file.startswith((sys.base_prefix, sys.prefix))
        )


def _wrapped(thing: Any) -> list[Any]:
    """What a method, a property or a decorated function comes down to."""
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, BuiltinMethodType | MethodWrapperType):
        return [thing.__name__, thing.__self__]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, property | cached_property):
        return [thing.fget if isinstance(thing, property) else thing.func]
    inner = inspect.getattr_static(thing, "__wrapped__", None)
    return [] if inner is None else [thing.__wrapped__]


def _imported(function: FunctionType) -> Iterator[ModuleType]:
    """The modules that it imports as it runs."""
    package = function.__globals__.get("__package__")
    for code in _codes(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:]):
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError):
                    globals_ = {"__package__": package}
                    yield __import__(
                        step.argval, globals_, None, names.argval or ["_"], level.argval
                    )


def _bare_source(definition: ast.AST) -> str:
    tree = copy.deepcopy(definition)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            if ast.get_docstring(node) is not None:
                node.body = node.body[1:] or [ast.Pass()]
        elif isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _bytecode(code: CodeType) -> Iterator[Any]:
    for inner in _codes(code):
        plain = (c for c in inner.co_consts if not isinstance(c, CodeType))
        constants = [sorted(map(repr, c)) if isinstance(c, frozenset) else c for c in plain]
        yield inner.co_code, inner.co_names, constants


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
