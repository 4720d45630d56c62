"""Special methods that a user's class defines, such as `__getitem__` or `__lt__`."""

import sys
from types import FunctionType
from typing import Any

from zermelo.compiler.core.values import Const, Value, class_of
from zermelo.model.introspection import home_of, is_generated, is_in_python


def is_users(function: Any) -> bool:
    """Whether it is Python code to compile, and not a library's or a generated method."""
    if not isinstance(function, FunctionType) or is_generated(function):
        return False
    package = home_of(function).partition(".")[0]
    is_library = package in sys.stdlib_module_names or package == "numpy"
    return not (is_library and is_in_python(function.__code__.co_filename))


def special(value: Value, name: str) -> Const | None:
    method = member(class_of(value), name)
    return Const(method) if is_users(method) else None


def member(cls: type | None, name: str) -> Any:
    """What instances of the class inherit under this name, before it is bound; or None."""
    for base in cls.__mro__ if cls else ():
        if name in vars(base):
            return vars(base)[name]
    return None


def defines(cls: type | None, name: str) -> bool:
    """Whether they inherit anything, even the None that forbids an operation."""
    return cls is not None and any(name in vars(base) for base in cls.__mro__)
