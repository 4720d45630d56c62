"""Tables of constants, read at an index that is only known at run time."""

import enum
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from tests.compiler.harness import SMALL, check, check_bails_out


class Step(NamedTuple):
    rows: int
    columns: int


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


TABLES = {
    "ints": [3, -1, 4, 1],
    "a run of ints": (5, 6, 7, 8),
    "tiny ints": [1, 0, 2, 1],
    "one int throughout": [7, 7, 7],
    "ints of 64 bits": [2**63 - 1, -(2**63), 0],
    "bools": [True, False, True],
    "floats": [0.5, -0.0, 0.0],
    "fractions": [Fraction(1, 2), Fraction(1, 3), 1],
    "strings": ["up", "", "down", "up"],
    "enums": [Colour.BLUE, Colour.RED, None],
    "mixed": [1, True, 1.0, None, "a", (1, 2), [3]],
    "tuples": [(0, 1), (-1, 2), (0, 1)],
    "named tuples": [Step(0, 1), Step(-1, 2)],
    "ragged tuples": [(), (1,), (2, 3), None],
    "nested tuples": [((0, 1), "a"), ((2, 3), None)],
    "a range": range(10, 0, -3),
    "a string": "abca",
    "bytes": b"\x00\xff\x07",
    "an array": np.array([3, -1, 4]),
    "an array of bytes": np.array([3, 255, 4], np.uint8),
    "an array of bools": np.array([True, False]),
    "an array of floats": np.array([0.5, -2.0]),
    "an array of short floats": np.array([0.1, -2.0], np.float32),
    "an array of strings": np.array(["a", "bc"]),
    "an array with a stride": np.arange(12).reshape(4, 3)[::-1, 1],
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_an_item_keeps_its_value_and_its_class(table):
    check(lambda i: (table[i], len(table)), range(-8, 9))


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_loop_meets_every_item(table):
    check(lambda n: [item for i, item in enumerate(table) if i != n], range(3))


def test_wide_integers_need_wide_code():
    table = [2**64 - 1, 5, -(2**100)]
    check(lambda i: table[i], range(3), bits=128)
    check_bails_out(lambda i: table[i], range(3), saying="too large")
    words = np.array([2**64 - 1, 5], np.uint64)
    check(lambda i: words[i], range(2), bits=128)


@pytest.mark.parametrize("row", [list, tuple])
def test_ragged_rows(row):
    rows = [row(items) for items in ([1, 2, 3], [], [4], [5, 6])]

    def read(i, j):
        return len(rows[i]), sum(rows[i]), j in rows[i], list(rows[i][1:]), rows[i][j]

    check(read, SMALL, SMALL)


def test_ragged_rows_with_gaps():
    rows = [(1, 2), None, (3,), [4, 5, 6]]
    check(lambda i, n: [x + n for x in rows[i] or ()], range(4), SMALL)


def test_three_levels_of_lists_and_tuples():
    rays = [[[(1, 2), (3, 4)], []], [[(5, 6)]], []]
    check(lambda i: [a * b for ray in rays[i] for a, b in ray], range(3))


def test_a_row_of_a_table_is_compared_and_joined():
    rows = [[1, 2], [3], [1, 2]]
    check(lambda i, j: (rows[i] == rows[j], rows[i] + [j], rows[i] < [j, i]), range(3), range(3))


def test_large_tables():
    numbers = [n * n % 1009 for n in range(100_000)]
    pairs = [(n, -n % 7) for n in range(20_000)]
    rows = [list(range(n % 5)) for n in range(20_000)]
    words = [("a", "bc", None)[n % 3] for n in range(20_000)]

    def read(i):
        return numbers[5 * i], pairs[i], sum(rows[i]), words[i] == words[i // 2]

    check(read, [0, 1, 4, 9_999, 19_999, 20_000, -1])


def test_a_large_array():
    array = np.arange(3_000_000, dtype=np.int32).reshape(-1, 3)[:, ::-1]
    check(lambda i, j: (array[i, j], len(array[i])), [0, 77, 999_999, -1, 10**6], range(-1, 4))


def test_an_array_of_two_dimensions():
    grid = np.arange(12).reshape(3, 4)

    def read(i, j):
        return grid[i, j], grid[i][j], [x for x in grid[i]], grid.shape, j in grid[i], grid[i].sum()

    check(read, SMALL, SMALL)


def test_an_array_of_three_dimensions_indexed_by_a_pair():
    cube = np.arange(24).reshape(2, 3, 4)
    check(lambda at: [int(x) for x in cube[at]], [(0, 0), (1, 2), (-1, 1), (2, 0)])


def test_a_constant_slice_of_an_array():
    grid = np.arange(12).reshape(3, 4)
    check(lambda i: (grid[:, 1][i], grid[1:][0, i], grid.T[i, 0], grid[i].tolist()), range(3))


def test_an_array_is_not_indexed_by_a_tuple_within_a_tuple_or_by_a_bool():
    grid = np.arange(12).reshape(3, 4)
    check_bails_out(lambda i: len(grid[(0, i), 1]), range(3), saying="one int for each dimension")
    check_bails_out(lambda b: len(grid[b]), [False, True], saying="one int for each dimension")


def test_members_of_a_large_enum_are_told_apart():
    members = list(enum.Enum("Square", [f"S{n}" for n in range(200)]))

    def same(i, j):
        return members[i] is members[j], members[i] == members[j], members[i] != members[j]

    check(same, [0, 7, 199], [0, 7, 199])


def test_a_table_cannot_be_changed():
    table = [1, 2, 3]

    def scribble(i):
        table[i] = table[i]

    check_bails_out(scribble, range(3), saying="made outside the method")


@pytest.mark.parametrize("odd", [7, -300, 2**70, True, None])
def test_tables_that_a_loop_reads_at_one_index_keep_their_own_items(odd):
    images = [[(n * factor) % 101 for n in range(100)] for factor in (1, 3, 7, 11, 13)]
    images[2][5] = odd

    def read(a, b):
        return [(image[a], image[b]) for image in images], images[3][a], images[b % 5][a]

    check(read, [-101, -100, -1, 0, 5, 99, 100], [5, 42], bits=128)
