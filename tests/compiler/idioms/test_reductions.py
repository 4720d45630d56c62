import functools
import math
import operator
from typing import NamedTuple

import numpy as np
import pytest
from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out
from zermelo.model.symmetries import lesser

each_kind = pytest.mark.parametrize("rows", [BOARDS, ROWS], ids=["fixed", "varying"])


class Pair(NamedTuple):
    left: tuple
    right: int


@each_kind
def test_any_and_all(rows):
    def each(row, n):
        return any(row), all(row), any(x == n for x in row), all([x > n for x in row if x])

    check(each, rows, SMALL)


def test_any_and_all_stop_early():
    check(lambda row: (any(6 // x > 2 for x in row), all(6 // x > 2 for x in row)), ROWS)


def test_any_within_all():
    lines = [[0, 1], [2, 3], [0, 3]]
    check(lambda b, n: any(all(b[i] == n for i in line) for line in lines), BOARDS, SMALL)


@each_kind
def test_min_and_max(rows):
    check(lambda row, n: (min(row), max(x - n for x in row), min(n, 2, len(row))), rows, SMALL)
    check(lambda row: (min(row, default=None), max((x for x in row if x > 2), default=0)), rows)


@each_kind
def test_the_first_of_equals_wins(rows):
    def each(row):
        pairs = list(enumerate(row))
        return min(pairs, key=lambda p: p[1]), max(pairs, key=operator.itemgetter(1)), max(1, True)

    check(each, rows)


@each_kind
def test_min_and_max_of_tuples_and_named_tuples(rows):
    def each(a, b):
        return min(a, b, a[::-1]), max(Pair(row, len(a)) for row in (a, b)), min([a, b])

    check(each, rows, rows)


def test_min_of_constants_is_a_constant():
    check(lambda row: row[:: min(2, 3)], BOARDS)


@each_kind
def test_sorted(rows):
    check(lambda row: (sorted(row), sorted(-x for x in row), sorted(row * 3, reverse=True)), rows)


@each_kind
@pytest.mark.parametrize("reverse", [False, True])
def test_sorting_is_stable(rows, reverse):
    def each(row):
        pairs = list(enumerate(row))
        pairs.sort(key=lambda pair: pair[1] % 2, reverse=reverse)
        return pairs, sorted([1, True, len(row) > 2, 0], reverse=reverse)

    check(each, rows)


def test_a_list_looks_empty_to_the_key_that_sorts_it():
    def by_count(row):
        items, others = list(row), list(row)
        items.sort(key=items.count)
        return items, sorted(others, key=others.count), max(range(4), key=row.__getitem__)

    check(by_count, BOARDS)


def test_arguments_that_python_rejects_are_left_to_it():
    check(lambda n: max(n, 2, default=0) if n > 1 else sum("ab", "") if n else 0, SMALL)


def test_sorted_tuples_and_strings():
    check(lambda a, b: (sorted([a, b, a[1:]]), sorted("bca"[x % 3] for x in a)), ROWS, BOARDS)


@each_kind
def test_reduce_and_prod(rows):
    def each(row):
        return math.prod(row), functools.reduce(lambda a, b: 2 * a - b, row, 1)

    check(each, rows)
    check(lambda row: functools.reduce(operator.xor, row), rows)


def test_reverse_must_be_a_flag():
    check(lambda row, n: sorted(row, reverse=n), ROWS, [0, 2])
    check_bails_out(lambda row: sorted(row, reverse=np.int8(1)), ROWS, saying="reverse=")


def test_the_lesser_of_two_images_is_the_same_as_in_python():
    def each(a, b):
        with_none = (None if a else b, 1), (b, a)
        return lesser((a, (b, True)), (b, (a, False))), lesser(*with_none), lesser(a, b)

    check(each, [-1, 0, 1, 2], [-1, 0, 1, 2])
