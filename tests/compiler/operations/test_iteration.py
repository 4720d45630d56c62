"""Python raises if a set, a dict or a deque changes under its iterator. So those are refused."""

from collections import deque

import pytest
from tests.compiler.harness import SMALL, check


@pytest.mark.parametrize(
    "walk", [iter, reversed, lambda items: map(abs, items), lambda items: (n for n in items)]
)
def test_a_dict_that_grows_before_its_iterator_is_used(walk):
    def keys(n):
        table = {0: n, 1: 2}
        waiting = walk(table)
        table[n] = 3
        return list(waiting)

    check(keys, SMALL)


def test_a_set_that_does():
    def total(n):
        items = {0, 1}
        waiting = (item for item in items)
        items.add(n)
        return sum(waiting)

    check(total, SMALL)


def test_a_generator_function_starts_only_when_it_is_used():
    def walk(items):
        yield from items

    def keys(n):
        table = {0: n}
        waiting = walk(table)
        table[n] = 3
        return list(waiting)

    check(keys, SMALL)


def test_a_deque_that_grows_during_a_loop_backwards():
    def grown(n):
        queue = deque([0, 1, 2])
        for item in reversed(queue):
            if item == n:
                queue.append(7)
        return queue

    check(grown, SMALL, may_bail_out=lambda bailout, n: n == 0)
