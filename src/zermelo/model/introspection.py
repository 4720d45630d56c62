"""Looking into the functions that rules reach: whose they are, and what code they hold."""

import inspect
import sys
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

CachedFunction = type(cache(len))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function that is defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def home_of(thing: Any) -> str:
    """The name of the module that wrote a function or a class, or a module's own."""
    if not isinstance(thing, FunctionType):
        return str(thing.__name__ if inspect.ismodule(thing) else thing.__module__)
    home = str(thing.__globals__.get("__name__"))
    if "__create_fn__" in thing.__code__.co_qualname:
        return "dataclasses"
    return "collections" if home.startswith("namedtuple_") else home


def is_generated(function: Any) -> bool:
    """Whether `dataclass` or `namedtuple` wrote it."""
    if not isinstance(function, FunctionType):
        return False
    return home_of(function) != str(function.__globals__.get("__name__"))


def is_in_python(file: str) -> bool:
    """Whether it lies in Python's own folders. A user's module may have a standard one's name."""
    return file.startswith((sys.base_prefix, sys.prefix, "<frozen"))


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file


class UsersModules:
    """By name: those that are not installed, or share a package with one of a game's classes."""

    def __init__(self, game: object) -> None:
        self._packages = {cls.__module__.partition(".")[0] for cls in type(game).__mro__}

    def __contains__(self, module: object) -> bool:
        package = str(module).partition(".")[0]
        file = getattr(sys.modules.get(str(module)), "__file__", None) or ""
        if package in sys.stdlib_module_names:
            return bool(file) and not is_in_python(file)
        return package != "zermelo" and (package in self._packages or not is_installed(file))
