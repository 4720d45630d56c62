"""Right rules, which a compiler that took their classes for granted would answer wrongly."""

from pathlib import Path

import pytest
from zermelo.formats.rules_file import game_in

FOLDER = Path(__file__).parents[1] / "cases" / "mistakes"

pytestmark = pytest.mark.parametrize("engine", ["compiled"], indirect=True)


def test_a_named_tuple_that_is_false_still_has_its_fields(solve):
    solution = solve(game_in(FOLDER / "falsy_record.py")())
    assert (solution.value(), solution.distance()) == (1, 1220)


def test_an_inherited_order_knows_nothing_of_new_fields(solve):
    solution = solve(game_in(FOLDER / "inherited_order.py")())
    assert solution.value((300, 137, 1)) == -1
