"""Sets that the rules build."""

import pytest
from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out

CORNERS = frozenset({0, 3})


def test_add_remove_discard_and_update():
    def changed(row, n):
        items = {*row, 9}
        items.add(n)
        items.discard(1)
        done = items.update(row[:1], [7])
        items.remove(2)
        return items, done, len(items), n in items

    check(changed, ROWS, SMALL)


def test_operators():
    def each(row, other):
        a, b = set(row), {x + 1 for x in other}
        return a | b, a & b, a - b, a ^ b, a <= b, a < b, a >= b, a > b, a == b, a != b

    check(each, ROWS, ROWS)


def test_methods_take_any_iterable():
    def each(row, b):
        a = set(row)
        tests = a.isdisjoint(b), a.issubset(b), a.issuperset(b)
        return a.union(b), a.intersection(b), a.difference(b), tests

    check(each, ROWS, ROWS)


def test_operators_in_place_change_the_one_set():
    def changed(row, other):
        items = alias = set(row)
        items |= {5, 6}
        items -= {6}
        items &= {*other, 5}
        return alias

    check(changed, ROWS, ROWS)


def test_with_a_constant_frozenset():
    def each(row):
        return (
            CORNERS & set(row),
            set(row) - CORNERS,
            CORNERS <= set(row),
            frozenset(row) == CORNERS,
        )

    check(each, ROWS)


def test_uses_to_which_the_order_cannot_matter():
    def each(row):
        items = set(row)
        totals = sum(items), sum(x * y for x in items for y in items), max(items, default=None)
        return sorted(items), totals, any(x > 2 for x in items), {x // 2 for x in items}

    check(each, ROWS)


@pytest.mark.parametrize(
    "use",
    [
        lambda items: list(items),
        lambda items: [x for x in items],
        lambda items: next(iter(items)),
        lambda items: min(items, key=lambda x: x % 2),
        lambda items: sum(((x,) for x in items), ()),
        lambda items: any((last := x) >= 0 for x in items) and last,
        lambda items: (log := []) or any(log.append(x) for x in items) or log,
    ],
)
def test_uses_that_would_show_the_order_are_left_to_python(use):
    check_bails_out(lambda row: use({8 - x for x in row}), BOARDS, saying="the order of a set")


def test_an_intersection_keeps_the_one_of_two_equal_items_that_python_keeps():
    def each(n):
        items = {1, n}
        items &= {n > 0}
        return {1, n} & {n > 0}, {n > 0} & {1, n}, {n}.intersection([False, True]), items

    check(each, SMALL)


def test_a_set_may_be_taken_from_itself():
    def emptied(row):
        items = set(row)
        items -= items
        return items

    check(emptied, ROWS)


def test_a_generator_sees_the_set_that_it_is_changing():
    def changed(n):
        gained, lost = {0, n}, {0, 1, 2, n}
        gained.update(x + 1 for x in (0, 1, 2) if x in gained)
        lost.difference_update(x + 1 for x in (0, 1, 2) if x in lost)
        return gained, lost

    check(changed, SMALL)


def test_so_one_that_walks_a_set_may_not_look_at_it():
    def blind(row):
        items = {9}
        items.update(x + 1 for x in set(row))
        return items

    def looking(row):
        items = set()
        items.update(x for x in set(row) if x + 1 not in items)
        return items

    check(blind, ROWS)
    check_bails_out(looking, ROWS, saying="the order of a set")


def test_an_intersection_takes_no_more_from_a_generator_than_python_does():
    def rest(n):
        stack = [0, 1, 2, 3]
        return {n}.intersection(stack.pop() for _ in range(4)), stack

    check(rest, SMALL)
