from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
from tests.compiler.harness import ROWS, check, check_bails_out


def test_product():
    check(lambda a, b: (list(product(a, b)), list(product(a, repeat=2)), [*product()]), ROWS, ROWS)


@pytest.mark.parametrize("choose", [combinations, combinations_with_replacement, permutations])
@pytest.mark.parametrize("size", [0, 1, 3])
def test_choices_come_in_pythons_order(choose, size):
    check(lambda row: list(choose(row, size)), ROWS)


def test_all_permutations():
    check(lambda n: list(permutations((n, 1, 2))), range(3))


def test_a_large_size_is_left_to_python():
    check_bails_out(lambda n: list(combinations(range(12), n)), [2, 11], saying="is large")


@pytest.mark.parametrize(
    "choose",
    [
        lambda row: combinations(row, -1),
        lambda row: combinations_with_replacement(row, -1),
        lambda row: permutations(row, -1),
        lambda row: product(row, repeat=-1),
    ],
)
def test_a_negative_count_is_left_to_python_which_raises(choose):
    check(lambda row: list(choose(row)) if row else 0, ROWS)
