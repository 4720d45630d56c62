from fractions import Fraction
from itertools import product

import pytest

import zermelo
from zermelo.games import Pig


def test_the_bounds_to_100_hold_neller_and_pressers_figure():
    solution = zermelo.solve(Pig())
    lower, upper = solution.bounds()
    assert (solution.engine, solution.note) == ("compiled", None)
    assert lower <= 2 * Fraction("0.530592725273746") - 1 <= upper <= lower + 1e-9
    zermelo.verify(solution)


def test_to_2_the_first_roll_that_is_not_a_1_wins():
    assert zermelo.solve(Pig(2), exact=True).value() == 2 * Fraction(6, 7) - 1


def test_leaving_out_the_idle_decisions_changes_no_value():
    """Against the usual equations, in which a player may also hold an empty pot."""
    goal = 12
    wins = {s: 0.0 for s in product(reversed(range(goal)), repeat=3) if s[0] + s[2] < goal}
    for _ in range(60):
        for i, j, k in wins:
            roll = 1 - wins[j, i, 0] + sum(wins.get((i, j, k + face), 1) for face in range(2, 7))
            wins[i, j, k] = max(roll / 6, 1 - wins[j, i + k, 0])
    game = Pig(goal)
    solution = zermelo.solve(game)
    for (i, j, k), chance in wins.items():
        if 1 not in (i, j, k):  # no one ever scores 1
            value = solution.value(game.parse(f"{j} v {i}+{k}"))
            assert value == pytest.approx(1 - 2 * chance, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "shown"),
    [(" 41 + 22 V 49 ", "41+22 v 49"), ("41v49+0", "41 v 49+0 rolling"), ("99+6 v 0", "99+6 v 0")],
)
def test_a_position_is_read_however_it_is_spaced(text, shown):
    assert Pig().show(Pig().parse(text)) == shown


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("41 v 49", "add the pot to the mover's"),
        ("41+2 v 49+2", "add the pot to the mover's"),
        ("100 v 0+2", "goal of 100"),
        ("98+2 v 0 rolling", "goal of 100"),
        ("98+8 v 0", "goal of 100"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        Pig().parse(text)


def test_a_goal_below_1_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        Pig(0)


def test_it_is_known_to_be_won_or_lost_though_its_representatives_pay_one_way():
    assert zermelo.solve(Pig(goal=10)).core.table.payoffs_are_wins
