"""Python's integers, at the edges of each width."""

import operator

import pytest
import zermelo
from tests.compiler.harness import SMALL, Raised, check, check_bails_out, check_game, outcomes
from zermelo.compiler.core.bailouts import Cause

WIDTHS = [64, 128, 256, 576]
FULL = 2**64 - 1


def edges(bits):
    """The least and the greatest integers of this width, and those near each narrower edge."""
    powers = {2**n for n in (0, 1, 31, 32, 63, 64, bits // 2 - 1, bits // 2, bits - 2, bits - 1)}
    near = {sign * power + step for power in powers for sign in (1, -1) for step in (-1, 0, 1)}
    return sorted(n for n in near | {7, -7, 3 ** (bits // 2), 10**9 + 7} if fits(n, bits))


def fits(number, bits):
    return -(2 ** (bits - 1)) <= number < 2 ** (bits - 1)


def overflows(function, bits):
    """A bailout is in order only if the answer is too large for the width."""
    return lambda bailout, *arguments: (
        bailout.remedy is Cause.OVERFLOW and not fits(function(*arguments), bits)
    )


@pytest.mark.parametrize("bits", WIDTHS)
@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.floordiv])
def test_an_operator_is_exact_or_says_that_it_overflowed(op, bits):
    check(op, edges(bits), edges(bits), bits=bits, may_bail_out=overflows(op, bits))


@pytest.mark.parametrize("bits", WIDTHS)
def test_a_remainder_has_the_sign_of_the_divisor(bits):
    excused = overflows(operator.floordiv, bits)
    check(operator.mod, edges(bits), edges(bits), bits=bits, may_bail_out=excused)


@pytest.mark.parametrize("bits", WIDTHS)
def test_bitwise_operators_and_comparisons_never_overflow(bits):
    def each(a, b):
        return a & b, a | b, a ^ b, ~a, +a, a < b, a <= b, a == b, a != b, a >= b, a > b, not a

    check(each, edges(bits), edges(bits), bits=bits)


@pytest.mark.parametrize("bits", WIDTHS[:3])
def test_constant_divisors_of_each_sign_and_size(bits):
    def each(a):
        return [divmod(a, b) for b in (1, 2, 3, -2, -3, 8, 10_000_019, 2**61 - 1, 2**62, -(2**62))]

    check(each, edges(bits), bits=bits)


@pytest.mark.parametrize("bits", WIDTHS[:3])
@pytest.mark.parametrize("op", [operator.neg, abs])
def test_the_least_integer_has_no_opposite(op, bits):
    check(op, edges(bits), bits=bits, may_bail_out=overflows(op, bits))


@pytest.mark.parametrize("bits", WIDTHS)
def test_bits_are_counted_without_the_sign(bits):
    check(lambda a: (a.bit_count(), a.bit_length(), bin(a).count("1")), edges(bits), bits=bits)


@pytest.mark.parametrize("bits", WIDTHS)
@pytest.mark.parametrize("op", [operator.lshift, operator.rshift])
def test_a_shift_by_any_count(op, bits):
    def excused(bailout, a, count):
        return bailout.remedy is Cause.OVERFLOW and not fits(abs(op(a, count)), bits)

    counts = [-1, 0, 1, 31, 62, 63, 64, 65, bits - 2, bits - 1, bits, bits + 1, 1000]
    check(op, edges(bits), counts, bits=bits, may_bail_out=excused)


@pytest.mark.parametrize("count", [0, 1, 62, 63, 64, 200])
def test_a_shift_by_a_constant(count):
    check(lambda a: a >> count, edges(64))
    check(lambda a: a << count, edges(64), may_bail_out=lambda _, a: abs(a << count) >= 2**63)


@pytest.mark.parametrize("bits", WIDTHS[:3])
def test_a_power_is_exact_or_overflows(bits):
    bases, exponents = [-3, -2, -1, 0, 1, 2, 3, 10, 2**31], [0, 1, 2, 3, 39, 40, 62, 63, 64, 127]
    check(pow, bases, exponents, bits=bits, may_bail_out=overflows(pow, bits))


def test_a_power_with_a_modulus():
    check(pow, SMALL, range(6), [-5, -1, 0, 1, 7, 1000])


def test_a_negative_power_is_left_to_python():
    check_bails_out(lambda a, b: a**b, [1, 2, -2], SMALL, saying="gives a float")


def test_a_constant_may_be_wider_than_a_word():
    def top_bit(a):
        return (a | 0x8000000000000000) > 0

    ((_, bailout, _),) = outcomes(top_bit, [(1,)])
    assert bailout.remedy is Cause.OVERFLOW
    check(top_bit, edges(64), bits=128)


def test_a_product_that_is_masked_or_reduced_needs_only_wider_integers():
    def hashes(p):
        return (p * 6364136223846793005 + 12345) % 10_000_019, p * 0x9E3779B97F4A7C15 & FULL

    check(hashes, [0, 1, 10**7, 2**62 + 5, -12345], bits=128)


def test_division_by_zero_is_left_to_python():
    for _, found, expected in outcomes(lambda a, b: a // b + a % 0, [(1, 0), (1, 1)]):
        assert found.remedy is Cause.RAISES and isinstance(expected, Raised)


def test_bitboard_idioms_with_the_top_bit_set():
    def each(x):
        return ~x, ~x & FULL, x & -x, x << 8 & FULL, x & x - 1, (x & -x).bit_length() - 1, x >> 56

    check(each, [0, 1, 2**63, FULL, 0x8100000000000081, 0xFF << 56], bits=128)


class Rooks(zermelo.Game):
    """Two rooks on 64 squares, each a bitboard, step up or to the right until one cannot."""

    def start(self):
        return 1 << 18, 1 << 9, 0

    def turn(self, p):
        return p[2]

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        mine, theirs, turn = p
        targets = (mine << 8 & FULL | mine << 1 & ~0x0101010101010101 & FULL) & ~theirs
        while targets:
            target = targets & -targets
            targets ^= target
            yield target.bit_length() - 1, (theirs, target, 1 - turn)


def test_a_game_on_64_squares_steps_with_no_refusal():
    check_game(Rooks(), most=1000, bits=128)


@pytest.mark.parametrize("bits", [64, 128])
def test_a_shift_by_at_least_the_greatest_count_is_refused_unless_it_is_of_zero(bits):
    def function(a, more):
        return a << bits - 1 + more

    check(function, [-1, 0, 1], range(4), bits=bits, may_bail_out=lambda _, a, more: a != 0)
