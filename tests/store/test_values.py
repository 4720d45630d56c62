from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from zermelo.store.values.base import Values

finite = {"allow_nan": False, "allow_infinity": False}
payoffs = st.integers() | st.floats(**finite) | st.fractions() | st.decimals(**finite, places=3)


@given(st.lists(payoffs))
@example([2**53 + 1, float(2**53), Decimal("0.1"), 0.1, Fraction(1, 10), 10**400])
@example([Decimal("1." + "0" * 40 + "1"), Decimal(1)])
def test_codes_are_ordered_and_negated_as_the_exact_values_are(given_payoffs):
    values = Values(given_payoffs)
    assert values.code(0) == 0
    for a in given_payoffs:
        assert Fraction(values.value(values.code(a))) == Fraction(a)
        assert Fraction(values.value(-values.code(a))) == -Fraction(a)
        for b in given_payoffs:
            assert (values.code(a) < values.code(b)) == (Fraction(a) < Fraction(b))


def test_of_equal_payoffs_the_same_is_kept_in_any_order():
    orders = permutations([1, 1.0, Fraction(1), -0.0])
    assert {repr(Values(order).ascending) for order in orders} == {"[-1, 0.0, 1]"}


@pytest.mark.parametrize(("count", "dtype"), [(127, np.int8), (128, np.int16), (32_768, np.int32)])
def test_codes_take_the_narrowest_type_that_holds_both_signs(count, dtype):
    assert Values(range(1, count + 1)).dtype == dtype
