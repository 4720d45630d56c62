"""The verifier refuses bounds and values that are not true."""

import math
from fractions import Fraction

import pytest

import zermelo
from tests.rules.piglet import Piglet
from tests.support import chance
from tests.support.tables import stored
from zermelo.solvers.plan import IN_FLOATS, Plan
from zermelo.store.values.fractions import Fractions

sides = pytest.mark.parametrize(("column", "sign"), [("lower", 1), ("upper", -1)])


def forge(solution, column, entries):
    for position, tier, row in stored(solution):
        if position in entries:
            tier.columns[column][row] = entries[position]


def forge_values(solution, changes):
    old = {p: Fraction(solution.value(p)) for p, _, _ in stored(solution)}
    solution.core.table.values = values = Fractions([*old.values(), *changes.values()])
    forge(solution, "codes", {p: values.code(value) for p, value in (old | changes).items()})


def assert_refused(solution):
    with pytest.raises(zermelo.VerificationError, match=r"Position .* do not prove"):
        zermelo.verify(solution)


def just_past(value, sign):
    """The first float beyond a fraction."""
    near = float(value)
    return near if sign * near > sign * value else math.nextafter(near, sign * math.inf)


@sides
@pytest.mark.parametrize("excess", [0, 1e-6])
def test_one_bound_past_the_value_is_refused_at_any_position(engine, column, sign, excess, request):
    truth = zermelo.solve(Piglet(2), exact=True)
    solution = zermelo.solve(Piglet(2), _plan=Plan(engine, solver="value iteration"))
    assert solution.engine == engine
    for position, tier, row in list(stored(solution)):
        right = tier.columns[column][row]
        tier.columns[column][row] = just_past(truth.value(position), sign) + sign * excess
        assert_refused(solution)
        tier.columns[column][row] = right
    zermelo.verify(solution)


@sides
@pytest.mark.parametrize("ulps", [0, 3])
def test_rounding_cannot_carry_a_mean_past_its_value(column, sign, ulps):
    """The ends have exact bounds, so only the verifier's own arithmetic is on trial."""
    graph, means = chance.Graph(), {}
    for payoff in (1, -1, 0.1, 3):
        graph.add(0, payoff=payoff)
    for n in range(1, 40):
        graph.add_chance(range(4), [n, 7, n * n % 11, n % 3])
        p = len(graph) - 1
        means[p] = sum(share * Fraction(graph.payoffs[q]) for q, share in graph.chances(p))
    solution = zermelo.solve(chance.game_of(graph), _plan=IN_FLOATS)
    for p, mean in means.items():
        right, wrong = solution.bounds(p)[sign < 0], just_past(mean, sign)
        forge(solution, column, {p: wrong + sign * ulps * math.ulp(wrong)})
        assert_refused(solution)
        forge(solution, column, {p: right})
    zermelo.verify(solution)


def trap(sign, kind):
    """Positions 0 and 1 are worth 0: they lead to each other, and no one can force a way out."""
    graph, favoured = chance.Graph(), int(sign < 0)
    if kind == "chance":
        graph.add_chance([0, 1], [1, 2])
    else:
        graph.add(favoured, [1]) if kind == "favoured" else graph.add(1 - favoured, [1, 2])
    graph.add(favoured, [0, 1])
    graph.add(0, payoff=sign)
    return chance.game_of(graph)


@sides
@pytest.mark.parametrize("kind", ["chance", "favoured", "opponent"])
def test_a_trap_cannot_vouch_for_itself(solve, method, kind, column, sign):
    solution = solve(trap(sign, kind))
    chance.assert_proves(solution, 0)
    claim = dict.fromkeys([0, 1], sign * Fraction(1, 2))
    if method == "exact":
        forge_values(solution, claim)
        for ranks in ([0, 0], [1, 2], [2, 1]):
            forge(solution, "distances", dict(enumerate(ranks)))
            assert_refused(solution)
    else:
        forge(solution, "lower", claim)
        forge(solution, "upper", claim)
        assert_refused(solution)


@pytest.mark.parametrize("change", [Fraction(1, 10**40), Fraction(-1, 10**40)])
def test_a_changed_exact_value_is_refused_at_any_position(change):
    solution = zermelo.solve(Piglet(2), exact=True)
    for position in [p for p, _, _ in stored(solution)]:
        right = solution.value(position)
        forge_values(solution, {position: right + change})
        assert_refused(solution)
        forge_values(solution, {position: right})
    zermelo.verify(solution)


@pytest.mark.parametrize("column", ["lower", "upper"])
def test_a_bound_that_is_not_a_number_is_refused(column):
    solution = zermelo.solve(Piglet(2), _plan=IN_FLOATS)
    forge(solution, column, {solution.start: math.nan})
    assert_refused(solution)
