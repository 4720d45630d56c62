"""Bools, floats and NumPy's numbers."""

import enum
import math
import operator

import numpy as np
import pytest
from tests.compiler.harness import SMALL, check, check_bails_out

BOOLS = [False, True]
FLOATS = [0.0, -0.0, 0.5, -1.5, 2.5, 3.0, 1e300, -1e-300, math.inf, math.nan]
PLACES = range(len(FLOATS))
NUMPY = [np.int8, np.uint8, np.int16, np.int32, np.uint32, np.int64, np.uint64]


def extremes(cls):
    limits = np.iinfo(cls)
    return [cls(n) for n in sorted({limits.min, limits.min + 1, 0, 1, 3, 100, limits.max})]


def test_bools_stay_bools_only_under_bitwise_operators():
    def each(a, b):
        return a & b, a | b, a ^ b, a + b, a - b, a * b, -a, ~a, +a, abs(a), a << b, a**b, a > b

    check(each, BOOLS, BOOLS)


def test_a_bool_among_ints_is_0_or_1():
    check(lambda a, n: (a & n, a + n, n * a, a == n, a < n, (4, 5)[a], min(a, n)), BOOLS, SMALL)


def test_and_and_or_give_an_operand():
    check(lambda a, n: (a and n, a or n, n and a, n or None, not n, n and 0.5), BOOLS, SMALL)


def test_floats_with_zeros_infinities_and_nan():
    def each(i, j):
        a, b = FLOATS[i], FLOATS[j]
        return a + b, a - b, a * b, -a, abs(a), a < b, a <= b, a == b, a != b, bool(a), max(a, b)

    check(each, PLACES, PLACES)


def test_true_division():
    check(lambda i, j: FLOATS[i] / FLOATS[j], PLACES, PLACES)
    check(lambda a, b: a / b, [*SMALL, 2**53, -(2**53)], SMALL)


def test_ints_among_floats():
    check(lambda n, i: (n + FLOATS[i], n < FLOATS[i], n == FLOATS[i], float(n)), SMALL, PLACES)


def test_a_large_int_is_not_rounded_by_a_float_on_another_path():
    check(lambda n, c: n if c else 0.5, [2**53 + 1, 2**63 - 1], BOOLS)


@pytest.mark.parametrize(
    "function", [lambda n: n == 2.0**53, lambda n: n > 2.0**53, lambda n: n / 3, float]
)
def test_an_int_that_a_float_would_round_is_left_to_python(function):
    check_bails_out(function, [2**53 - 1, 2**53, 2**53 + 1, -(2**62) - 1], saying="53 bits")


def test_each_way_to_round():
    def each(n):
        return int(n / 2), round(n / 2), math.floor(n / 2), math.ceil(n / 2), round(n), int(n > 0)

    check(each, range(-7, 8))


def test_a_float_too_large_for_an_int_is_left_to_python():
    check_bails_out(lambda i: int(FLOATS[i]), PLACES, saying="too large")


@pytest.mark.parametrize("cls", NUMPY)
def test_numpys_integers_wrap(cls):
    def each(a, b):
        return (
            a + b,
            a - b,
            a * b,
            a & b,
            a | b,
            a ^ b,
            -a,
            ~a,
            abs(a),
            a < b,
            int(a),
            a << 3,
            a >> 1,
        )

    check(each, extremes(cls), extremes(cls), bits=128 if cls is np.uint64 else 64)


@pytest.mark.parametrize("cls", [np.int8, np.uint8, np.int64])
def test_numpys_division_and_powers(cls):
    divisors = [n for n in extremes(cls) if n]
    check(lambda a, b: (a // b, a % b, a**3, 2 ** (b & 15)), extremes(cls), divisors)


def test_a_python_int_must_fit_the_numpy_integer_that_it_meets():
    check(lambda a, n: (a + n, n - a), extremes(np.uint8), [-1, 0, 200, 255, 256])
    check(lambda a, n: (a == n, a < n), extremes(np.uint8), [-1, 0, 255, 256])


@pytest.mark.parametrize(("one", "other"), [(np.int8, np.uint8), (np.int32, np.uint32)])
def test_numpys_integers_of_two_classes_are_promoted(one, other):
    check(lambda a, b: (a + b, a * b, a / (b | 1), a < b), extremes(one), extremes(other))


def test_a_conversion_wraps_numpys_integers_but_not_pythons():
    check(lambda a: np.uint8(a), extremes(np.int32))
    check(lambda n: (np.uint8(n), np.int64(n).item()), [-1, 0, 255, 256])


def test_numpys_bools_are_logical():
    def each(a, b):
        x, y = a > 0, b > 0
        return x, ~x, x + y, x * y, x & y, x + 1, x is True, sum([x, y])

    check(each, extremes(np.int8), extremes(np.int8))


class Size(enum.IntEnum):
    SMALL = 1
    LARGE = 5


class Rights(enum.IntFlag):
    SHORT = 1
    LONG = 2


def test_a_member_of_an_int_enum_is_an_int():
    check(lambda s, n: (s + n, n * s, s == n, s < n, -s, "abcdef"[s], s & n), Size, SMALL)


def test_flags_combine_and_compare():
    flags = [Rights(n) for n in range(4)]
    check(lambda a, b, n: (a | b, a & ~b, bool(a & Rights.LONG), a == n), flags, flags, range(3))


def test_the_operator_module():
    ops = (operator.add, operator.xor, operator.lt)
    check(lambda i, a, b: ops[i](a, b), range(3), SMALL, SMALL)
