"""Keys in native code: pack a position into one. Fields that a move leaves alone are just kept."""

import operator
from dataclasses import replace
from functools import partial
from typing import Any

from zermelo.compiler.core import arena, ir, static_types, tables
from zermelo.compiler.core.bailouts import ORDER, Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch, cases, switch
from zermelo.compiler.core.ir import F64, I1, I64
from zermelo.compiler.core.values import (
    NONE,
    Bool,
    Const,
    Float,
    Int,
    Pick,
    Scalar,
    Tuple,
    Value,
    Vec,
    children,
    class_of,
    scalar_of,
)
from zermelo.compiler.core.words import Cell, side_by_side
from zermelo.compiler.operations import (
    access,
    comparison,
    iteration,
    laws,
    masks,
    numbers,
    sequences,
)
from zermelo.compiler.operations.operators import truth
from zermelo.compiler.unpacking import Origins, moved, subset_moves
from zermelo.keys import shapes
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Either, Entries, Number, Record, Row, Shape, Subset, Symbols
from zermelo.model.frozen.forms import Shuffled

_DOES_NOT_FIT = "a position does not fit the key", Cause.LAYOUT


class Packer:
    def __init__(self, c: Context, layout: Layout, origins: Origins) -> None:
        self._c, self._shape, self._words = c, layout.shape, layout.words
        self._type = ir.integer_type(64 * layout.words)
        self._origins = origins

    def pack(self, position: Value) -> Scalar:
        return self._fields(self._shape, position)

    def store(self, key: Scalar, keys: Scalar, index: Scalar) -> None:
        c = self._c
        address = c.address(keys, index, 8 * self._words)
        for word in range(self._words):
            part = c.b.lshr(key, self._type(64 * (self._words - 1 - word)))
            c.b.store(c.b.resize(part, I64), c.address(address, word, 8))

    def _fields(self, whole: Shape, position: Value) -> Scalar:
        c, constant, codes, waiting = self._c, 0, [], [(whole, position, 0)]
        kept: dict[Scalar, int] = {}
        cells: list[Cell] = []
        while waiting:
            shape, value, offset = waiting.pop()
            _, old_shape, old_code = self._origins.get((id(value), offset), (None, None, None))
            if isinstance(value, Const):
                if (known := self._encode(shape, value.obj)) is None:
                    raise c.bail_out(*_DOES_NOT_FIT)
                constant |= known << offset
            elif (
                isinstance(shape, Number)
                and isinstance(value, Int)
                and value.cls is shape.cls
                and shape.bits
            ):
                cells.append(Cell(value.ir, offset, shape.count, -shape.low))
            elif old_shape is shape and shape.bits:
                kept[old_code] = kept.get(old_code, 0) | ((1 << shape.bits) - 1) << offset
            elif isinstance(shape, Record) and _is_record_of(value, shape):
                fields = zip(shape.placed, children(value))
                waiting += [(field, item, offset + at) for (field, at), item in fields]
            else:
                code = self._any(shape, value)
                codes += [c.b.shl(code, self._type(offset))] if shape.bits else []
        word = side_by_side(c, self._type, cells[::-1])
        c.require(word.fits, *_DOES_NOT_FIT)
        key = c.b.or_(self._type(constant), word.scalar)
        for code in codes + [c.b.and_(old, self._type(mask)) for old, mask in kept.items()]:
            key = c.b.or_(key, code)
        return key

    def _encode(self, shape: Shape, constant: object) -> int | None:
        if (code := shape.encode(constant)) is not None:
            self._c.blurs_classes |= not shapes.are_alike(shape.decode(code), constant)
        return code

    def _as_int(self, shape: Shape, value: Value) -> Value:
        return Int(self._any(shape, value))

    def _any(self, shape: Shape, value: Value) -> Scalar:
        # A code passes through the control flow as if it were an Int: it is only ever merged.
        return scalar_of(cases(self._c, [value], lambda plain: Int(self._plain(shape, plain))))

    def _plain(self, shape: Shape, value: Value) -> Scalar:
        c = self._c
        if isinstance(value, Const) or (isinstance(shape, Record) and _is_record_of(value, shape)):
            return self._fields(shape, value)
        if isinstance(value, Pick):
            return self._pick(shape, value)
        if isinstance(shape, Either):
            start = 0
            for option in shape.options:
                if _is_for(option, value):
                    return c.b.add(self._plain(option, value), self._type(start))
                start += option.count
        elif _is_for(shape, value):
            if isinstance(shape, Number) and isinstance(value, Int | Bool):
                return self._number(shape, value)
            if isinstance(shape, Number) and isinstance(value, Float):
                return self._whole(shape, value)
            if isinstance(shape, Subset):
                return self._subset(shape, value)
            if isinstance(shape, Entries):
                return self._entries(shape, value)
            if isinstance(shape, Symbols):
                return self._word(shape, value)
            if isinstance(value, Tuple | Vec):
                return self._sequence(shape, value)
        raise c.bail_out(*_DOES_NOT_FIT)

    def _number(self, shape: Number, value: Int | Bool) -> Scalar:
        c, number = self._c, numbers.integer_of(self._c, value)
        self._c.blurs_classes |= value.cls is not shape.cls
        c.require(c.b.within(number, shape.low, shape.high), *_DOES_NOT_FIT)
        return c.b.sub(c.b.resize(number, self._type), self._type(shape.low))

    def _whole(self, shape: Number, value: Float) -> Scalar:
        c = self._c
        for symbol, bound in ((">=", shape.low), ("<=", shape.high)):
            c.require(c.b.fcmp(symbol, value.ir, F64(bound)), *_DOES_NOT_FIT)
        number = c.b.cast("fptosi", value.ir, I64, (shape.low, shape.high))
        c.require(c.b.fcmp("==", c.b.cast("sitofp", number, F64), value.ir), *_DOES_NOT_FIT)
        return c.b.resize(c.b.sub(number, I64(shape.low)), self._type)

    def _subset(self, shape: Subset, value: Value) -> Scalar:
        c, mask, moves = self._c, masks.mask_of(self._c, value), subset_moves(self._c, shape)
        if mask and moves and mask.member in (None, type(shape.members[0])):
            others = c.b.and_(mask.bits, c.int_type(~sum(1 << place for _, place in moves)))
            c.require(c.b.icmp_signed("==", others, c.integer(0)), *_DOES_NOT_FIT)
            return moved(c, mask.bits, self._type, [(place, own) for own, place in moves])
        total = self._total()

        def add(member: Value) -> None:
            place = c.b.resize(self._place(shape.places, member), self._type)
            c.b.store(c.b.or_(c.b.load(self._type, total), c.b.shl(self._type(1), place)), total)

        iteration.iterate(c, iteration.members(c, value), add)
        return c.b.load(self._type, total)

    def _entries(self, shape: Entries, pairs: Any) -> Scalar:
        c, total, last = self._c, self._total(), self._c.b.local(self._c.int_type)
        kinds, count = list(dict.fromkeys(shape.values)), c.b.local(c.int_type)
        for counter in (last, count):
            c.b.store(c.integer(0), counter)
        if pairs.cls is Shuffled and shape.in_order and len(shape.keys) > 1:
            raise c.bail_out(*ORDER)

        def add(pair: Value) -> None:
            key, item = children(static_types.opened(pair)) if pair != NONE else (None, NONE)
            if key is None:
                return
            place = self._place(shape.places, key)
            if shape.in_order:
                c.require(c.b.icmp_signed(">=", place, c.b.load(c.int_type, last)), *_DOES_NOT_FIT)
            c.b.store(place, last)
            c.b.store(c.b.add(c.b.load(c.int_type, count), c.integer(1)), count)
            which, offset = (
                numbers.as_index(c, sequences.item(c, Const(row), place))
                for row in (tuple(map(kinds.index, shape.values)), tuple(shape.offsets))
            )
            code = switch(c, which, [partial(self._as_int, kind, item) for kind in kinds])
            field = c.b.add(scalar_of(code), self._type(shape.optional))
            shifted = c.b.shl(field, c.b.resize(offset, self._type))
            c.b.store(c.b.or_(c.b.load(self._type, total), shifted), total)

        iteration.iterate(c, replace(pairs, cls=tuple), lambda pair: cases(c, [pair], add))
        least = 0 if shape.optional else len(shape.keys)
        c.require(c.b.within(c.b.load(c.int_type, count), least, len(shape.keys)), *_DOES_NOT_FIT)
        return c.b.load(self._type, total)

    def _total(self) -> Scalar:
        self._c.b.store(self._type(0), total := self._c.b.local(self._type))
        return total

    def _place(self, places: dict[Any, int], key: Value) -> Scalar:
        """Of a member of a set, or a key of a dict, among those that the layout has."""
        c = self._c
        c.blurs_classes |= not laws.classes_in(c, key) <= laws.classes_among(places)
        found = c.call(access.method(c, Const(places), "get"), [key, Const(-1)])
        place = scalar_of(cases(c, [found], lambda plain: Int(numbers.as_index(c, plain))))
        c.require(c.b.icmp_signed(">=", place, c.integer(0)), *_DOES_NOT_FIT)
        return place.narrowed(0, len(places) - 1)

    def _pick(self, shape: Shape, value: Pick) -> Scalar:
        c = self._c
        codes = [self._encode(shape, option) for option in value.options.constants]
        if None in codes:
            fits = tables.lookup(c, [code is not None for code in codes], value.ir)
            c.require(c.b.resize(fits, I1), *_DOES_NOT_FIT)
        key = self._type(0)
        for offset in range(0, shape.bits, 60):
            digits = [(code or 0) >> offset & (1 << 60) - 1 for code in codes]
            part = c.b.resize(tables.lookup(c, digits, value.ir), self._type)
            key = c.b.or_(key, c.b.shl(part, self._type(offset)))
        return key

    def _word(self, shape: Symbols, text: Value) -> Scalar:
        """A string that was made at run time, in a field that has held only a few."""
        c, join_point = self._c, JoinPoint(self._c)

        def found(code: int) -> None:
            raise join_point.arrive(Int(self._type(code)))

        def search() -> None:
            for code, symbol in enumerate(shape.values):
                if type(symbol) is str:
                    is_it = truth(c, comparison.compare(c, operator.eq, text, Const(symbol)))
                    branch(c, is_it, partial(found, code))
            raise c.bail_out(*_DOES_NOT_FIT)

        join_point.follow(search)
        return scalar_of(join_point.open())

    def _sequence(self, shape: Shape, value: Tuple | Vec) -> Scalar:
        c, count = self._c, sequences.length(self._c, value)
        if isinstance(shape, Record):
            size = len(shape.fields)
            c.require(c.b.within(count, size, size), *_DOES_NOT_FIT)
            items = tuple(sequences.item(c, value, c.integer(place)) for place in range(size))
            return self._fields(shape, Tuple(items, shape.cls))
        assert isinstance(shape, Row)
        c.require(c.b.within(count, 0, shape.longest), *_DOES_NOT_FIT)
        bits, total = shape.item.bits, c.b.local(self._type)
        c.b.store(c.b.shl(c.b.resize(count, self._type), self._type(shape.longest * bits)), total)

        def each(i: Scalar) -> None:
            code = self._any(shape.item, sequences.item(c, value, i))
            shifted = c.b.shl(code, c.b.mul(c.b.resize(i, self._type), self._type(bits)))
            c.b.store(c.b.or_(c.b.load(self._type, total), shifted), total)

        if isinstance(value, Tuple):
            for place in range(len(value.items)):
                each(c.integer(place))
        elif value.element is not None:
            arena.repeat(c, count, each)
        return c.b.load(self._type, total)


def _is_record_of(value: Value, shape: Record) -> bool:
    if not isinstance(value, Tuple):
        return False
    return value.cls is shape.cls and len(value.items) == len(shape.fields)


def _is_for(shape: Shape, value: Value) -> bool:
    """Whether the shape is the kind to hold this value, which is not a constant."""
    cls = class_of(value) or object
    if isinstance(shape, Number):
        return shapes.stands_for(shape.cls, cls)
    if isinstance(shape, Subset | Entries):
        return cls in ((frozenset,) if isinstance(shape, Subset) else (tuple, Shuffled))
    if isinstance(shape, Symbols):
        return cls is str and any(type(symbol) is str for symbol in shape.values)
    return isinstance(shape, Record | Row) and shape.cls is cls
