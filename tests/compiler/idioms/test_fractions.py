from fractions import Fraction

from tests.compiler.harness import SMALL, check, check_bails_out


def test_one_part_or_both_may_be_found_at_run_time():
    check(lambda a, b: (Fraction(a, 4), -Fraction(1, b), Fraction(a, b), Fraction(a)), SMALL, SMALL)


def test_a_fraction_is_given_a_sign():
    check(lambda n, sign: (sign * Fraction(n, 2), Fraction(1, 3) * n), SMALL, [-1, 1])


def test_constants():
    check(lambda n: Fraction("1/3") if n > 0 else Fraction(1, 2) * 3, SMALL)


def test_large_parts_are_left_to_python():
    check_bails_out(lambda n: Fraction(n, 7), [512, 513, -513], saying="beyond 512")
