"""KPvKP, and the 19 endings that it leads to, against others' tables. `make endings` checks all."""

import pytest

import zermelo
from tests.games import endings
from zermelo.games import Chess

needs_data = pytest.mark.skipif(not endings.DATA.is_dir(), reason="the shared data is absent")


def compare(solution, samples):
    """How many rows of krkopt.data and of the two EPD files were in the solution, and agreed."""
    held = endings.endings_in(solution.game)
    for ending in held:
        endings.check_counts(solution, ending)
        endings.check_syzygy(solution, ending, samples)
    checks = endings.check_krkopt, endings.check_mates, endings.check_results
    return len(held), *(sum(check(solution, ending) for ending in held) for check in checks)


@needs_data
def test_the_endings_of_three_men_agree_with_the_published_tables():
    solution = zermelo.solve(Chess("KPvK"))
    zermelo.verify(solution)
    assert compare(solution, samples=300) == (5, 28_056, 4, 5)


@needs_data
def test_pawn_against_pawn_and_all_it_leads_to_agree_with_the_published_tables():
    """One test, so that parallel workers do not each solve it."""
    solution = zermelo.solve(Chess("KPvKP"))
    assert (solution.engine, solution.note) == ("compiled", None)
    assert compare(solution, samples=300) == (20, 28_056, 33, 110)
    zermelo.verify(solution)


def test_the_basic_rules_give_the_same_answers_as_the_tables():
    game = Chess("KRvK")
    dense, keyed = zermelo.solve(game), zermelo.solve(game, hooks=False)
    unreduced = zermelo.solve(game, symmetry=False)
    assert dense.mover_counts == keyed.mover_counts == (21_959, 2_796 + 462, 25_260)
    assert len(unreduced) == 2 * (175_168 + 223_944 + 3_612)
    assert dense.longest == keyed.longest == unreduced.longest == 2 * 16
    assert dense.moves() == keyed.moves() == unreduced.moves()
    with pytest.raises(zermelo.ZermeloError, match="table for material=KQvKR"):
        dense.value(game.parse("3qk3/8/8/8/8/8/8/R3K3 w - -"))
