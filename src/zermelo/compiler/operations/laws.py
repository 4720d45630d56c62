"""Whether values are known to keep the laws of equality, hashing and order.

The compiler searches and sorts by other methods than Python does. The answers are the same only
where each value equals itself, equal values hash alike, and the order is total.
"""

import dataclasses
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from types import NoneType
from typing import Any

import numpy as np

from zermelo.compiler.core import tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import (
    Closure,
    Const,
    List,
    Pick,
    Stream,
    Union,
    Value,
    class_of,
    describe,
)
from zermelo.compiler.operations import lists
from zermelo.compiler.operations.inheritance import COMPARING, built_in_of, inherits, stored
from zermelo.compiler.operations.special import member
from zermelo.model import records

_NUMBERS = (int, float, Fraction, np.number, np.bool_)
_ORDERED = (*_NUMBERS, str, bytes, tuple, list, NoneType)  # or else comparing them raises


def demand_key(c: Context, key: Value) -> None:
    """Bail out unless `==` alone decides whether a set or a dict holds this key."""
    for part in lists.parts_within(c, key):
        is_made_here = isinstance(part, List | Closure | Stream) or class_of(part) is list
        if is_made_here and class_of(part) is not frozenset:
            reason = f"{describe(part)} is used as a key, or as a member of a set"
            raise c.bail_out(reason, "Use a tuple, a frozenset or a frozen dataclass")
    demand_hashable(c, classes_in(c, key))


def demand_hashable(c: Context, classes: Iterable[type]) -> None:
    if odd := [cls.__name__ for cls in classes if not _hashes_as_it_compares(cls)]:
        reason = f"{min(odd)} is used as a key, and has an __eq__ or a __hash__ of its own"
        raise c.bail_out(reason, "Use a tuple of its fields as the key")


def equals_itself(cls: type) -> bool:
    """Whether each value of the class does. A tuple does, whatever is in it."""
    is_known = inherits(cls, "__eq__") or records.is_plain(cls)
    return is_known and not issubclass(cls, float | np.floating)


def is_totally_ordered(c: Context, value: Value) -> bool:
    """Whether it is made only of classes whose order is total, apart from NaN."""
    return all(map(_has_total_order, classes_in(c, value)))


def is_made_of_ints(c: Context, value: Value) -> bool:
    """Perhaps in tuples, and with no choice between one class and another."""
    is_steady = not any(isinstance(part, Union | Pick) for part in lists.parts_within(c, value))
    classes = classes_in(c, value)
    are_plain = all(issubclass(cls, int | tuple) for cls in classes)
    return is_steady and are_plain and all(map(_has_total_order, classes))


def may_mix_types(c: Context, value: Value) -> bool:
    """Whether two values of this type could be equal and yet differ, as 1 and True do."""
    choices = (part for part in lists.parts_within(c, value) if isinstance(part, Union | Pick))
    return any(
        sum(issubclass(cls, family) for cls in classes) > 1
        for classes in (classes_in(c, choice) for choice in choices)
        for family in (_NUMBERS, tuple, str)
    )


def classes_among(constants: Iterable[Any]) -> set[type]:
    """Theirs, and those of everything in the records and the lists among them."""
    constants = list(constants)
    classes: set[type] = set(map(type, constants))
    if not any(issubclass(k, tuple | list) or dataclasses.is_dataclass(k) for k in classes):
        return classes
    rows = (stored(x) if issubclass(type(x), list) else records.fields(x) for x in constants)
    return classes | classes_among(item for row in rows if row is not None for item in row)


def _hashes_as_it_compares(cls: type) -> bool:
    if member(cls, "__hash__") is None:
        return False
    if member(cls, "__eq__") is object.__eq__:
        return True
    if owner := records.generated_for(cls, "__eq__"):
        hashes_more = any(f.hash and not f.compare for f in dataclasses.fields(owner))
        return records.generated_for(cls, "__hash__") is owner and not hashes_more
    return inherits(cls, "__eq__", "__hash__")


def _has_total_order(cls: type) -> bool:
    if records.generated_for(cls, "__eq__"):
        ways = {records.compared(cls, name) for name in ("__eq__", "__lt__", "__gt__")}
        return ways == {records.field_names(cls)}
    return issubclass(built_in_of(cls), _ORDERED) and inherits(cls, *COMPARING)


def classes_in(c: Context, value: Value) -> set[type]:
    classes: set[type] = set()
    for part in lists.parts_within(c, value):
        if isinstance(part, Pick):
            inside = partial(classes_among, part.options.constants)
            classes |= tables.derive(part.options, "classes inside", inside)
        elif isinstance(part, Const):
            classes |= classes_among([part.obj])
        elif cls := class_of(part):
            classes.add(cls)
    return classes
