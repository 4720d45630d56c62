import json
import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zermelo.model.json_numbers import bounds, nearest_number


@settings(derandomize=True, deadline=None, database=None)
@given(st.fractions(), st.integers(-400, 400))
def test_bounds_are_the_narrowest_interval_round_the_value(fraction, exponent):
    value = fraction * Fraction(10) ** exponent
    low, high = json.loads(json.dumps(bounds(value), allow_nan=False))
    assert low <= value <= high
    assert nearest_number(value) in (low, high)
    assert high == low or high == (low + 1 if type(low) is int else math.nextafter(low, math.inf))


@pytest.mark.parametrize("value", [0, -(10**400), 0.1, Fraction(1, 4), Decimal("2.50")])
def test_a_value_that_json_can_hold_is_its_own_bounds(value):
    assert bounds(value) == (value, value)
