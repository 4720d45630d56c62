"""`heapq`. The rules can see a heap's order, so each item ends just where Python puts it."""

import heapq
from typing import Any

from zermelo.compiler.operations.rewrites import rewrite


@rewrite(heapq.heappush)
def push(heap: list[Any], item: Any, /) -> None:
    assert type(heap) is list
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


@rewrite(heapq.heappop)
def pop(heap: list[Any], /) -> Any:
    assert type(heap) is list
    least = heap.pop()
    if heap:
        least, heap[0] = heap[0], least
        _sink(heap, 0)
    return least


@rewrite(heapq.heapify)
def heapify(heap: list[Any], /) -> None:
    assert type(heap) is list
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def _rise(heap: list[Any], top: int, place: int) -> None:
    while place > top and heap[place] < heap[parent := (place - 1) >> 1]:
        heap[place], heap[parent], place = heap[parent], heap[place], parent


def _sink(heap: list[Any], top: int) -> None:
    """All the way to a leaf, and then back up as far as it belongs."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child], place = heap[child], heap[place], child
    _rise(heap, top, place)
