"""Keys in native code: unpack one into a position.

Codes are integers as wide as the whole key, in which the layout's shape is laid out.
"""

from collections import defaultdict
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from zermelo.compiler.core import arena, ir, static_types
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch
from zermelo.compiler.core.ir import I1, I64
from zermelo.compiler.core.values import (
    Bool,
    Const,
    Float,
    Int,
    Options,
    Pick,
    Scalar,
    Tuple,
    Value,
    Vec,
)
from zermelo.compiler.operations import integers, masks
from zermelo.compiler.operations.folding import closed
from zermelo.keys import shapes
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Either, Entries, Number, Record, Row, Shape, Subset, Symbols
from zermelo.model.frozen.forms import Shuffled

# By a value's id and its offset: the value, its shape, and the code that it was a field of.
Origins = dict[tuple[int, int], tuple[Value, Shape, Scalar]]


def subset_moves(c: Context, shape: Subset) -> list[tuple[int, int]] | None:
    """Each member's bit in a key and in a mask, or None if a mask cannot hold them all."""
    places = [masks.place_of(c, member) for member in shape.members]
    if None in places or len(set(map(type, shape.members))) != 1:
        return None
    return [(own, place or 0) for own, place in enumerate(places)]


def moved(c: Context, word: Scalar, kind: ir.Type, moves: list[tuple[int, int]]) -> Scalar:
    """A word with these bits moved. All that move by one distance go at once."""
    groups, total = defaultdict[int, int](int), kind(0)
    for old, new in moves:
        groups[new - old] |= 1 << old
    for distance, mask in groups.items():
        part = c.b.lshr(c.b.and_(word, word.type(mask)), word.type(max(-distance, 0)))
        total = c.b.or_(
            total, c.b.shl(c.b.resize(part, kind, signed=False), kind(max(distance, 0)))
        )
    return total


def _chosen(members: tuple[Any, ...], flags: tuple[bool, ...]) -> frozenset[Any]:
    return frozenset(member for member, is_in in zip(members, flags) if is_in)


class Unpacker:
    def __init__(self, c: Context, layout: Layout) -> None:
        self._c, self._shape, self._words = c, layout.shape, layout.words
        self._type = ir.integer_type(64 * layout.words)
        self.origins: Origins = {}

    def read(self, keys: Scalar, index: Scalar) -> Value:
        return self.unpack(self.load(keys, index))

    def load(self, keys: Scalar, index: Scalar) -> Scalar:
        c, key = self._c, None
        address = c.address(keys, index, 8 * self._words)
        for word in range(self._words):
            part = c.b.resize(c.b.load(I64, c.address(address, word, 8)), self._type, signed=False)
            key = part if key is None else c.b.or_(c.b.shl(key, self._type(64)), part)
        assert key is not None
        return key

    def unpack(self, key: Scalar) -> Value:
        return self._field(self._shape, key, 0)

    def _field(self, shape: Shape, code: Scalar, offset: int) -> Value:
        if isinstance(shape, Record):
            items = tuple(self._field(field, code, offset + at) for field, at in shape.placed)
            value = closed(Tuple(items, shape.cls, home=self._c.b.block))
        else:
            value = self._leaf(shape, self._c.b.field(code, offset, shape.bits))
        self.origins[id(value), offset] = (value, shape, code)
        return value

    def _leaf(self, shape: Shape, code: Scalar) -> Value:
        if shape.count == 1:
            return Const(shape.decode(0))
        if isinstance(shape, Number):
            return self._number(shape, code)
        if isinstance(shape, Symbols):
            return Pick(Options(list(shape.values)), self._small(code))
        if isinstance(shape, Subset):
            return self._subset(shape, code)
        if isinstance(shape, Entries):
            return self._entries(shape, code)
        if isinstance(shape, Row):
            return self._row(shape, code)
        assert isinstance(shape, Either)
        return self._either(shape, code)

    def _number(self, shape: Number, code: Scalar) -> Value:
        c = self._c
        if shape.cls in (bool, np.bool_):
            return Bool(c.b.resize(code, I1), shape.cls)
        if shapes.is_float(shape.cls):
            whole = c.b.add(self._small(code), c.integer(shape.low))
            return Float(integers.to_float(c, whole), shape.cls)
        if shape.bits < c.int_bits:
            return Int(c.b.add(self._small(code), c.integer(shape.low)), shape.cls)
        wide, half = ir.integer_type(self._type.width + 64), 1 << c.int_bits - 1
        # Its values may seldom be as wide as the field.
        exact = c.b.add(c.b.resize(code, wide, signed=False), wide(shape.low))
        c.require(c.b.within(exact, -half, half - 1), integers.TOO_LARGE, Cause.OVERFLOW)
        return Int(c.b.resize(exact, c.int_type), shape.cls)

    def _subset(self, shape: Subset, code: Scalar) -> Value:
        c = self._c
        with c.apart(shape):
            if moves := subset_moves(c, shape):
                bits = moved(c, code, c.int_type, moves)
                mask = masks.Mask(type(shape.members[0]), bits)
                if found := masks.new_set(c, frozenset, mask):
                    return found
            flags = [Bool(c.b.resize(c.b.field(code, at, 1), I1)) for at in range(shape.bits)]
            return c.call(Const(_chosen), [Const(shape.members), Tuple(tuple(flags))])

    def _entries(self, shape: Entries, code: Scalar) -> Value:
        """A pair for each key, or None if it is absent."""
        c, pairs = self._c, []

        def pair(key: object, value: Shape, field: Scalar) -> Value:
            own = c.b.sub(field, self._type(shape.optional)).narrowed(0, value.count - 1)
            return Tuple((Const(key), self._field(value, own, 0)))

        for key, value, (low, high) in zip(shape.keys, shape.values, pairwise(shape.offsets)):
            field = c.b.field(code, low, high - low)
            is_there = c.b.icmp_unsigned(">=", field, self._type(shape.optional))
            pairs.append(branch(c, is_there, partial(pair, key, value, field)))
        return Tuple(tuple(pairs), tuple if shape.in_order else Shuffled)

    def _either(self, shape: Either, code: Scalar) -> Value:
        c, join_point, start = self._c, JoinPoint(self._c), 0

        def found(option: Shape, start: int) -> None:
            raise join_point.arrive(self._field(option, c.b.sub(code, self._type(start)), 0))

        for option in shape.options[:-1]:
            is_it = c.b.icmp_unsigned("<", code, self._type(start + option.count))
            branch(c, is_it, partial(found, option, start))
            start += option.count
        join_point.follow(partial(found, shape.options[-1], start))
        return join_point.open()

    def _row(self, shape: Row, code: Scalar) -> Value:
        c, bits = self._c, shape.item.bits
        size = shape.longest * bits
        count = self._small(self._c.b.field(code, size, shape.bits - size))
        mark = c.mark()
        element = self._field(shape.item, code, 0)
        c.rollback(mark)
        data = arena.allocate(c, count, arena.size_of(c, element))

        def each(i: Scalar) -> None:
            shift = c.b.mul(c.b.resize(i, self._type), self._type(bits))
            item = self._field(shape.item, c.b.lshr(code, shift), 0)
            arena.write(c, static_types.convert(c, item, element), data, i)

        arena.repeat(c, count, each)
        return Vec(element, shape.cls, data=data, length=count)

    def _small(self, code: Scalar) -> Scalar:
        return self._c.b.resize(code, self._c.int_type, signed=False)
