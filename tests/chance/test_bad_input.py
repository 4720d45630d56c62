import math
from decimal import Decimal
from fractions import Fraction

import pytest

import zermelo
from tests.rules.piglet import Piglet
from tests.support.chance import assert_proves
from zermelo.solvers.plan import Plan


class Walk(zermelo.Game):
    """After many steps, too many for the quick checks, comes a toss with these weights."""

    def __init__(self, heads, tails, steps=0):
        self.heads, self.tails, self.steps = heads, tails, steps

    def start(self):
        return 0

    def turn(self, p):
        return 0

    def payoff(self, p):
        return None if p <= self.steps else 1 if p == self.steps + 1 else 0

    def moves(self, p):
        yield "on", p + 1

    def outcomes(self, p):
        if p == self.steps:
            yield "heads", p + 1, self.heads
            yield "tails", p + 2, self.tails


def coin(folder, heads, tails):
    (path := folder / "coin.csv").write_text(
        "source,target,player,payoff,probability\n"
        f"toss,win,chance,1,{heads}\ntoss,draw,chance,0,{tails}\n"
    )
    return path


@pytest.mark.parametrize("steps", [0, 3000])
@pytest.mark.parametrize(
    ("weights", "problem"),
    [
        ((3, -1), "weights 3, -1, whose sum is 2"),
        ((0.5, -0.5), "whose sum is 0"),
        ((0, 0), "weights 0, 0, whose sum is 0"),
        ((1, math.nan), "weight nan. It must be a finite number"),
        ((1, math.inf), "weight inf. It must be a finite number"),
        ((1, None), "weight None. It must be a finite number"),
        ((1, "1"), "weight '1'. It must be a finite number"),
    ],
)
def test_bad_weights_are_refused_with_the_position(engine, steps, weights, problem):
    with pytest.raises(zermelo.ZermeloError, match=f"outcomes.. at position {steps} .*{problem}"):
        zermelo.solve(Walk(*weights, steps), _plan=Plan(engine, solver="value iteration"))


def test_an_outcome_without_its_weight_is_refused(engine):
    class Unweighted(Walk):
        def outcomes(self, p):
            yield "heads", p + 1

    with pytest.raises(zermelo.ZermeloError, match=r"\(move, next position, weight\)"):
        zermelo.solve(Unweighted(1, 1), _plan=Plan(engine, solver="value iteration"))


@pytest.mark.parametrize(
    "weights",
    [
        (3, 7),
        (0.375, 0.875),
        (Fraction(1, 7), Fraction(1, 3)),
        (Decimal("0.3"), Decimal("0.7")),
        (3 * 10**30, 7 * 10**30),
    ],
)
def test_weights_are_relative_whatever_their_type(solve, weights):
    assert_proves(solve(Walk(*weights)), Fraction(3, 10))


def test_an_outcome_of_weight_0_is_never_reached(solve):
    solution = solve(Walk(1, 0))
    assert_proves(solution, 1)
    assert (len(solution), [outcome.move for outcome in solution.moves()]) == (2, ["heads"])


@pytest.mark.parametrize("chances", [("0.3", "0.7"), ("30%", "70%"), ("3/10", "70%")])
def test_a_probability_is_read_as_the_number_it_is(solve, tmp_path, chances):
    assert_proves(solve(coin(tmp_path, *chances)), Fraction(3, 10))


@pytest.mark.parametrize(
    ("chances", "problem"),
    [
        (("0.3", "0.6"), r"add up to 9/10 \(0.9\), not 1"),
        (("0", "0"), "add up to 0, not 1"),
        (("1.5", "-0.5"), "negative probability -0.5; its sum is 1"),
    ],
)
def test_bad_probabilities_are_refused_with_the_node_and_the_sum(tmp_path, chances, problem):
    with pytest.raises(zermelo.ZermeloError, match=f'coin.csv:2: "toss" .*{problem}'):
        zermelo.solve(coin(tmp_path, *chances))


@pytest.mark.parametrize("tolerance", [0, -1e-9, math.nan, math.inf, "small", None])
def test_a_tolerance_must_be_a_number_above_0(tolerance):
    with pytest.raises(zermelo.ZermeloError, match="tolerance must be a number above 0"):
        zermelo.solve(Piglet(), tolerance=tolerance)


def test_a_tolerance_finer_than_floats_is_noted(engine):
    solution = zermelo.solve(
        Piglet(2), tolerance=1e-30, _plan=Plan(engine, solver="value iteration")
    )
    assert "tolerance of 1e-30 was not reached" in solution.note
    assert_proves(solution, Fraction(1, 7), tolerance=1e-12)


def test_exact_on_a_game_too_large_is_refused_before_it_is_all_seen():
    with pytest.raises(zermelo.ZermeloError, match="more than 100,000 positions"):
        zermelo.solve(Walk(1, 1, steps=10**12), exact=True)
