"""Indexes, slices and joins."""

import pytest
from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out

BOUNDS = [None, -(2**63), -6, -4, -1, 0, 1, 3, 4, 6, 2**63 - 1]
SEQUENCES = {"fixed": BOARDS, "varying": ROWS}
each_kind = pytest.mark.parametrize("rows", SEQUENCES.values(), ids=SEQUENCES)


@each_kind
def test_an_index_may_count_from_the_end(rows):
    check(lambda row, i: row[i], rows, [*range(-6, 6), 2**63 - 1, -(2**63)])
    check(lambda row: (row[-1], row[0], row[True]), rows)


@each_kind
def test_an_index_wider_than_a_word_is_out_of_range(rows):
    check(lambda row, i: (row[:i], row[i]), rows, [1, 2**64 + 1, -(2**64)], bits=128)


@each_kind
@pytest.mark.parametrize("step", [None, 1, 2, -1, -3])
def test_a_slice_is_clamped(rows, step):
    check(lambda row, a, b: row[a:b:step], rows, BOUNDS, BOUNDS)


@each_kind
def test_constant_slices(rows):
    check(lambda row: (row[1:], row[:-1], row[::-1], row[1::2], row[9:], list(row)[-2:]), rows)


def test_a_slice_of_at_most_one_item():
    ragged = ((1,), (1, 2), 3, None)
    check(lambda n: ragged[: n & 1], range(4))
    check(lambda n: "abc"[3 : n + 1], range(4))
    check(lambda board, n: board[4 : 4 + (n & 1)], BOARDS, range(4))


def test_a_slice_of_a_list_of_unlike_constants():
    check(lambda n: [(1,), (1, 2), 3, None][n:], SMALL)
    check(lambda n: [(1,), (1, 2)][:n] + [(3, 4, 5)], SMALL)


def test_a_slice_that_is_kept_in_a_table():
    halves = (slice(0, 2), slice(2, None))
    check(lambda board: [board[half] for half in halves], BOARDS)


def test_a_step_must_be_constant():
    check_bails_out(lambda row, step: row[::step], BOARDS, [1, 2], saying="step is not constant")


@each_kind
def test_joins(rows):
    check(lambda a, b: (a + b, (*a, None, *b), a + (), [*a] + [9], a * 2, 2 * [*b]), rows, rows)


def test_a_tuple_and_a_list_do_not_join():
    check(lambda a, n: a + ([1] if n else (1,)), BOARDS, [0, 1])


def test_repeating_by_a_number_found_at_run_time():
    check(lambda row, n: (row * n, [None] * n, n * "ab"), ROWS, SMALL)


def test_ranges():
    def each(a, b, step):
        numbers = range(a, b, step)
        return list(numbers), len(numbers), bool(numbers), 2 in numbers, list(reversed(numbers))

    check(each, SMALL, SMALL, [-2, -1, 0, 1, 3])


def test_a_range_is_indexed():
    check(lambda n, i: (range(n)[i], range(1, 9, 2)[i]), SMALL, SMALL)


def test_a_vast_range_may_be_left_early():
    check(lambda n: next(i for i in range(10**20) if i * i > n), SMALL, bits=128)


@each_kind
def test_unpacking(rows):
    def spread(row):
        first, *middle, last = row
        middle.append(first)
        return first, middle, last

    def exact(row):
        (a, b), [c, d] = row[:2], row[2:]
        return d, c, b, a

    check(spread, rows)
    check(exact, rows)


def test_unpacking_a_generator_and_a_string():
    def unpacked(row):
        a, b = (x + 1 for x in row if x)
        c, d = "xy"
        return a, b, c, d

    check(unpacked, BOARDS)


def test_an_item_of_another_class_is_spliced_at_a_place_that_cannot_reach_the_end():
    check(lambda p, at: p[:at] + (None,) + p[at + 1 :], BOARDS, range(2))
    check(lambda p, at: p[:at] + (at > 0,) + p[at + 1 :], BOARDS, range(2))


def test_an_index_that_can_take_only_two_values_chooses_between_those_items():
    def halves(a, b, side):
        p = (a, (b, a)), (b, (a, 2 * b)), side & 1
        return p[p[2]], p[1 - p[2]], p[1 + p[2]], (a, b, a + b)[(side & 1) - 1], (a, b)[side]

    check(halves, SMALL, [0, 5], [-2, -1, 0, 1, 2])
