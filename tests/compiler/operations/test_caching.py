"""Cached functions, which are compiled without their caches."""

from dataclasses import dataclass
from functools import cache, cached_property

from tests.compiler.harness import SMALL, check, check_bails_out


def test_a_cached_list_may_be_read_and_its_copy_changed():
    @cache
    def steps(n):
        found = []
        for step in range(n):
            found.append(step)
        return found

    def longer(n):
        mine = list(steps(n))
        mine.append(9)
        return mine, sum(steps(n))

    check(longer, SMALL)


def test_a_cached_list_may_not_be_changed():
    @cache
    def steps(n):
        return n, [n]

    def changed(n):
        steps(n)[1].append(9)
        return len(steps(n)[1])

    check_bails_out(changed, SMALL, saying="changes a result that is cached")


def test_nor_may_that_of_a_cached_property():
    @dataclass(frozen=True)
    class Heap:
        size: int

        @cached_property
        def takes(self):
            return [1, self.size]

    def changed(n):
        heap = Heap(n)
        heap.takes.pop()
        return len(heap.takes)

    check_bails_out(changed, SMALL, saying="changes a result that is cached")


def test_a_cached_generator_is_refused():
    @cache
    def steps(n):
        yield from range(n)

    check_bails_out(lambda n: sum(steps(n)) + sum(steps(n)), SMALL, saying="would be used up")


def test_a_cache_inside_the_rules_remembers():
    def remembered(a, b):
        items = []

        @cache
        def size(n):
            return n + len(items)

        items.append(size(a))
        return size(b)

    check(remembered, SMALL, SMALL)
