import pytest
from tests.compiler.harness import BOARDS, ROWS, check

WORDS = [f"{a}{b}{c}." for a in "XO." for b in "XO." for c in "XO."]


@pytest.mark.parametrize("rows", [BOARDS, ROWS], ids=["fixed", "varying"])
def test_one_cell_is_replaced(rows):
    check(lambda row, i: row[:i] + (None,) + row[i + 1 :], rows, range(4))


def test_one_letter_is_replaced():
    check(lambda text, i, n: text[:i] + "XO"[n] + text[i + 1 :], WORDS, range(4), range(2))


def test_one_cell_becomes_two():
    check(lambda row, i: row[:i] + (i, i) + row[i + 1 :], BOARDS, range(-5, 6))


def test_a_place_outside_the_row_is_left_to_python():
    def spliced(row, i):
        return row[:i] + (9,) + row[i + 1 :]

    check(spliced, BOARDS, range(-5, 6), may_bail_out=lambda _, row, i: i not in range(4))
