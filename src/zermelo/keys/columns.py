"""Packing and unpacking many positions at once, a field at a time.

Codes are in arrays of uint64, or of Python's ints where a shape is wider than that.
"""

import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from zermelo.keys.arrays import Keys, to_ints
from zermelo.keys.shapes import Either, Number, Record, Shape, is_integer
from zermelo.model import notation, records
from zermelo.model.frozen.forms import FrozenType, Kind
from zermelo.model.types import Position
from zermelo.runtime.jit import Array

_FEW_CODES = 1 << 12
_WORD = (1 << 64) - 1


def packed(shape: Shape, positions: Sequence[Position], words: int) -> tuple[Keys, Array]:
    """The keys, and which positions have one. Raises TypeError if one cannot be hashed."""
    codes, fits = _encoded(shape, positions)
    if not codes.dtype.hasobject:
        return codes.reshape(-1, 1), fits
    parts = [codes >> 64 * word & _WORD for word in reversed(range(words))]
    return np.stack(parts, axis=1).astype(np.uint64), fits


def packed_rows(shape: Shape, rows: Array, words: int) -> tuple[Keys, Array] | None:
    """The same for rows of whole numbers, if the shape has one such field for each column."""
    numbers = _numbers_in(shape)
    if not numbers or rows.shape[1] != len(numbers) or not np.can_cast(rows.dtype, np.int64):
        return None
    keys, fits = np.zeros((words, len(rows)), np.uint64), np.ones(len(rows), bool)
    for (field, low), column in zip(numbers, rows.T.astype(np.int64)):
        fits &= (column >= field.low) & (column <= field.high)
        codes, (word, bit) = (column - field.low).view(np.uint64), divmod(low, 64)
        if field.bits:
            keys[-1 - word] |= codes << bit
        if bit + field.bits > 64:
            keys[-2 - word] |= codes >> 64 - bit
    return keys.T, fits


def unpacked_rows(shape: Shape, keys: Keys) -> Array | None:
    if not (numbers := _numbers_in(shape)):
        return None
    rows = np.zeros((len(numbers), len(keys)), np.int64)
    for (field, low), column in zip(numbers, rows):
        word, bit = divmod(low, 64)
        codes = keys[:, -1 - word] >> bit if field.bits else 0
        if bit + field.bits > 64:
            codes |= keys[:, -2 - word] << 64 - bit
        column[:] = codes & (1 << field.bits) - 1
        column += field.low
    return rows.T


def _numbers_in(shape: Shape) -> list[tuple[Number, int]]:
    """Each with the lowest of its bits. None, unless that is all there is to the shape."""
    leaves = list(_leaves(shape, 0))
    numbers = [(f, low) for f, low in leaves if isinstance(f, Number) and is_integer(f.cls)]
    return numbers if len(numbers) == len(leaves) and all(_is_small(f) for f, _ in numbers) else []


def _is_small(shape: Number) -> bool:
    return shape.low > -(2**62) and shape.high < 2**62


def _leaves(shape: Shape, lowest: int) -> Iterator[tuple[Shape, int]]:
    if isinstance(shape, Record):
        for field, low in shape.placed[isinstance(shape.cls, FrozenType) :]:  # but for its tag
            yield from _leaves(field, lowest + low)
    else:
        yield shape, lowest


def unpacked(shape: Shape, keys: Keys) -> list[Position]:
    return _decoded(shape, _codes(keys))


def shown(shape: Shape, keys: Keys) -> list[str]:
    """The default text of each position."""
    columns: list[list[str]] = []

    def outline(part: Shape, codes: Array) -> Any:
        if part.count == 1:
            return part.decode(0)
        if isinstance(part, Record) and _is_shown_in_order(part):
            return records.build(part.cls, [outline(*field) for field in _fields(part, codes)])
        columns.append(mapped(lambda code: notation.show(part.decode(code)), codes).tolist())
        return _Blank()

    template = notation.show(outline(shape, _codes(keys))).replace("%", "%%").replace("\0", "%s")
    return list(map(template.__mod__, zip(*columns) if columns else [()] * len(keys)))


def mapped(function: Callable[[Any], Any], items: Array) -> Array:
    """The results as objects. The function is called once for each distinct item."""
    if items.dtype.kind in "iu" and len(items) and 0 <= items.min() <= items.max() < _FEW_CODES:
        places = items.astype(np.int64)
        results = np.empty(places.max() + 1, object)
        for item in np.flatnonzero(np.bincount(places)).tolist():
            results[item] = function(item)
        return results[places]
    distinct, places = np.unique(items, return_inverse=True)
    return objects(list(map(function, distinct.tolist())))[places]


def objects(items: Sequence[Any]) -> Array:
    """A flat array, even if the items are tuples."""
    return np.fromiter(items, object, len(items))


class _Blank:
    def __repr__(self) -> str:
        return "\0"


def _is_shown_in_order(shape: Record) -> bool:
    if not isinstance(shape.cls, FrozenType):
        return shape.cls is not str
    has_order = shape.cls.form.kind in (Kind.SEQUENCE, Kind.ARRAY, Kind.OBJECT)
    return has_order and all(isinstance(field, Record) for field in shape.fields[1:])


def _codes(keys: Keys) -> Array:
    return keys[:, 0] if keys.shape[1] == 1 else objects(to_ints(keys))


def _kind(bits: int) -> Any:
    return np.uint64 if bits <= 64 else object


def _runs(shape: Record) -> Iterator[list[tuple[Shape, int]]]:
    """Its placed fields, in runs that fit a word, or else alone."""
    run: list[tuple[Shape, int]] = []
    for field, low in shape.placed:
        if run and run[0][0].bits + run[0][1] - low > 64:
            yield run
            run = []
        run.append((field, low))
    yield from [run] * bool(run)


def _fields(shape: Record, codes: Array) -> Iterator[tuple[Shape, Array]]:
    for run in _runs(shape):
        bits = run[0][0].bits + run[0][1] - (lowest := run[-1][1])
        own = (codes >> lowest & (1 << bits) - 1).astype(_kind(bits), copy=False)
        for field, low in run:
            part = own >> low - lowest & (1 << field.bits) - 1
            yield field, part.astype(_kind(field.bits), copy=False)


def _decoded(shape: Shape, codes: Array) -> list[Any]:
    if isinstance(shape, Number) and shape.cls is int and _is_small(shape):
        return (codes.astype(np.int64) + shape.low).tolist()  # type: ignore[no-any-return]
    if isinstance(shape, Record) and shape.cls is not str and shape.fields:
        return built(shape.cls, [_decoded(*field) for field in _fields(shape, codes)])
    if isinstance(shape, Either) and shape.count > _FEW_CODES:
        found, offset = np.empty(len(codes), object), 0
        for option in shape.options:
            at = np.flatnonzero((codes >= offset) & (codes <= offset + option.count - 1))
            found[at] = objects(_decoded(option, (codes[at] - offset).astype(_kind(option.bits))))
            offset += option.count
        return list(found)
    return list(mapped(shape.decode, codes))


def built(cls: type, columns: list[list[Any]]) -> list[Any]:
    """Records, from a column for each field."""
    if cls is tuple:
        return list(zip(*columns))
    build: Any = tuple.__new__ if issubclass(cls, tuple) else records.build
    return list(map(partial(build, cls), zip(*columns)))


def _encoded(shape: Shape, values: Sequence[Any]) -> tuple[Array, Array]:
    if isinstance(shape, Number) and shape.bits <= 64:
        with suppress(TypeError, OverflowError):
            letter = "q" if shape.low < 0 else "Q"
            numbers = np.frombuffer(array.array(letter, values), letter)
            fits = (numbers >= shape.low) & (numbers <= shape.high)
            return (numbers - shape.low).view(np.uint64) * fits, fits
    if isinstance(shape, Record) and (cells := _cells(shape, values)) is not None:
        return _joined(shape, cells, len(values))
    codes, fits = np.zeros(len(values), _kind(shape.bits)), np.zeros(len(values), bool)
    if isinstance(shape, Either) and shape.count > _FEW_CODES:
        offset = 0
        for option in shape.options:
            left = np.flatnonzero(~fits)
            own, fits[left] = _encoded(option, list(objects(values)[left]))
            codes[left] = (own.astype(codes.dtype) + offset) * fits[left]
            offset += option.count
        return codes, fits
    known = {value: code for value in set(values) if (code := shape.encode(value)) is not None}
    fits[:] = list(map(known.__contains__, values))
    codes[fits] = objects([known[value] for value in values if value in known])
    return codes, fits


def _cells(shape: Record, values: Sequence[Any]) -> list[Any] | None:
    """The fields of each value in turn. None unless they are all such records."""
    cls: Any = shape.cls
    is_row = issubclass(cls, tuple) and (cls.__iter__, cls.__len__) == (
        tuple.__iter__,
        tuple.__len__,
    )
    if cls is str or not set(map(type, values)) <= {cls, tuple if is_row else cls}:
        return None
    rows: Any = values if is_row else list(map(records.fields, values))
    return list(chain.from_iterable(rows)) if set(map(len, rows)) <= {len(shape.fields)} else None


def _joined(shape: Record, cells: list[Any], count: int) -> tuple[Array, Array]:
    codes, fits, place = np.zeros(count, _kind(shape.bits)), np.ones(count, bool), 0
    for run in _runs(shape):
        own = np.zeros(count, _kind(run[0][0].bits + run[0][1] - (lowest := run[-1][1])))
        for field, low in run:
            part, is_fit = _encoded(field, cells[place :: len(shape.fields)])
            own |= part.astype(own.dtype, copy=False) << low - lowest
            fits &= is_fit
            place += 1
        codes |= own.astype(codes.dtype, copy=False) << lowest
    return codes, fits
