"""Whose method an operator between two values runs: the left operand's, or the right's."""

from collections import deque
from types import NoneType
from typing import NamedTuple

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import Value, class_of
from zermelo.compiler.operations.inheritance import COMPARING, as_built_in, built_in_of, inherits
from zermelo.compiler.operations.numbers import Operator
from zermelo.compiler.operations.special import defines, member
from zermelo.model import records

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
# The classes of operand that the methods of each take. To any other they answer NotImplemented.
_TAKES: dict[type, tuple[type, ...]] = {
    **{cls: (cls,) for cls in (int, str, tuple, list, deque, range, dict, NoneType)},
    **dict.fromkeys((set, frozenset), (set, frozenset)),
    bool: (int,),
    float: (int, float),
}


class Attempt(NamedTuple):
    """The call `receiver.name(other)`."""

    receiver: Value
    name: str
    other: Value


def deciding(op: Operator, a: Value, b: Value) -> Attempt | None:
    """The first call that may give an answer, or None if each is known to give NotImplemented."""
    return next((attempt for attempt in _attempts(op, a, b) if not _declines(attempt)), None)


def as_built_ins(c: Context, op: Operator, a: Value, b: Value) -> tuple[Value, Value]:
    """The operands, each of its built-in class unless an override of its own could be called."""
    name, reflected = _names(op)
    left, right = class_of(a), class_of(b)
    attempt = deciding(op, a, b)
    is_alike = left is right or (name in COMPARING and built_in_of(left) is built_in_of(right))
    if is_alike and attempt and inherits(class_of(attempt.receiver), attempt.name):
        return as_built_in(c, a), as_built_in(c, b)  # the other operand is never asked
    if name not in COMPARING and "numpy" in (built_in_of(k).__module__ for k in (left, right)):
        return a, b  # NumPy gives an int the other operand's width, but not an int's subclass
    return as_built_in(c, a, name), as_built_in(c, b, reflected)


def _names(op: Operator) -> tuple[str, str]:
    name = op.__name__.rstrip("_")
    return f"__{name}__", f"__{_MIRRORED.get(name, 'r' + name)}__"


def _attempts(op: Operator, a: Value, b: Value) -> list[Attempt]:
    """In Python's order: a subclass on the right goes first, if it has something of its own."""
    name, reflected = _names(op)
    left, right = class_of(a) or object, class_of(b) or object
    attempts = [Attempt(a, name, b), Attempt(b, reflected, a)]
    if left is right:
        return attempts if name in COMPARING else attempts[:1]
    differs = name in COMPARING or member(right, reflected) is not member(left, reflected)
    return attempts[::-1] if differs and left in right.__mro__ else attempts


def _declines(attempt: Attempt) -> bool:
    """Whether it gives NotImplemented. So does `object`'s ==, unless both are the same object."""
    cls, other = class_of(attempt.receiver) or object, class_of(attempt.other) or object
    method = member(cls, attempt.name)
    if method is object.__ne__:
        return _declines(attempt._replace(name="__eq__"))
    if not defines(cls, attempt.name) or (method and method is member(object, attempt.name)):
        return True
    if records.generated_for(cls, attempt.name):
        return other is not cls and inherits(other, "__class__")
    base = built_in_of(cls)
    if base not in _TAKES or not inherits(cls, attempt.name):
        return False
    return not issubclass(other, _TAKES[base]) and (base, attempt.name) != (str, "__mod__")
