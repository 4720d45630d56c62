"""Positions as NumPy has them: a row of numbers each, and back again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import Codec
from zermelo.keys.columns import built, mapped, unpacked_rows
from zermelo.keys.layout import Layout
from zermelo.model import records
from zermelo.model.frozen.forms import Frozen, Unordered
from zermelo.model.state import ATOMS
from zermelo.model.types import Position
from zermelo.runtime.jit import Array

_NUMBERS = int | float | np.number | np.bool_


def rows_of(codec: Codec, keys: Keys, positions: list[Position], example: Position) -> Array | None:
    """None unless each is built like the example, of numbers that an array holds exactly."""
    if isinstance(codec, Layout) and (rows := unpacked_rows(codec.shape, keys)) is not None:
        return _narrowed(rows)
    outline = _outline(example)
    with suppress(ValueError, TypeError):
        if (
            isinstance(example, int | tuple)
            and not isinstance(example, Frozen)
            and len(set(map(type, positions))) == 1
            and _outline(positions[0]) == outline
            and (whole := np.array(positions)).dtype.kind in "bi"
        ):
            return _narrowed(whole.reshape(len(positions), -1))
    if any(_outline(position) != outline for position in positions):
        return None
    fields = [list(_fields(position)) for position in positions]
    if all(isinstance(field, _NUMBERS) for row in fields for field in row):
        for kind in (np.int64, np.uint64, np.float64):
            with suppress(ValueError, OverflowError):
                if (rows := np.array(fields, kind)).tolist() == fields:
                    return _narrowed(rows)
    return None


def from_rows(rows: Array, example: Position) -> list[Position] | None:
    """None if `rows_of` could not have given them."""
    fields = list(_fields(example))
    if rows.dtype.kind not in "biuf" or rows.shape[1:] != (len(fields),):
        return None
    columns = iter(rows.T)

    def like(part: Any) -> list[Any]:
        if (parts := _parts(part)) is None:
            column = next(columns)
            if type(part) is int and column.dtype.kind in "iu":
                return list(column.tolist())
            return list(mapped(lambda number: _cast(number, part), column))
        tags = [[part[0]] * len(rows)] if isinstance(part, Frozen) else []
        return built(type(part), [*tags, *map(like, parts)]) if parts else [part] * len(rows)

    return like(example) if all(isinstance(field, _NUMBERS) for field in fields) else None


class Rows(Sequence[Position]):
    """Rows that `from_rows` takes. They are made into positions only if someone needs that."""

    def __init__(self, array: Array, example: Position) -> None:
        self.array, self._example = array, example

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, at: Any) -> Any:
        return self.positions[at]

    @cached_property
    def positions(self) -> list[Position]:
        return from_rows(self.array, self._example) or []


def with_numbers_like(value: Any, example: Any) -> Any:
    """With each of NumPy's numbers in the class that the example has there, or else Python's."""
    if isinstance(value, np.generic):
        return _cast(value.item(), example)
    parts = records.fields(value)
    if not parts or ATOMS.issuperset(map(type, parts)):
        return value
    examples = records.fields(example) or ()
    examples = examples if len(examples) == len(parts) else (None,) * len(parts)
    changed = list(map(with_numbers_like, parts, examples))
    is_same = all(new is old for new, old in zip(changed, parts))
    return value if is_same else records.build(type(value), changed)


def _cast(number: Any, example: Any) -> Any:
    with suppress(ValueError, TypeError, OverflowError):
        cls: Any = type(example)
        if isinstance(example, _NUMBERS) and (cast := cls(number)) == number:
            return cast
    return number


def _parts(value: Any) -> tuple[Any, ...] | None:
    if isinstance(value, Frozen):
        return None if isinstance(value, Unordered) else value[1:]
    return records.fields(value)


def _fields(value: Any) -> Iterator[Any]:
    if (parts := _parts(value)) is None:
        yield value
    for part in parts or ():
        yield from _fields(part)


def _outline(value: Any) -> Any:
    if (parts := _parts(value)) is None:
        return None
    is_flat = ATOMS.issuperset(map(type, parts))
    return type(value), [None] * len(parts) if is_flat else list(map(_outline, parts))


def _narrowed(rows: Array) -> Array:
    for kind in (np.int8, np.int16, np.int32) if rows.dtype.kind in "bi" else ():
        if (rows.astype(kind) == rows).all():
            return rows.astype(kind)
    return rows
