"""The methods that change a list."""

import operator
import random
from collections import deque
from typing import Any

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases
from zermelo.compiler.core.values import Value
from zermelo.compiler.idioms.tools import give_up, holds_equals, is_unordered, unordered
from zermelo.compiler.operations import lists, numbers
from zermelo.compiler.operations.rewrites import emits, primitive, rewrite


@primitive((list, "append"), (deque, "append"))
def append(c: Context, items: Value, item: Value) -> None:
    lists.append(c, lists.changeable(c, items), item)


@emits
def shorten(c: Context, items: Value, length: Value) -> None:
    count = numbers.as_index(c, length)
    cases(c, [items], lambda plain: lists.shorten(c, lists.changeable(c, plain), count))


@rewrite((list, "extend"), (deque, "extend"))
def extend(items: list[Any], more: Any) -> None:
    for item in list(more) if isinstance(more, list | deque) else more:  # it may be the same list
        items.append(item)


@rewrite((list, "__iadd__"))
def add_in_place(items: list[Any], more: Any) -> list[Any]:
    extend(items, more)
    return items


@rewrite(*[(cls, "clear") for cls in (list, dict, deque)])
def clear(items: Any) -> None:
    shorten(items, 0)


@rewrite((list, "pop"), (list, operator.delitem))
def pop(items: list[Any], place: int = -1) -> Any:
    place = operator.index(place)
    item, last = items[place], len(items) - 1
    for gap in range(place + last + 1 if place < 0 else place, last):
        items[gap] = items[gap + 1]
    shorten(items, last)
    return item


@rewrite((list, "remove"))
def remove(items: list[Any], item: Any) -> None:
    row = unordered(items) if is_unordered(items) and not holds_equals(items) else items
    pop(row, row.index(item))


@rewrite((list, "insert"))
def insert(items: list[Any], place: int, item: Any) -> None:
    place = operator.index(place)
    set_slice(items, place, place, None, (item,))


@primitive(random.shuffle)
def shuffle(c: Context, items: Value) -> None:
    """Any order will do, since nothing may depend on it from now on."""
    if (items := lists.changeable(c, items)).cls is not list:
        raise c.bail_out("shuffle() is given something other than a list", "Take it out")
    lists.shuffle(c, c.facts.lists[items.site])


@rewrite((list, "reverse"))
def reverse(items: list[Any]) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


@rewrite((list, "set slice"))
def set_slice(items: list[Any], lower: Any, upper: Any, step: Any, new: Any) -> None:
    if step is not None:
        give_up("assigning to a slice with a step is not compiled", "Assign each item in a loop")
    middle = tuple(new)
    start = 0 if lower is None else len(items[:lower])
    tail = items[len(items) if upper is None else max(start, len(items[:upper])) :]
    shorten(items, start)
    extend(items, middle)
    extend(items, tail)
