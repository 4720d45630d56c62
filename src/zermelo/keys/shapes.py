"""Shapes: sets of values, each numbered from 0, from which a key's layout is built.

A record's code is its fields' codes side by side, the first field in the highest bits:

    Position(board=(2, 0, 1), turn=1)  ->  10 00 01 1
"""

import enum
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from zermelo.model import records
from zermelo.model.frozen.forms import Unordered

NUMPY_INTEGERS = frozenset(np.dtype(code).type for code in np.typecodes["AllInteger"])


class Shape(ABC):
    @property
    @abstractmethod
    def count(self) -> int:
        """One more than the greatest code."""

    @abstractmethod
    def encode(self, value: Any) -> int | None:
        """The value's code, or None if it is not of this shape."""

    @abstractmethod
    def decode(self, code: int) -> Any: ...

    @cached_property
    def bits(self) -> int:
        return max(self.count - 1, 0).bit_length()


@dataclass(frozen=True)
class Number(Shape):
    """The integers from `low` to `high`. `cls` is int, bool, float or one of NumPy's."""

    cls: type
    low: int
    high: int
    mixed: bool = False  # whether it has held another class too, which comes back as `cls`

    @property
    def count(self) -> int:
        return self.high - self.low + 1

    def encode(self, value: Any) -> int | None:
        if stands_for(self.cls, type(value)) and self.low <= value <= self.high:
            return int(value) - self.low if int(value) == value else None
        return None

    def decode(self, code: int) -> Any:
        return self.cls(code + self.low)


@dataclass(frozen=True, eq=False)
class Symbols(Shape):
    """A few constants: None, members of enums, short strings."""

    values: tuple[Any, ...]

    def __eq__(self, other: object) -> bool:
        """Members of two IntEnums may be equal, and still are not the same symbols."""
        return isinstance(other, Symbols) and self._codes == other._codes

    def __hash__(self) -> int:
        return hash(self.values)

    @property
    def count(self) -> int:
        return len(self.values)

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return {(type(value), value): code for code, value in enumerate(self.values)}

    def encode(self, value: Any) -> int | None:
        return self._codes.get((type(value), value)) if is_symbol(value) else None

    def decode(self, code: int) -> Any:
        return self.values[code]


@dataclass(frozen=True)
class Record(Shape):
    """A tuple, named tuple, frozen dataclass or string of a fixed length."""

    cls: type
    fields: tuple[Shape, ...]

    @property
    def count(self) -> int:
        return 1 << sum(field.bits for field in self.fields)

    @cached_property
    def placed(self) -> list[tuple[Shape, int]]:
        """Each field, and the lowest of its bits."""
        ends = accumulate(field.bits for field in self.fields)
        return [(field, self.bits - end) for field, end in zip(self.fields, ends)]

    def encode(self, value: Any) -> int | None:
        if type(value) is not self.cls or len(items := parts(value)) != len(self.fields):
            return None
        code = 0
        for field, item in zip(self.fields, items):
            if (part := field.encode(item)) is None:
                return None
            code = code << field.bits | part
        return code

    def decode(self, code: int) -> Any:
        items = []
        for field in reversed(self.fields):
            items.append(field.decode(code & ((1 << field.bits) - 1)))
            code >>= field.bits
        return assemble(self.cls, items[::-1])


@dataclass(frozen=True)
class Row(Shape):
    """A tuple or string of any length up to `longest`: the length, then the items, last first."""

    cls: type
    item: Shape
    longest: int

    @property
    def count(self) -> int:
        return (self.longest + 1) << (self.longest * self.item.bits)

    def encode(self, value: Any) -> int | None:
        if type(value) is not self.cls or len(items := parts(value)) > self.longest:
            return None
        code = len(items) << (self.longest * self.item.bits)
        for place, item in enumerate(items):
            if (part := self.item.encode(item)) is None:
                return None
            code |= part << (place * self.item.bits)
        return code

    def decode(self, code: int) -> Any:
        bits, length = self.item.bits, code >> (self.longest * self.item.bits)
        codes = (code >> (place * bits) & ((1 << bits) - 1) for place in range(length))
        return assemble(self.cls, [self.item.decode(part) for part in codes])


@dataclass(frozen=True)
class Either(Shape):
    """Values of several shapes, such as None or a square. Their codes follow one another."""

    options: tuple[Shape, ...]

    @property
    def count(self) -> int:
        return sum(option.count for option in self.options)

    def encode(self, value: Any) -> int | None:
        offset = 0
        for option in self.options:
            if (code := option.encode(value)) is not None:
                return offset + code
            offset += option.count
        return None

    def decode(self, code: int) -> Any:
        for option in self.options:
            if code < option.count:
                return option.decode(code)
            code -= option.count
        raise IndexError(code)


@dataclass(frozen=True)
class Subset(Shape):
    """A frozenset of some of these members: a bit for each, the first lowest."""

    members: tuple[Any, ...]

    @property
    def count(self) -> int:
        return 1 << len(self.members)

    @cached_property
    def places(self) -> dict[Any, int]:
        return {member: place for place, member in enumerate(self.members)}

    def encode(self, value: Any) -> int | None:
        if type(value) is not frozenset or not _are_among(value, self.members, self.places):
            return None
        return sum(1 << self.places[member] for member in value)

    def decode(self, code: int) -> Any:
        return frozenset(member for place, member in enumerate(self.members) if code >> place & 1)


@dataclass(frozen=True)
class Entries(Shape):
    """The (key, value) pairs of a dict: a field for each key, the first lowest.

    If keys are `optional`, 0 stands for one that is absent. Unless the pairs are always `in_order`,
    their own order is lost.
    """

    keys: tuple[Any, ...]
    values: tuple[Shape, ...]
    optional: bool = False
    in_order: bool = True

    @property
    def count(self) -> int:
        return 1 << self.offsets[-1]

    @cached_property
    def offsets(self) -> list[int]:
        widths = (max(value.count + self.optional - 1, 0).bit_length() for value in self.values)
        return list(accumulate(widths, initial=0))

    @cached_property
    def places(self) -> dict[Any, int]:
        return {key: place for place, key in enumerate(self.keys)}

    def encode(self, value: Any) -> int | None:
        if type(value) is not tuple or not _are_among(dict(value), self.keys, self.places):
            return None
        places = [self.places[key] for key, _ in value]
        codes = [self.values[place].encode(item) for place, (_, item) in zip(places, value)]
        is_whole = self.optional or len(places) == len(self.keys)
        if None in codes or not is_whole or (self.in_order and places != sorted(places)):
            return None
        return sum((code or 0) + self.optional << self.offsets[i] for i, code in zip(places, codes))

    def decode(self, code: int) -> Any:
        codes = (code % (1 << high) >> low for low, high in pairwise(self.offsets))
        return tuple(
            (key, shape.decode(part - self.optional))
            for key, shape, part in zip(self.keys, self.values, codes)
            if part or not self.optional
        )


def _are_among(items: Any, known: tuple[Any, ...], places: dict[Any, int]) -> bool:
    """And of the very same classes."""
    return all(item in places and are_alike(item, known[places[item]]) for item in items)


def are_alike(a: Any, b: Any) -> bool:
    """Whether two values that are equal are also of the same classes throughout."""
    if type(a) is not type(b):
        return False
    if isinstance(a, Unordered):
        others = dict(b[1])
        return all(are_alike(item, others[key]) for key, item in a[1]) and are_alike(a[2], b[2])
    return all(map(are_alike, records.fields(a) or (), records.fields(b) or ()))


NOTHING = Either(())


def is_float(cls: type) -> bool:
    return cls in (float, np.float64, np.float32)


def is_integer(cls: type) -> bool:
    return cls in (int, bool, np.bool_) or cls in NUMPY_INTEGERS


def stands_for(cls: type, other: type) -> bool:
    """Whether a field of integers of class `cls` can hold one of class `other`.

    True is 1 to a dict, so the two must have one key, or a position would be counted twice.
    """
    return other is cls or (cls is int and other in (bool, np.int64, np.bool_))


def is_symbol(value: Any) -> bool:
    return value is None or type(value) is str or isinstance(value, enum.Enum)


def parts(value: Any) -> Any:
    return value if type(value) is str else records.fields(value)


def assemble(cls: type, items: list[Any]) -> Any:
    return "".join(items) if cls is str else records.build(cls, items)
