"""A set of small ints, or of pairs of them, is a bit mask. It is a list with that one item.

    {3, 5} -> bits 3 and 5        {(1, 2)} -> bit 8 * 1 + 2

Every set starts as one. A site that is seen to hold anything else is *listed* from then on. A
member that is out of range bails out, and if many do, the rules are compiled with other `Widths`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeGuard

from zermelo.compiler.core import static_types, tables
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context, ListFacts
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.ir import I1
from zermelo.compiler.core.values import (
    Const,
    Int,
    List,
    Scalar,
    Site,
    Tuple,
    Value,
    class_of,
    constants_of,
    is_plain_record,
    scalar_of,
)
from zermelo.compiler.operations import lists, numbers, sequences
from zermelo.compiler.operations.inheritance import inherits
from zermelo.compiler.operations.rewrites import emits
from zermelo.model import records

SETS = (set, frozenset)
_BITS, _SIDE = 64, 8


class Mask(NamedTuple):
    member: type | None  # None while nothing has been put in
    bits: Scalar


class Bit(NamedTuple):
    mask: Scalar  # of no use unless it fits
    fits: Scalar


def is_mask(value: Value, c: Context) -> TypeGuard[List]:
    return isinstance(value, List) and value.cls in SETS and not c.facts.lists[value.site].is_listed


def new_set(c: Context, cls: type, mask: Mask | None = None, site: Site = None) -> List | None:
    """An empty one, unless a mask is given. None if this site cannot take that."""
    facts = static_types.changed_list(c, site := site or c.site("empty"))
    if c.widths.least_member is None:
        facts.make_listed()
    if mask and not holds(c, facts, mask.member):
        return None
    bits = () if facts.is_listed else (Int(mask.bits if mask else c.integer(0)),)
    return lists.in_memory(c, site, Tuple(bits), cls)


def holds(c: Context, facts: ListFacts, member: type | None) -> bool:
    """Whether these sets are still masks, now that they hold members of this class."""
    if member and member is not facts.member and not facts.is_listed:
        if facts.member or member is object:
            facts.make_listed()
            c.forget_items(facts)
        facts.member, c.facts.learnt = member, True
    return not facts.is_listed


def mask_of(c: Context, value: Value) -> Mask | None:
    """Of a set that is one, or of constant sets that could be."""
    if is_mask(value, c):
        bits = numbers.as_index(c, sequences.item(c, value, c.integer(0)))
        return Mask(c.facts.lists[value.site].member, bits)
    sets = constants_of(value)
    if not sets or any(type(one) not in SETS or len(one) > _BITS for one in sets):
        return None
    classes = {type(member) for one in sets for member in one}
    places = [[place_of(c, member) for member in one] for one in sets]
    if len(classes) > 1 or any(None in row for row in places):
        return None
    words = [c.int_type(sum(1 << (place or 0) for place in row)).known or 0 for row in places]
    bits = c.integer(words[0]) if len(sets) == 1 else tables.lookup(c, words, scalar_of(value))
    return Mask(next(iter(classes), None), bits)


def put(c: Context, items: List, bits: Scalar) -> None:
    lists.put(c, items, c.integer(0), Int(bits))


def member_class(value: Value) -> type:
    """`object`, if no mask holds the like of this plain value."""
    cls, pair = class_of(value) or object, static_types.opened(value)
    if cls is int:
        return int
    is_pair = isinstance(pair, Tuple) and [*map(class_of, pair.items)] == [int, int]
    return cls if is_pair and is_plain_record(cls) and _is_usual_key(cls) else object


def place_of(c: Context, constant: Any) -> int | None:
    if (least := c.widths.least_member) is None or member_class(Const(constant)) is object:
        return None
    if type(constant) is int:
        return constant - least if 0 <= constant - least < _BITS else None
    row, column = (number - least for number in records.fields(constant) or ())
    return row * _SIDE + column if 0 <= row < _SIDE and 0 <= column < _SIDE else None


def bit_of(c: Context, value: Value) -> Bit:
    """Of a value that has a `member_class`."""
    pair, least = static_types.opened(value), c.widths.least_member or 0
    parts, side = (pair.items, _SIDE) if isinstance(pair, Tuple) else ((value,), _BITS)
    place, fits = c.integer(0), I1(1)
    for part in parts:
        number = scalar_of(cases(c, [part], lambda plain: Int(numbers.as_index(c, plain))))
        fits = c.b.and_(fits, c.b.within(number, least, least + side - 1))
        digit = c.b.and_(c.b.sub(number, c.integer(least)), c.integer(side - 1))
        place = c.b.add(c.b.mul(place, c.integer(side)), digit)
    return Bit(c.b.shl(c.integer(1), place), fits)


def fitting_bit(c: Context, value: Value) -> Scalar:
    bit = bit_of(c, value)
    c.require(bit.fits, "a member of a set does not fit its bit mask", Cause.SET_MEMBER)
    return bit.mask


def members(c: Context, mask: Mask) -> Value:
    """In ascending order."""
    return (
        c.call(Const(_members), [Int(mask.bits), Const(mask.member)]) if mask.member else Const(())
    )


def _members(bits: int, cls: type) -> Iterator[Any]:
    while bits:
        member, bits = _lowest(bits, cls)
        yield member


@emits
def _lowest(c: Context, mask: Value, cls: Const) -> Value:
    """The first member, and the mask without it."""
    bits, least = numbers.as_index(c, mask), c.integer(c.widths.least_member or 0)
    zeros = c.b.intrinsic(f"llvm.cttz.i{c.int_bits}", c.int_type, bits, I1(1))
    place, rest = zeros.narrowed(0, _BITS - 1), c.b.and_(bits, c.b.sub(bits, c.integer(1)))
    digits = [place] if cls.obj is int else [c.b.field(place, 3, 3), c.b.field(place, 0, 3)]
    parts = [Int(c.b.add(digit, least)) for digit in digits]
    return Tuple((parts[0] if cls.obj is int else sequences.make(c, parts, cls.obj), Int(rest)))


def _is_usual_key(cls: type) -> bool:
    is_generated = records.generated_for(cls, "__hash__") and not inherits(cls, "__hash__")
    return bool(is_generated) or inherits(cls, "__eq__", "__hash__")
