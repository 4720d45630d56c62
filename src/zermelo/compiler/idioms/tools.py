"""Primitives that rewrites share."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.values import (
    Const,
    Int,
    List,
    Stream,
    Tuple,
    Value,
    can_change,
    classes_of,
    constants_of,
    describe,
)
from zermelo.compiler.operations import comparison, iteration, laws, lists, operators
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, inherits
from zermelo.compiler.operations.rewrites import emits
from zermelo.compiler.operations.special import defines
from zermelo.model import records

MISSING: Any = object()  # an argument that was not given
matches = emits(comparison.matches)
any_order = emits(iteration.in_any_order)
members = emits(iteration.members)


@emits
def give_up(c: Context, reason: Const, advice: Const) -> None:
    """Leave this position to the interpreter."""
    raise c.bail_out(reason.obj, advice.obj)


@emits
@by_cases
def is_iterator(c: Context, value: Value) -> Value:
    return Const(isinstance(value, Stream) and not value.view)


@emits
def new_empty(c: Context, cls: Const) -> Value:
    """A dict or a deque. Behind each is a list."""
    return lists.in_memory(c, c.site("empty"), Tuple(()), cls.obj)


@emits
@by_cases
def behind(c: Context, container: Value) -> Value:
    """The list behind a set, a dict or a deque that is about to be changed."""
    items = lists.changeable(c, container)
    return List(items.site, list, items.ir)


@emits
@by_cases
def unordered(c: Context, items: Value) -> Value:
    """A list, for a change that means the same in whatever order its items are."""
    return replace(lists.changeable(c, items), in_any_order=True)


@emits
def hashed(c: Context, key: Value) -> Value:
    """The key, which is about to go in a set or a dict."""
    laws.demand_key(c, key)
    return key


@emits
def is_unordered(c: Context, items: Value) -> Value:
    """Whether it is a set that the rules have built, or comes from one."""
    return Const(not iteration.is_ordered(c, items))


@emits
def is_totally_ordered(c: Context, value: Value) -> Value:
    return Const(laws.is_totally_ordered(c, value))


@emits
def holds_equals(c: Context, items: Value) -> Value:
    """Whether two of its items could be equal and yet be told apart."""
    _, *inside = lists.parts_within(c, items)
    is_plain = all(laws.is_totally_ordered(c, part) and not can_change(part) for part in inside)
    return Const(not is_plain or laws.may_mix_types(c, items))


@emits
def may_differ_in_type(c: Context, a: Value, b: Value) -> Value:
    """Whether the two could be equal and yet differ."""
    return Const(laws.may_mix_types(c, static_types.join(c, a, b)))


@emits
@by_cases
def is_built_in(c: Context, value: Value) -> Value:
    return Const(BUILT_IN.issuperset(classes_of(value)))


@emits
@by_cases
def may_be_mapping(c: Context, value: Value) -> Value:
    """Python takes anything with `keys` for one."""

    def has_keys(cls: type) -> bool:
        is_usual = inherits(cls, "__getattribute__", "__getattr__")
        return not is_usual or defines(cls, "keys") or "keys" in (records.field_names(cls) or ())

    own = (hasattr(constant, "keys") for constant in constants_of(value))
    return Const(any(map(has_keys, classes_of(value))) or any(own))


@emits
def stamp(c: Context, container: Value) -> Value:
    return Int(lists.stamp(c, lists.changeable(c, container)))


def while_unchanged(container: Any, items: Any) -> Iterator[Any]:
    """The items, for as long as a dict or a deque gains and loses none."""
    before = stamp(container)
    for item in items:
        yield item
        assert stamp(container) == before


def natural(number: Any) -> int:
    """An argument that must be an integer, and not negative."""
    count = operator.index(number)
    assert count >= 0
    return count


def folded(c: Context, function: Any, *values: Value) -> Value:
    """The result of a function that compiles only where it can be worked out beforehand."""
    if (result := fold(c, function, values)) is None:
        reason = f"{function.__name__}() of {describe(values[0])} is not compiled"
        raise c.bail_out(reason, operators.PLAINER)
    return result


@cache
def with_keywords(function: Callable[..., Any], *names: str) -> Callable[..., Any]:
    """A function whose last arguments are passed on by these names."""

    def call(*arguments: Any) -> Any:
        split = len(arguments) - len(names)
        return function(*arguments[:split], **dict(zip(names, arguments[split:])))

    return call
