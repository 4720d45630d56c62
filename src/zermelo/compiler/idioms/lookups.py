"""Constant dicts and sets, looked up with a key that is only known at run time.

They become hash tables. A key's digest picks its bucket, and `==` decides, so the digest need only
be the same for values that are equal.
"""

import enum
import gc
import numbers as abstract
import operator
from collections import Counter, defaultdict
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np

from zermelo.compiler.core import arena, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, cases
from zermelo.compiler.core.ir import I64
from zermelo.compiler.core.values import (
    Bool,
    Const,
    Int,
    List,
    Options,
    Pick,
    Scalar,
    Stream,
    Tuple,
    Value,
    Vec,
    children,
    class_of,
    constants_of,
    describe,
    is_plain_record,
    scalar_of,
)
from zermelo.compiler.idioms import dicts, sets
from zermelo.compiler.idioms.tools import matches
from zermelo.compiler.operations import access, iteration, laws, masks, numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, CONTAINING, KEYS, inherits, stored
from zermelo.compiler.operations.operators import boolean, truth
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.model import records

_MAPPINGS = (dict, MappingProxyType)
_MULTIPLIER = 0x61C8864680B583EB
_WORD = 2**64 - 1


class _Index:
    """The keys of one container, or those of several, each paired with its container's number."""

    def __init__(self, containers: list[Any]) -> None:
        self.paired = len(containers) > 1
        self.keys: list[Any] = [
            (n, k) if self.paired else k for n, one in enumerate(containers) for k in one
        ]
        self.places = {key: place for place, key in enumerate(self.keys)}
        mappings = [one for one in containers if isinstance(one, _MAPPINGS)]
        self.values = Options([value for one in mappings for value in one.values()])
        self.classes = laws.classes_among(self.keys)
        self.bits = len(self.keys).bit_length() + 1
        self.buckets: list[list[int]] = []
        self.direct: list[int] = []

    def place_of(self, key: Any) -> int:
        return self.places.get(key, -1)


@rewrite(*[(cls, operator.getitem) for cls in _MAPPINGS])
def get_item(mapping: Any, key: Any) -> Any:
    place = find(mapping, key)
    if place >= 0:
        return value_at(mapping, place)
    if isinstance(mapping, defaultdict):
        mapping[key] = value = dicts.default_of(mapping)
        return value
    if not isinstance(mapping, Counter):
        raise KeyError
    return 0


@rewrite(*[(cls, "get") for cls in _MAPPINGS])
def get(mapping: Any, key: Any, default: Any = None) -> Any:
    place = find(mapping, key)
    return value_at(mapping, place) if place >= 0 else default


@primitive(*[(cls, operator.contains) for cls in (*_MAPPINGS, set, frozenset)])
def has(c: Context, container: Value, key: Value) -> Value:
    if isinstance(container, List) and container.cls in (set, frozenset):
        return boolean(truth(c, sets.has(c, container, key)))
    if (
        class_of(container) in masks.SETS
        and (mask := masks.mask_of(c, container))
        and masks.member_class(key) is mask.member
    ):
        return boolean(truth(c, sets.has(c, container, key)))
    return Bool(c.b.icmp_signed(">=", numbers.as_index(c, find(c, container, key)), c.integer(0)))


@rewrite((KEYS, operator.contains))
def has_key(view: Any, key: Any) -> bool:
    return key in view.mapping


def _view(name: str) -> None:
    def view(c: Context, mapping: Value) -> Value:
        if constant := fold(c, _view_of, [mapping, Const(name)]):
            return constant
        stream = c.call(Const(getattr(dicts, name)), [mapping])
        assert isinstance(stream, Stream)
        return replace(stream, view=name)

    primitive(*[(cls, name) for cls in _MAPPINGS])(view)


def _view_of(mapping: Any, name: str) -> Any:
    return getattr(mapping, name)()


for _name in ("items", "keys", "values"):
    _view(_name)


@emits
def value_at(c: Context, mapping: Value, place: Value) -> Value:
    if isinstance(mapping, List):
        return access.subscript(c, sequences.item(c, mapping, numbers.as_index(c, place)), Const(1))
    values = _index(c, mapping).values
    if isinstance(place, Const):
        return Const(values.items[place.obj])
    if not len(values):
        raise c.raises("a dict is empty")
    return tables.pick(c, values, numbers.as_index(c, place))


@emits
def find(c: Context, container: Value, key: Value) -> Value:
    """The key's place among the container's, or -1."""
    if isinstance(container, List):
        return c.call(Const(dicts.place_of), [container, key])
    index = _index(c, container)

    def plain(key: Value) -> Value:
        if isinstance(container, Pick) and index.paired:
            key = Tuple((Int(container.ir), key))
        if found := fold(c, index.place_of, [key]):
            return found
        laws.demand_key(c, key)
        laws.demand_hashable(c, index.classes)
        if not index.keys:
            return Const(-1)
        if isinstance(key, Int) and (found := _find_directly(c, index, key.ir)):
            return found
        if not index.buckets:
            index.buckets = [[] for _ in range(1 << index.bits)]
            for place, constant in enumerate(index.keys):
                mixed = _constant_digest(constant) * _MULTIPLIER & _WORD
                index.buckets[mixed >> 64 - index.bits].append(place)
        digest = c.b.mul(_digest(c, key), I64(_MULTIPLIER))
        number = c.b.resize(c.b.lshr(digest, I64(64 - index.bits)), c.int_type)
        bucket = sequences.item(c, Const(index.buckets), number)
        return c.call(Const(_search), [bucket, Const(index.keys), key])

    return cases(c, [key], plain)


def _search(bucket: list[int], keys: list[Any], key: Any) -> int:
    for place in bucket:
        if matches(keys[place], key):
            return place
    return -1


def _index(c: Context, container: Any) -> _Index:
    if class_of(container) is MappingProxyType and not all(map(_is_plain, constants_of(container))):
        raise c.bail_out(
            "a MappingProxyType wraps something other than a dict", "Give it a plain dict"
        )
    if isinstance(container, Pick):
        options = container.options
        return tables.derive(options, "index", lambda: _Index(options.constants))
    options = tables.options_of(c, container.obj)
    return tables.derive(options, "own index", lambda: _Index([container.obj]))


def _is_plain(proxy: MappingProxyType[Any, Any]) -> bool:
    (mapping,) = gc.get_referents(proxy)  # nothing else says what is behind it
    cls = type(mapping)
    return issubclass(cls, dict) and inherits(cls, *CONTAINING, "get", "values")


def _find_directly(c: Context, index: _Index, key: Scalar) -> Value | None:
    """Ints that lie close together need no hashing."""
    if not all(type(constant) is int for constant in index.keys):
        return None
    low, high = min(index.keys), max(index.keys)
    if high - low > max(1 << 12, 8 * len(index.keys)):
        return None
    index.direct = index.direct or [index.places.get(k, -1) for k in range(low, high + 1)]
    return branch(
        c,
        c.b.within(key, low, high),
        lambda: sequences.item(c, Const(index.direct), c.b.sub(key, c.integer(low))),
        lambda: Const(-1),
    )


def _constant_digest(constant: Any) -> int:
    constant = stored(constant)
    if isinstance(constant, str) and len(constant) == 1:
        return ord(constant)
    if isinstance(constant, frozenset):
        return sum(_constant_digest(member) ** 2 for member in constant) & _WORD
    items: Any = constant if isinstance(constant, str) else None
    if is_plain_record(type(constant)):
        items = records.fields(constant)
    if items is not None:
        digest = 0
        for item in items:
            digest = digest * _MULTIPLIER + _constant_digest(item) & _WORD
        return digest
    if type(constant) in BUILT_IN and isinstance(constant, abstract.Number | np.bool_):
        number: Any = constant
        return int(number.real) & _WORD if abs(number) < float("inf") else 0
    return _constant_digest(constant._name_ or "") if isinstance(constant, enum.Enum) else 0


def _signed_digest(constant: Any) -> int:
    return (_constant_digest(constant) ^ 1 << 63) - (1 << 63)


def _digest(c: Context, value: Value) -> Scalar:
    def plain(value: Value) -> Int:
        number = numbers.as_number(c, fold(c, _signed_digest, [value]) or value)
        if isinstance(number, Int | Bool):
            return Int(c.b.resize(numbers.integer_of(c, number), I64))
        is_row = isinstance(value, Tuple | Vec) and (value.cls is str or is_plain_record(value.cls))
        if not is_row and class_of(value) is not frozenset:
            raise c.bail_out(f"{describe(value)} is not compiled as a key", "Use an int or a tuple")
        total = c.b.local(I64)
        c.b.store(I64(0), total)

        def add(member: Value) -> None:
            part = _digest(c, member)
            c.b.store(c.b.add(c.b.load(I64, total), c.b.mul(part, part)), total)

        if not is_row:
            iteration.iterate(c, iteration.members(c, value), add)

        def include(place: Scalar) -> None:
            part = _digest(c, sequences.item(c, value, place))
            c.b.store(c.b.add(c.b.mul(c.b.load(I64, total), I64(_MULTIPLIER)), part), total)

        if isinstance(value, Vec):
            arena.repeat(c, value.length, include)
        for place in range(len(children(value))):
            include(c.integer(place))
        return Int(c.b.load(I64, total))

    return scalar_of(cases(c, [value], plain))
