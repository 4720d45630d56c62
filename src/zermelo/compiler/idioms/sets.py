"""Sets that the rules build. Behind one is a bit mask, or else a list without repeats."""

import operator
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import ORDER
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.values import NONE, Const, Int, List, Tuple, Value, class_of, classes_of
from zermelo.compiler.idioms.sequence_methods import contains
from zermelo.compiler.idioms.tools import behind, give_up, hashed, is_iterator, matches, members
from zermelo.compiler.operations import iteration, laws, lists, masks, numbers
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.masks import SETS, Mask
from zermelo.compiler.operations.operators import boolean, truth
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.model import symmetries

_EMPTY = Const(())


def _of_sets(*names: Any) -> list[Any]:
    return [(cls, name) for cls in SETS for name in names]


# The masks, as rewrites see them. Each gives None where a set is not one.


@emits
@by_cases
def _masks(c: Context, a: Value, b: Value) -> Value:
    """The class of their members, and the bits of each. The second may be any constant row."""
    if {*classes_of(b)} <= {tuple, list, range} and not isinstance(b, List):
        b = fold(c, _as_set, [b]) or b
    if (x := masks.mask_of(c, a)) and (y := masks.mask_of(c, b)):
        classes = {x.member, y.member} - {None}
        if len(classes) < 2:
            return Tuple((Const(next(iter(classes), None)), Int(x.bits), Int(y.bits)))
    return NONE


def _as_set(row: Any) -> frozenset[Any] | None:
    return frozenset(row) if len(row) <= 64 and {*map(type, row)} <= {int, tuple} else None


@emits
@by_cases
def _from_bits(c: Context, cls: Const, member: Const, bits: Value) -> Value:
    return masks.new_set(c, cls.obj, Mask(member.obj, numbers.as_index(c, bits))) or NONE


@emits
@by_cases
def _put_bits(c: Context, items: Value, member: Const, bits: Value) -> Value:
    """Says whether it could."""
    items = lists.changeable(c, items)
    if is_done := masks.holds(c, c.facts.lists[items.site], member.obj):
        masks.put(c, items, numbers.as_index(c, bits))
    return Const(is_done)


def _combined(op: Any, a: Any, b: Any) -> Any:
    both = _masks(a, b)
    return None if both is None else _from_bits(type(a), both[0], op(both[1], both[2]))


def _without(a: int, b: int) -> int:
    return a & ~b


def _bit_in(c: Context, mask: Mask, item: Value) -> Value:
    """The bit of the member that equals a plain item, if the mask could have one, or else 0."""
    own = masks.member_class(item)
    if not mask.member:
        return Const(0)
    if own is mask.member or all(issubclass(cls, tuple) for cls in (own, mask.member)):
        bit = masks.bit_of(c, item)
        return Int(c.b.select(bit.fits, bit.mask, c.integer(0)))
    return c.call(Const(_search), [masks.members(c, mask), item])


def _search(known: Any, item: Any) -> Any:
    for member in known:
        if matches(member, item):
            return _bit(member)
    return 0


@emits
def _bit(c: Context, member: Value) -> Value:
    return Int(masks.bit_of(c, member).mask)


# Making a set, and changing one member.


@emits
def _new_empty(c: Context, cls: Const) -> Value:
    return masks.new_set(c, cls.obj) or NONE


@rewrite(set)
def set_(items: Any = ()) -> Any:
    return _new(set, items)


@primitive(frozenset)
def frozenset_(c: Context, items: Value = _EMPTY) -> Value:
    return fold(c, frozenset, [items]) or c.call(Const(_new), [Const(frozenset), items])


@rewrite(*_of_sets("copy"))
def copy(items: Any) -> Any:
    return _new(type(items), items)


def _new(cls: type, items: Any) -> Any:
    both = _masks(frozenset(), items)
    if (result := None if both is None else _from_bits(cls, both[0], both[2])) is None:
        result = _new_empty(cls)
        for item in _of_a_set(items):
            add(result, item)
    return result


@emits
@by_cases
def _of_a_set(c: Context, row: Value) -> Value:
    """A set's members, none of which equals another. Any other row is left as it is."""
    return iteration.members(c, row) if class_of(row) in SETS else row


@emits
@by_cases
def has(c: Context, items: Value, item: Value) -> Value:
    laws.demand_key(c, item)
    if mask := masks.mask_of(c, items):
        return Int(c.b.and_(mask.bits, numbers.as_index(c, _bit_in(c, mask, item))))
    return c.call(Const(contains), [items, item])


@emits
@primitive((set, "add"))
@by_cases
def add(c: Context, items: Value, item: Value) -> None:
    laws.demand_key(c, item)
    items = lists.changeable(c, items)
    facts = c.facts.lists[items.site]
    with lists.using(c, items, "add"):
        if masks.holds(c, facts, masks.member_class(item)) and (mask := masks.mask_of(c, items)):
            masks.put(c, items, c.b.or_(mask.bits, masks.fitting_bit(c, item)))
            return
        # Of 1 and True, a set keeps the one that came first.
        if c.unordered and laws.may_mix_types(c, static_types.join(c, facts.element, item)):
            c.require(c.b.not_(truth(c, has(c, items, item))), *ORDER)
        c.call(Const(_add), [items, item])


def _add(items: Any, item: Any) -> None:
    if item not in items:
        behind(items).append(item)


@emits
@primitive((set, "discard"))
@by_cases
def discard(c: Context, items: Value, item: Value) -> None:
    laws.demand_key(c, item)
    with lists.using(c, items := lists.changeable(c, items), "discard"):
        if mask := masks.mask_of(c, items):
            bit = numbers.as_index(c, _bit_in(c, mask, item))
            masks.put(c, items, c.b.and_(mask.bits, c.b.not_(bit)))
        else:
            c.call(Const(_discard), [items, item])


def _discard(items: Any, item: Any) -> None:
    if item in items:
        behind(items).remove(item)


@rewrite((set, "remove"))
def remove(items: Any, item: Any) -> None:
    if hashed(item) not in items:
        raise KeyError
    discard(items, item)


@rewrite((set, "pop"))
def pop(items: Any) -> Any:
    (only,) = tuple(items) if len(items) < 2 else give_up(*ORDER)
    clear(items)
    return only


@rewrite((set, "clear"))
def clear(items: Any) -> None:
    if not _put_bits(items, None, 0):
        behind(items).clear()


# Two sets.


@rewrite((set, "update"))
def update(items: Any, *rows: Any) -> None:
    for row in rows:
        if not _changed(operator.or_, items, row, "add"):
            for item in _of_a_set(row):
                add(items, item)


@rewrite((set, "difference_update"))
def difference_update(items: Any, others: Any) -> None:
    if not _changed(_without, items, others, "discard"):
        row = _of_a_set(others)
        for item in row if is_iterator(row) else list(row):  # it may be the set that is changed
            discard(items, item)


@emits
@by_cases
def _changed(c: Context, op: Value, items: Value, row: Value, use: Const) -> Value:
    """Change a mask in place, and say whether it could."""
    with lists.using(c, items := lists.changeable(c, items), use.obj):
        return c.call(Const(_change), [op, items, row])


def _change(op: Any, items: Any, row: Any) -> Any:
    both = _masks(items, row)
    return both is not None and _put_bits(items, both[0], op(both[1], both[2]))


@rewrite(*_of_sets("union"))
def union(items: Any, *rows: Any) -> Any:
    if (result := _combined(operator.or_, items, rows[0]) if len(rows) == 1 else None) is None:
        result = copy(items)
        update(result, *rows)
    return result


@rewrite(*_of_sets("intersection"))
def intersection(a: Any, b: Any) -> Any:
    """Of 1 and True, Python keeps the one in `b`, unless that is the larger of two sets."""
    if (result := _combined(operator.and_, a, b)) is not None:
        return result
    if isinstance(b, SETS) and len(b) > len(a):
        return _common(type(a), a, b)
    return _common(type(a), b, a)


def _common(cls: type, walked: Any, other: Any) -> Any:
    result = _new_empty(cls)
    for item in _of_a_set(walked):
        if item in other:
            add(result, item)
            if is_iterator(walked) and len(result) == len(other):
                break  # as Python does, which a generator can tell
    return result


@rewrite((set, "intersection_update"))
def intersection_update(items: Any, others: Any) -> None:
    common = intersection(items, others)
    items.clear()
    update(items, common)


@rewrite(*_of_sets("difference"))
def difference(a: Any, b: Any) -> Any:
    others = b if isinstance(b, SETS) else set(b)
    if (result := _combined(_without, a, others)) is not None:
        return result
    return _new(type(a), (item for item in members(a) if item not in others))


@rewrite(*_of_sets("symmetric_difference"))
def symmetric_difference(a: Any, b: Any) -> Any:
    others = b if isinstance(b, SETS) else set(b)
    result = _combined(operator.xor, a, others)
    return union(a - others, others - a) if result is None else result


@rewrite(*_of_sets("isdisjoint"))
def isdisjoint(a: Any, b: Any) -> bool:
    if (both := _masks(a, b)) is not None:
        return not both[1] & both[2]
    return not any(item in a for item in members(b))


@rewrite(*_of_sets("issuperset"))
def issuperset(a: Any, b: Any) -> bool:
    if (both := _masks(a, b)) is not None:
        return not both[2] & ~both[1]
    return all(item in a for item in members(b))


@rewrite(*_of_sets("issubset"))
def issubset(a: Any, b: Any) -> bool:
    return issuperset(b if isinstance(b, SETS) else set(b), a)


@rewrite(symmetries.set_precedes)
def precedes(a: Any, b: Any) -> Any:
    """As their texts do. For pairs of digits, that is the one with the least unshared member."""
    both = _masks(a, b)
    if both is None or not _are_digits(both[0], both[1] | both[2]):
        give_up("the least image is not compiled for these sets", "Write canonical() yourself")
    differences = both[1] ^ both[2]
    if not (both[1] and both[2]):
        return bool(both[2]) and not both[1]
    return bool(both[1] & _lowest_bit(differences))


@emits
@by_cases
def _are_digits(c: Context, member: Const, bits: Value) -> Value:
    is_small = c.b.icmp_unsigned("<", numbers.as_index(c, bits), c.integer(1 << 10))
    fits = boolean(is_small) if member.obj is int else Const(True)
    return fits if c.widths.least_member == 0 else Const(False)


@emits
@by_cases
def _lowest_bit(c: Context, bits: Value) -> Value:
    return Int(c.b.and_(word := numbers.as_index(c, bits), c.b.neg(word)))


def _operator(name: Any, classes: tuple[type, ...], function: Any) -> None:
    @rewrite(*[(cls, name) for cls in classes])
    def apply(a: Any, b: Any) -> Any:
        if not isinstance(b, SETS):
            give_up("a set meets something that is not a set", "Put set(...) round it")
        return function(a, b)


def _in_place(change: Any) -> Any:
    def apply(a: Any, b: Any) -> Any:
        change(a, b)
        return a

    return apply


def _toggle(a: Any, b: Any) -> None:
    result = a ^ b
    a.clear()
    a.update(result)


for _name, _function in {
    operator.or_: union,
    operator.and_: intersection,
    operator.sub: difference,
    operator.xor: symmetric_difference,
    operator.le: issubset,
    operator.ge: issuperset,
    operator.lt: lambda a, b: len(a) < len(b) and a <= b,
    operator.gt: lambda a, b: len(a) > len(b) and a >= b,
    operator.eq: lambda a, b: len(a) == len(b) and a <= b,
    operator.ne: lambda a, b: len(a) != len(b) or not a <= b,
}.items():
    _operator(_name, SETS, _function)
_operator("__ior__", (set,), _in_place(update))
_operator("__isub__", (set,), _in_place(difference_update))
_operator("__iand__", (set,), _in_place(intersection_update))
_operator("__ixor__", (set,), _in_place(_toggle))
