import math

import numpy as np
from tests.compiler.harness import SMALL, check


def test_divmod_and_abs():
    check(lambda a, b: (divmod(a, b), abs(a)), SMALL, SMALL)


def test_gcd():
    check(math.gcd, range(-12, 13), [0, 1, -8, 18])


def test_square_roots():
    check(lambda n: (math.isqrt(n), math.sqrt(n)), [*range(-1, 30), 2**52 - 1, 2**52])
    check(math.isqrt, [2**62 - 1, 2**62, 2**63 - 1])


def test_any_function_of_constants():
    check(lambda n: n + math.comb(5, 2) + math.factorial(3) + math.log2(8), SMALL)


def test_floor_and_ceil_of_numpys_integers_are_as_exact_as_in_python():
    """Some versions of NumPy leave it to `math`, which makes them floats."""
    check(
        lambda n: (math.floor(np.int64(n)), math.ceil(np.int64(n))),
        [-3, 5, 2**53 - 1, 2**60 + 1],
        may_bail_out=lambda bailout, n: n > 2**53,
    )


def test_factorials_and_binomials_of_numbers_that_vary():
    check(lambda n: math.factorial(n), range(-1, 21))
    check(lambda n, k: math.comb(n, k), [-1, 0, 1, 5, 40], [-1, 0, 1, 2, 5, 6, 20])
