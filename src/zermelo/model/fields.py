"""The fields of a position, each under the name by which its rules would reach it."""

from collections.abc import Callable, Iterator
from typing import Any

from zermelo.model import records
from zermelo.model.frozen.forms import Frozen, Kind
from zermelo.model.types import Position

_DEEPEST, _MOST_ITEMS = 3, 6  # a longer row is a board, and one field


def fields_of(position: Position, name: str = "p", depth: int = _DEEPEST) -> dict[str, Any]:
    """Records and objects are taken apart, as are a short row at the top and a dict of names."""
    if not depth or not (parts := _parts(position, is_top=depth == _DEEPEST)):
        return {name: position}
    found: dict[str, Any] = {}
    for step, part in parts.items():
        is_before = type(part) is type(position) is not tuple and step[0] == "."
        found |= fields_of(part, name + step, 0 if is_before else depth - 1)
    return found


def with_fields(position: Position, names: list[str], change: Callable[[Any], Any]) -> Position:
    """A copy in which these fields, which hold ints, are changed."""

    def changed(value: Any, target: int) -> Iterator[Any]:
        """Each copy with one int like the target changed."""
        if type(value) is int and value == target:
            yield change(value)
        for place, part in enumerate(parts := records.fields(value) or ()):
            for new in changed(part, target):
                yield records.build(type(value), [*parts[:place], new, *parts[place + 1 :]])

    for name in names:
        copies = changed(position, fields_of(position)[name])
        position = next(one for one in copies if type(fields_of(one)[name]) is not int)
    return position


def differing_fields(a: Position, b: Position) -> list[str]:
    others = fields_of(b)
    return [name for name, part in fields_of(a).items() if repr(part) != repr(others.get(name))]


def _parts(value: Any, is_top: bool) -> dict[str, Any]:
    if isinstance(value, Frozen):
        kind, named = value.form.kind, {f".{n}": v for n, v in zip(value.form.names, value[2])}
        if kind is Kind.DICT and all(type(key) is str for key, _ in value[1]):
            return {f"[{key!r}]": item for key, item in value[1]} | named
        if named:
            return named | ({"[...]": value[1]} if value[1] else {})
        return _parts(value[1], is_top) if kind is Kind.SEQUENCE else {}
    cls: type = type(value)
    if names := records.field_names(cls):
        return {f".{name}": part for name, part in zip(names, records.fields(value) or ())}
    if is_top and isinstance(value, tuple) and len(value) <= _MOST_ITEMS:
        return {f"[{place}]": item for place, item in enumerate(value)}
    return {}
