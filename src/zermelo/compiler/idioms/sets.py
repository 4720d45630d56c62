"""Sets that the rules build. Behind one is a list without repeats, whose order is never shown."""

import operator
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import each_variant
from zermelo.compiler.core.values import Const, List, Stream, Value
from zermelo.compiler.idioms.tools import (
    any_order,
    behind,
    give_up,
    hashed,
    is_iterator,
    is_unordered,
    new_empty,
)
from zermelo.compiler.operations import iteration, laws, lists
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.iteration import SET_ORDER
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite

_SETS = (set, frozenset)
_EMPTY = Const(())


def _of_sets(*names: Any) -> list[Any]:
    return [(cls, name) for cls in _SETS for name in names]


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
    result = new_empty(cls)
    _add_all(result, any_order(items), is_iterator(items) and is_unordered(items))
    return result


@rewrite((set, "add"))
def add(items: Any, item: Any) -> None:
    if hashed(item) not in items:
        behind(items).append(item)


@rewrite((set, "update"))
def update(items: Any, *rows: Any) -> None:
    for row in rows:
        _add_all(items, changes_to(items, row), is_iterator(row) and is_unordered(row))


def _add_all(items: Any, row: Any, is_shuffled: bool) -> None:
    for item in row:
        if is_shuffled and holds_mixed_types(items, item) and item in items:
            give_up(*SET_ORDER)  # of 1 and True, a set keeps the one that came first
        add(items, item)


@emits
def changes_to(c: Context, items: Value, row: Value) -> Value:
    """The row, whose items are about to be added to a set or taken from it, one at a time.

    If they come in no known order, the generator that gives them must not look at that set.
    """

    def plain(row: Value) -> Value:
        if iteration.is_ordered(row) or not isinstance(row, Stream):
            return iteration.in_any_order(c, row)
        target, start = c.facts.lists[lists.changeable(c, items).site], len(c.lists_read)
        found = iteration.collect(c, iteration.in_any_order(c, row))
        if any(facts is target for facts in c.lists_read[start:]):
            raise c.bail_out(*SET_ORDER)
        return found

    return each_variant(c, [row], plain)


@emits
def holds_mixed_types(c: Context, items: List, item: Value) -> Value:
    element = static_types.join(c, c.facts.lists[items.site].element, item)
    return Const(laws.may_mix_types(c, element))


@rewrite((set, "remove"))
def remove(items: Any, item: Any) -> None:
    behind(items).remove(hashed(item))


@rewrite((set, "discard"))
def discard(items: Any, item: Any) -> None:
    if item in items:
        remove(items, item)


@rewrite((set, "difference_update"))
def difference_update(items: Any, others: Any) -> None:
    row = changes_to(items, others)
    for item in row if is_iterator(row) else tuple(row):  # it may be the very set that is changed
        discard(items, item)


@rewrite(*_of_sets("union"))
def union(items: Any, *rows: Any) -> Any:
    result = copy(items)
    update(result, *rows)
    return result


@rewrite(*_of_sets("intersection"))
def intersection(a: Any, b: Any) -> Any:
    """Of 1 and True, Python keeps the one in `b`, unless that is the larger of two sets."""
    if isinstance(b, _SETS) and len(b) > len(a):
        return _common(type(a), a, b)
    return _common(type(a), b, a)


def _common(cls: type, walked: Any, other: Any) -> Any:
    result = new_empty(cls)
    for item in any_order(walked) if isinstance(walked, _SETS) else walked:
        if item in other:
            add(result, item)
            if len(result) == len(other):
                break  # as Python does, which a generator can tell
    return result


@rewrite((set, "intersection_update"))
def intersection_update(items: Any, others: Any) -> None:
    common = intersection(items, others)
    items.clear()
    update(items, common)


@rewrite(*_of_sets("difference"))
def difference(a: Any, b: Any) -> Any:
    others = b if isinstance(b, _SETS) else set(b)
    return _new(type(a), (item for item in a if item not in others))


@rewrite(*_of_sets("isdisjoint"))
def isdisjoint(a: Any, b: Any) -> bool:
    return not any(item in a for item in b)


@rewrite(*_of_sets("issuperset"))
def issuperset(a: Any, b: Any) -> bool:
    return all(item in a for item in b)


@rewrite(*_of_sets("issubset"))
def issubset(a: Any, b: Any) -> bool:
    return issuperset(b if isinstance(b, _SETS) else set(b), a)


def _operator(name: Any, classes: tuple[type, ...], function: Any) -> None:
    @rewrite(*[(cls, name) for cls in classes])
    def apply(a: Any, b: Any) -> Any:
        if not isinstance(b, _SETS):
            give_up("a set meets something that is not a set", "Put set(...) round it")
        return function(a, b)


def _in_place(change: Any) -> Any:
    def apply(a: Any, b: Any) -> Any:
        change(a, b)
        return a

    return apply


for _name, _function in {
    operator.or_: union,
    operator.and_: intersection,
    operator.sub: difference,
    operator.xor: lambda a, b: union(a - b, b - a),
    operator.le: issubset,
    operator.ge: issuperset,
    operator.lt: lambda a, b: len(a) < len(b) and a <= b,
    operator.gt: lambda a, b: len(a) > len(b) and a >= b,
    operator.eq: lambda a, b: len(a) == len(b) and a <= b,
    operator.ne: lambda a, b: len(a) != len(b) or not a <= b,
}.items():
    _operator(_name, _SETS, _function)
_operator("__ior__", (set,), _in_place(update))
_operator("__isub__", (set,), _in_place(difference_update))
_operator("__iand__", (set,), _in_place(intersection_update))
