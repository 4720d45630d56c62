"""Published figures, and the small games that the usual methods get wrong."""

from fractions import Fraction
from pathlib import Path

import pytest

import zermelo
from tests.rules.piglet import Piglet
from tests.support.chance import assert_proves, csv_of, game_of, slow_chain
from tests.support.plans import COMPILED
from zermelo.solvers.plan import IN_FLOATS

CASES = Path(__file__).parents[1] / "cases"
GAMBIT = Path(__file__).parents[3] / "shared/data/efg"
PIGLET = ["2/3", "4/7", "6/11", "2236/4165", "1026/1925", "275848876/521145625"]


@pytest.mark.parametrize(("goal", "chance"), list(enumerate(PIGLET, 1)))
def test_piglet_has_the_published_chances(solve, goal, chance):
    solution = solve(Piglet(goal))
    assert_proves(solution, 2 * Fraction(chance) - 1)
    zermelo.verify(solution)


def test_piglet_has_the_same_value_without_its_symmetry(solve):
    assert_proves(solve(Piglet(3), symmetry=False), Fraction(1, 11))


@pytest.mark.parametrize(
    ("name", "value"), [("wait-or-flip", Fraction(1, 2)), ("retry", 1), ("late-loss", 0)]
)
def test_each_case_has_its_value(solve, name, value):
    assert_proves(solution := solve(CASES / f"{name}.csv"), value)
    zermelo.verify(solution)


def test_the_strategy_does_not_wait_for_ever(solve):
    assert solve(CASES / "wait-or-flip.csv").best_move() == "flip"


def test_staying_for_ever_beats_a_loss(solve, tmp_path):
    """A coin elsewhere in the graph makes it a game with chance."""
    (path := tmp_path / "stay.csv").write_text(
        "source,target,player,payoff,probability\nx,lose,first,-1,\nx,x,first,,\ncoin,x,chance,,1\n"
    )
    assert_proves(solution := solve(path), 0)
    assert solution.best_move() == zermelo.solve(CASES / "stay.csv").best_move() == "x"


@pytest.mark.parametrize("name", ["4cards", "caro2", "e07"])
def test_gambits_games_with_chance_are_refused_for_what_they_hide(name):
    if not GAMBIT.exists():
        pytest.skip(f"{GAMBIT} is absent")
    with pytest.raises(zermelo.ZermeloError, match="hidden information"):
        zermelo.solve(GAMBIT / f"{name}.efg")


def test_chance_in_a_gambit_file_is_averaged(solve, tmp_path):
    (path := tmp_path / "bet.efg").write_text(
        'EFG 2 R "" { "A" "B" }\n'
        'c "" 1 "" { "high" 1/3 "low" 2/3 } 0\n'
        't "" 1 "" { 3, -3 }\n'
        'p "" 2 1 "" { "call" "fold" } 0\n'
        't "" 2 "" { -0.1, 0.1 }\n'
        't "" 3 "" { 1, -1 }\n'
    )
    assert_proves(solve(path), Fraction(14, 15))


@pytest.fixture(params=["rules", "csv"])
def chain(request, tmp_path):
    (path := tmp_path / "chain.csv").write_text(csv_of(slow_chain(60)))
    return path if request.param == "csv" else game_of(slow_chain(60))


def test_the_slow_chain_is_worth_exactly_a_half(chain):
    assert zermelo.solve(chain, exact=True).value() == Fraction(1, 2)
    assert zermelo.solve(chain).bounds() == (0.5, 0.5)


def test_fractions_take_over_where_floats_stall(chain):
    solution = zermelo.solve(chain, _plan=COMPILED)  # as if it were large, so floats come first
    assert (solution.value(), solution.bounds(), solution.note) == (0.5, (0.5, 0.5), None)
    zermelo.verify(solution)


@pytest.mark.parametrize("stepper", ["interpreted", "compiled"])
def test_a_tolerance_out_of_reach_is_noted_with_bounds_that_hold(chain, stepper):
    solution = zermelo.solve(chain, _plan=IN_FLOATS._replace(stepper=stepper))
    lower, upper = solution.bounds()
    assert lower <= 0.5 <= upper and upper - lower > 1e-9
    assert "tolerance of 1e-09 was not reached" in solution.note
    zermelo.verify(solution)


@pytest.mark.parametrize("tolerance", [1e-3, 1e-12])
def test_the_tolerance_that_is_asked_for_is_kept(solve, tolerance):
    solution = solve(Piglet(3), tolerance=tolerance)
    assert_proves(solution, Fraction(1, 11), tolerance=tolerance)


def test_chance_has_outcomes_and_no_best_move_or_distance(solve, method):
    solution = solve(Piglet(2))
    flip = solution.moves()[0]
    assert type(solution.value()) is (Fraction if method == "exact" else float)
    assert (solution.best_move(), flip.probability, flip.distance) == ("flip", None, None)
    outcomes = [(outcome.move, outcome.probability) for outcome in solution.moves(flip.position)]
    assert outcomes == [("heads", 0.5), ("tails", 0.5)]
    assert solution.best_move(flip.position) is None
    assert (solution.distance(), solution.mover_counts, solution.longest) == (None, None, None)
    assert flip.position not in solution.strategy(0)
