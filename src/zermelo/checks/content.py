"""All that a position holds. Its == may see less: True equals 1, and a field may be left out."""

import enum
import marshal
from collections.abc import Container, Hashable
from numbers import Number
from typing import Any

from zermelo.model.frozen.forms import Frozen, Kind
from zermelo.model.records import attributes

_WITHOUT_REFERENCES = 2  # the version of marshal that writes equal data alike
_DEEPEST = 12


def content(position: Any, shared: Container[int], in_order: bool = True) -> Hashable:
    """Equal only for positions that no rules could tell apart.

    `shared` has the ids of the game's own objects, which a position may point to. The order of
    a dict counts only if `in_order`.
    """

    def of(value: Any, depth: int) -> Hashable:
        cls: type = type(value)
        if isinstance(value, Frozen):
            is_blurred = value.form.kind is Kind.DICT and not in_order
            return value[0], of(frozenset(value[1]) if is_blurred else value[1], 1), of(value[2], 1)
        if isinstance(value, tuple | int | float | str) or value is None:
            try:
                return marshal.dumps(value, _WITHOUT_REFERENCES)
            except ValueError:  # it is of a subclass, or holds something that is not built in
                pass
        if isinstance(value, enum.Enum | Number):
            return cls, value
        if depth > _DEEPEST or (depth and id(value) in shared and not isinstance(value, tuple)):
            return id(value)
        if depth and cls is type(position) and not isinstance(value, tuple | frozenset):
            return id(value)  # the position before, say, which would lead back to the start
        named = tuple((name, of(part, depth + 1)) for name, part in attributes(value).items())
        return cls, named, items(value, depth + 1)

    def items(value: Any, depth: int) -> Hashable:
        if isinstance(value, tuple | list):
            if type(value) is not tuple:
                return of(tuple(value), depth)
            return tuple([of(item, depth) for item in value])
        if isinstance(value, set | frozenset):
            return frozenset(of(item, depth) for item in value)
        if isinstance(value, dict):
            return of(tuple(value.items()), depth)
        if isinstance(value, str | bytes | bytearray):
            return value[:] if not isinstance(value, bytearray) else bytes(value)
        return value.tobytes() if hasattr(value, "tobytes") else None

    return of(position, 0)
