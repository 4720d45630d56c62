"""any, all, min, max and sorted."""

# ruff: noqa: SIM110  (these loops are what any and all mean)

import functools
import itertools
import math
import operator
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import ORDER
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.values import NONE, Const, Tuple, Value
from zermelo.compiler.idioms.tools import (
    MISSING,
    any_order,
    give_up,
    is_totally_ordered,
    is_unordered,
    may_differ_in_type,
    members,
)
from zermelo.compiler.operations import iteration, laws, operators, sequences
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite
from zermelo.model import symmetries

_LONGEST_NETWORK = 8
_FALSE = Const(False)


@rewrite(any)
def any_(items: Any) -> bool:
    for item in members(items):
        if item:
            return True
    return False


@rewrite(all)
def all_(items: Any) -> bool:
    for item in members(items):
        if not item:
            return False
    return True


@rewrite(math.prod)
def prod(items: Any, start: Any = 1) -> Any:
    return reduce(operator.mul, items, start)


@rewrite(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = MISSING) -> Any:
    started = initial is not MISSING
    if started:
        total = initial
    for item in items:
        total = function(total, item) if started else item
        started = True
    return total


@rewrite(min)
def min_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(operator.lt, items, key, default)


@rewrite(max)
def max_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(operator.gt, items, key, default)


def _extreme(beats: Any, arguments: Any, key: Any, default: Any) -> Any:
    assert len(arguments) == 1 or default is MISSING
    items, found = arguments[0] if len(arguments) == 1 else arguments, False
    for item in any_order(items) if key is None else items:
        rank = item if key is None else key(item)
        if is_unordered(items) and not (is_totally_ordered(item) and item == item):
            give_up(*ORDER)
        if not found:
            best, best_rank, found = item, rank, True
        elif key is None:
            if is_unordered(items) and may_differ_in_type(item, best) and item == best:
                give_up(*ORDER)
            best = choose(beats(item, best), item, best)
        elif beats(rank, best_rank):
            best, best_rank = item, rank
    return best if found or default is MISSING else default


@emits
def choose(c: Context, condition: Value, a: Value, b: Value) -> Value:
    """`a if condition else b`, with no branch to mispredict."""
    return static_types.select(c, operators.truth(c, condition), a, b)


@rewrite(symmetries.lesser)
def lesser(a: Any, b: Any) -> Any:
    if are_made_of_ints(a, b):
        return choose(a < b, a, b)
    return a if symmetries.precedes(a, b) else b


@emits
def are_made_of_ints(c: Context, a: Value, b: Value) -> Value:
    """In tuples of one shape."""
    return Const(laws.is_made_of_ints(c, static_types.join(c, a, b)))


@primitive(sorted)
def sorted_(c: Context, items: Value, *, key: Value = NONE, reverse: Value = _FALSE) -> Value:
    def plain(items: Value) -> Value:
        is_usual = key == NONE and laws.is_totally_ordered(c, items)
        if not (is_usual and isinstance(items, Tuple) and len(items.items) <= _LONGEST_NETWORK):
            return c.call(Const(_sorted), [items, key, reverse])
        row = list(items.items)  # a few items stay in registers
        for end in range(1, len(row)):
            for i in range(end, 0, -1):
                swap = c.call(Const(_out_of_order), [row[i - 1], row[i], reverse])
                pair = row[i], row[i - 1]
                row[i - 1], row[i] = choose(c, swap, *pair), choose(c, swap, *pair[::-1])
        return sequences.make(c, row, list)

    c.call(Const(_demand_flag), [reverse])
    unordered = key == NONE and not iteration.is_ordered(c, items)
    row = iteration.collect(c, iteration.in_any_order(c, items) if unordered else items)
    result = cases(c, [row], plain)
    if unordered and _may_tie(c, row):
        c.call(Const(_demand_no_ties), [result])
    return result


def _demand_flag(reverse: Any) -> None:
    """What else it may be depends on the version of Python."""
    if not (type(reverse) is bool or (type(reverse) is int and abs(reverse) < 1 << 31)):
        give_up("reverse= is given something other than a bool", "Put bool(...) round it")


def _may_tie(c: Context, row: Value) -> bool:
    element = static_types.element_of(c, row) if isinstance(row, Tuple) else row
    return not laws.is_totally_ordered(c, row) or bool(element and laws.may_mix_types(c, element))


def _demand_no_ties(row: list[Any]) -> None:
    """Those would stay in the order that they came in."""
    for a, b in itertools.pairwise(row):
        if not (a < b or b < a):
            give_up(*ORDER)


def _sorted(items: Any, key: Any, reverse: Any) -> list[Any]:
    result = list(items)
    _sort(result, result if key is None else [key(item) for item in result], reverse)
    return result


@rewrite((list, "sort"))
def sort(items: list[Any], *, key: Any = None, reverse: Any = False) -> None:
    _demand_flag(reverse)
    if key is None and is_unordered(items):  # its order is still not known afterwards
        sorted(items)
        return
    if key is None:
        _sort(items, items, reverse)
        return
    row = tuple(items)
    items.clear()  # this is how the list looks to `key`
    row = tuple(_sorted(row, key, reverse))
    assert not items
    items.extend(row)


def _sort(items: list[Any], ranks: list[Any], reverse: Any) -> None:
    """By insertion, which is stable, and quick on a few items."""
    for end in range(len(items)):
        item, rank, place = items[end], ranks[end], end
        while place and _out_of_order(ranks[place - 1], rank, reverse):
            items[place], ranks[place] = items[place - 1], ranks[place - 1]
            place -= 1
        items[place], ranks[place] = item, rank
    if not is_totally_ordered(ranks):
        _demand_order(ranks, reverse)


def _demand_order(ranks: list[Any], reverse: Any) -> None:
    """All stable sorts agree if the items fall into runs of ties, each less than all later runs."""
    for first in range(len(ranks)):
        is_later_run = False
        for second in range(first + 1, len(ranks)):
            a, b = ranks[first], ranks[second]
            is_later_run = is_later_run or bool(_out_of_order(b, ranks[second - 1], reverse))
            if _out_of_order(a, b, reverse) or bool(_out_of_order(b, a, reverse)) != is_later_run:
                reason = "it sorts items whose order is not total"
                give_up(reason, "Sort with a key that gives ints or tuples")


def _out_of_order(a: Any, b: Any, reverse: Any) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        assert a == a and b == b  # where NaN ends up depends on the method
    return a < b if reverse else b < a
