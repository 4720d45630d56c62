"""Bounds decide which checks are left out, so they must hold every result."""

import operator
from itertools import combinations_with_replacement, product

import pytest
from zermelo.compiler.core import bounds
from zermelo.compiler.core.ir import I8, Scalar

ENDS = (-128, -9, -4, -1, 0, 1, 3, 4, 7, 10, 127)
SPANS = [(low, high) for low, high in combinations_with_replacement(ENDS, 2)]
COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
}


def some(low, high):
    return {low, high, *(n for n in (-127, *range(-5, 9), 64) if low < n < high)}


def assert_holds(of, operation):
    for a, b in product(SPANS, repeat=2):
        if found := of(Scalar(I8, "a", a), Scalar(I8, "b", b)):
            results = [operation(x, y) for x, y in product(some(*a), some(*b))]
            assert found[0] <= min(results) and max(results) <= found[1], (a, b)


@pytest.mark.parametrize(
    ("of", "operation"),
    [
        (bounds.of_sum, operator.add),
        (bounds.of_difference, operator.sub),
        (bounds.of_product, operator.mul),
        (bounds.of_left_shift, operator.lshift),
        (bounds.of_right_shift, operator.rshift),
        (bounds.of_unsigned_right_shift, lambda a, count: a % 256 >> count),
        (bounds.of_and, operator.and_),
        (bounds.of_or, operator.or_),
        (bounds.of_xor, operator.xor),
    ],
)
def test_the_bounds_of_an_operation_hold_its_results(of, operation):
    assert_holds(of, operation)


@pytest.mark.parametrize("symbol", COMPARISONS)
def test_a_comparison_is_settled_only_if_it_always_comes_out_so(symbol):
    assert_holds(lambda a, b: bounds.of_comparison(symbol, a, b), COMPARISONS[symbol])
