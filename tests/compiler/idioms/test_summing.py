"""Each Python rounds a sum in its own way, and the machine code must round as this one does."""

import enum
import math

import numpy as np
import pytest
from tests.compiler.harness import BOARDS, ROWS, check, check_bails_out

FLOATS = [0.1, 1.0, 1e16, -1e16, -0.0, 1.5e308, math.inf]


class Piece(enum.IntEnum):
    PAWN = 1


@pytest.mark.parametrize("rows", [BOARDS, ROWS], ids=["fixed", "varying"])
def test_ints_bools_and_tuples(rows):
    def each(row):
        return sum(row), sum(x > 1 for x in row), sum(row, 0.5), sum(((x,) for x in row), ())

    check(each, rows)


@pytest.mark.parametrize("rows", [BOARDS, ROWS], ids=["fixed", "varying"])
def test_tenths(rows):
    check(lambda row: (sum(x / 10 for x in row * 3), sum([x / 7 for x in row], 0.1)), rows)


def test_floats_that_cancel_overflow_or_are_zero():
    def each(*places):
        return sum(FLOATS[i] for i in places), sum([FLOATS[i] for i in places], -0.0)

    check(each, *[range(len(FLOATS))] * 4)


@pytest.mark.parametrize("other", [1, True, Piece.PAWN, np.int64(1), np.float64(1)], ids=repr)
def test_another_class_of_number_among_floats(other):
    def each(n):
        big, small = n * 1e16, n * 0.75
        return (
            sum([other, big, small, -big]),
            sum([big, other, -big]),
            sum([big, small, other, small, -big]),
            sum([big, small, -big], other),
        )

    check(each, range(3))


def test_ints_and_floats_in_any_order():
    def each(*places):
        return sum(FLOATS[i] if i < 4 else i for i in places)

    check(each, *[range(6)] * 4)


def test_floats_after_ints_that_are_wider_than_a_word():
    def each(bits):
        wide, big = 1 << bits, bits * 1e16
        return sum([wide, -wide, big, 1.0, -big]), sum([wide, wide, -wide, -wide, big, 1.0, -big])

    check(each, [3, 61, 62, 63, 70], bits=128)


def test_floats_after_constants_that_outgrow_a_word():
    def each(n):
        half = 2**62
        return sum([half, half, -half, -half, n * 1e16, 1.0, n * -1e16])

    check(each, range(3))


def test_floats_from_a_set_compile_only_if_no_order_can_round():
    check(lambda row: sum({x / 4 for x in row}), ROWS)
    check_bails_out(lambda row: sum({x / 10 for x in row}), ROWS, saying="order")
    check_bails_out(lambda n: sum({n * 1e16, n * -1e16, 1.0}), range(4), saying="order")
