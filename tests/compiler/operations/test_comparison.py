import enum
import operator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out

OPERATORS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


class Pair(NamedTuple):
    left: int
    right: int


class Side(enum.Enum):
    WHITE = 0
    BLACK = 1


@dataclass(frozen=True, order=True)
class Ranked:
    rank: int
    name: str


@dataclass(frozen=True, eq=False)
class Token:
    number: int


class Backwards(NamedTuple):
    number: int

    def __lt__(self, other):
        return self.number > other.number


def every_way(a, b):
    return [op(a, b) for op in OPERATORS]


@pytest.mark.parametrize("rows", [BOARDS, ROWS, ["", "a", "ab", "b"]])
def test_rows_compare_item_by_item(rows):
    check(every_way, rows, rows)


def test_nested_rows_and_lists():
    check(lambda a, b: every_way((a, b), (b, a)) + every_way([*a], [*b]), ROWS, BOARDS)


def test_a_named_tuple_is_a_tuple():
    check(lambda a, b: every_way(Pair(a, b), (b, 1)), SMALL, SMALL)


def test_an_ordered_dataclass():
    check(lambda a, b: every_way(Ranked(a, "x"), Ranked(b, "xy"[a % 2])), SMALL, SMALL)


def test_values_of_different_kinds_are_unequal():
    def kinds(n):
        return [n, (n,), [n], None, "a", Side.WHITE, Ranked(n, "a"), Pair(n, n), n > 0, n / 2]

    check(lambda n, i, j: kinds(n)[i] == kinds(1)[j], range(3), range(10), range(10))


def test_none_has_no_order():
    check(lambda a, b: a < b, [None, 1, 2], [None, 1])


def test_is_with_none_bools_and_enums():
    def tests(cell, flag, side):
        return cell is None, cell is not False, flag is True, side is Side.BLACK, side is cell

    check(tests, [None, 0, 1], [False, True], Side)


def test_is_between_ints_or_tuples_is_left_to_python():
    check_bails_out(lambda a, b: a is b, SMALL, SMALL, saying="Use == and !=")


def test_a_class_without_equality_is_equal_only_to_itself():
    def twice(n):
        token = Token(n)
        return token == token

    check_bails_out(twice, SMALL, saying="tests object identity")


def test_only_the_operator_that_a_class_defines_is_its_own():
    def each(a, b):
        x, y = Backwards(a), Backwards(b)
        return every_way(x, y), min(x, y), max(x, y), sorted([x, y])

    check(each, SMALL, SMALL)


def test_a_chain_stops_at_the_first_that_fails():
    check(lambda a, b: (0 <= a < b <= 4, 0 != a > 6 // a), SMALL, SMALL)


def test_numpys_numbers_are_not_none():
    cells = [None, 0.5, np.int8(1)]
    check(lambda n, i: (n == cells[i], cells[i] != n), [np.int8(0), np.int8(1)], range(3))


@dataclass(frozen=True, eq=False)
class Parity:
    number: int

    def __eq__(self, other):
        return self.number % 2 == other.number % 2

    def __gt__(self, other):
        return self.number % 2 > (other if isinstance(other, int) else other.number % 2)


def test_an_operator_that_is_missing_is_found_from_its_opposite():
    def each(a, b):
        return (
            Parity(a) != Parity(b),
            Parity(a) < Parity(b),
            a < Parity(b),
            (Parity(a),) == (Parity(b),),
        )

    check(each, SMALL, SMALL)
