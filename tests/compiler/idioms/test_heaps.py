import random
from heapq import heapify, heappop, heappush

from tests.compiler.harness import check

_random = random.Random(0)
ROWS = [tuple(_random.choices(range(5), k=size)) for size in range(12) for _ in range(6)]


def test_a_heap_has_its_items_just_where_python_has_them():
    def each(row):
        pushed, whole = [], list(row)
        for item in row:
            heappush(pushed, (item, -len(pushed) % 2))
        heapify(whole)
        before = tuple(pushed), tuple(whole)
        return before, heappop(pushed), heappop(whole), pushed, whole

    check(each, ROWS)
