"""in, count, index, * and comparison, for tuples, lists and ranges."""

import operator
from collections import deque
from typing import Any

import numpy as np

from zermelo.compiler.idioms.tools import give_up, matches, members
from zermelo.compiler.operations.rewrites import rewrite

_ROWS = (tuple, list, range, deque)


@rewrite((object, operator.contains))
def contains(items: Any, wanted: Any) -> bool:
    if isinstance(items, np.ndarray) and items.ndim > 1:
        return bool((items == wanted).any())
    for item in members(items):  # noqa: SIM110
        if matches(item, wanted):
            return True
    return False


@rewrite((bytes, operator.contains), (bytearray, operator.contains))
def bytes_contains(items: bytes, wanted: Any) -> bool:
    byte = operator.index(wanted)
    assert 0 <= byte < 256
    return bool(contains(items, byte))


@rewrite((range, operator.contains))
def range_contains(items: range, wanted: Any) -> Any:
    if type(wanted) not in (int, bool) or len(items) < 2:
        return contains(items, wanted)
    place, between = divmod(wanted - items[0], items[1] - items[0])
    return between == 0 and 0 <= place < len(items)


@rewrite(*[(cls, "count") for cls in _ROWS])
def count(items: Any, wanted: Any) -> int:
    total = 0
    for item in members(items):
        total += matches(item, wanted)
    return total


@rewrite(*[(cls, "index") for cls in _ROWS])
def index(items: Any, wanted: Any, start: int = 0, stop: int | None = None) -> int:
    if (start := operator.index(start)) < 0:
        start = max(start + len(items), 0)
    for place, item in enumerate(items[:stop] if stop is not None else items):
        if place >= start and matches(item, wanted):
            return place
    raise ValueError


@rewrite((list, operator.add))
def joined(a: Any, b: Any) -> list[Any]:
    """For lists whose order is not known."""
    result = list(a)
    result.extend(b)
    return result


@rewrite((tuple, operator.mul))
def repeated_tuple(items: Any, times: int) -> tuple[Any, ...]:
    return tuple(repeated_list(items, times))


@rewrite((list, operator.mul))
def repeated_list(items: Any, times: int) -> list[Any]:
    if isinstance(times, np.generic):
        give_up("a sequence is multiplied by a NumPy integer", "Put int(...) round it")
    return [item for _ in range(times) for item in items]


@rewrite((tuple, "compare"))
def compare(a: Any, b: Any, op: Any) -> Any:
    for x, y in zip(a, b):
        if not matches(x, y):
            return op is operator.ne or (op is not operator.eq and op(x, y))
    return bool(op(len(a), len(b)))
