"""A deque as a queue or a stack."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import Value
from zermelo.compiler.idioms.tools import behind, new_empty, while_unchanged
from zermelo.compiler.operations import lists, sequences
from zermelo.compiler.operations.rewrites import primitive, rewrite


@rewrite(deque)
def deque_(items: Any = ()) -> Any:
    queue = new_empty(deque)
    queue.extend(items)
    return queue


@primitive((deque, "popleft"))
def popleft(c: Context, queue: Value) -> Value:
    items = lists.changeable(c, queue)
    c.require(c.b.icmp_signed(">", lists.length(c, items), c.integer(0)), "a deque is empty")
    first = sequences.item(c, items, c.integer(0))
    lists.drop_first(c, items)
    return first


@rewrite((deque, "pop"))
def pop(queue: Any) -> Any:
    return behind(queue).pop()


@rewrite((deque, "appendleft"))
def appendleft(queue: Any, item: Any) -> None:
    behind(queue).insert(0, item)


@rewrite((deque, "__iter__"))
def iterate(queue: Any) -> Iterator[Any]:
    return while_unchanged(queue, behind(queue))
