"""The verifier accepts the truth, and nothing else."""

import re
from itertools import product

import numpy as np
import pytest

import zermelo
from tests.support.graphs import PAYOFFS, Graph, game_of, side_by_side, small_graph
from tests.support.tables import stored
from zermelo.keys.codec import Numbering
from zermelo.proof.certificate import check_certificate
from zermelo.solvers import driver
from zermelo.steppers.for_codec import stepper_for
from zermelo.store.index import Consecutive, SortedKeys
from zermelo.store.tier import MoverCounts


@pytest.fixture(params=product([False, True], repeat=2), ids=["plain", "mirror", "tiers", "both"])
def graph(request, monkeypatch):
    monkeypatch.setattr(driver, "_SMALL_TIER", 0)
    return side_by_side(small_graph(seed, PAYOFFS["ints"], *request.param) for seed in range(8))


def checker(solution, work):
    """The verifier with its rules compiled once, for many tries."""
    stepper = stepper_for(solution.core.rules, solution.core.table.codec, work)
    return lambda: check_certificate(solution.core.table, solution.core.rules, stepper, work)


def test_any_one_value_or_distance_changed_is_refused(solve, graph, work):
    solution = solve(game_of(graph))
    check, greatest = checker(solution, work), solution.core.table.values.greatest_code
    for _, tier, row in stored(solution):
        code, distance = int(tier.codes[row]), int(tier.distances[row])
        lies = {(other, distance) for other in range(-greatest - 1, greatest + 2)}
        lies |= {(code, other) for other in (0, abs(distance - 1), distance + 1, 255)}
        for lie in lies - {(code, distance)}:
            tier.codes[row], tier.distances[row] = lie
            with pytest.raises(zermelo.VerificationError, match=r"Position \d+ is stored with"):
                check()
        tier.codes[row], tier.distances[row] = code, distance
    zermelo.verify(solution)


def test_of_all_tables_for_a_cycle_only_the_true_one_passes(solve, work):
    """Minimax alone would let the cycle have the value 0 or 1, and would fix no distance."""
    graph = Graph()
    graph.add(0, [1])
    graph.add(1, [0, 2])
    graph.add(0, payoff=1)
    solution = solve(game_of(graph))
    check, (tier,) = checker(solution, work), solution.core.table.tiers
    passed = []
    for codes, distances in product(product([-1, 0, 1], repeat=2), product(range(5), repeat=2)):
        tier.codes[:2], tier.distances[:2] = codes, distances
        try:
            check()
        except zermelo.VerificationError as error:
            assert "is stored with" in str(error)
        else:
            passed.append((codes, distances))
    assert passed == [((0, 0), (0, 0))]


def chain(length):
    graph = Graph()
    for p in range(length):
        graph.add(p % 2, [p + 1])
    graph.add(0, payoff=2)
    return graph


@pytest.mark.parametrize("missing", [0, 2, 4])
def test_a_missing_position_is_named(solve, work, missing):
    solution = solve(game_of(chain(4), everywhere=False))
    table, (tier,) = solution.core.table, solution.core.table.tiers
    if isinstance(table.codec, Numbering):
        table.codec, tier.index = Numbering(p for p in range(5) if p != missing), Consecutive(4)
    else:
        tier.index = SortedKeys.of(np.delete(tier.index.read(slice(0, 5)), missing, axis=0), work)
    tier.columns = {name: np.delete(column, missing) for name, column in tier.columns.items()}
    with pytest.raises(zermelo.VerificationError, match=f"Position {missing} can be reached"):
        zermelo.verify(solution)


@pytest.mark.parametrize(
    ("table", "p", "new", "message"),
    [
        ("payoffs", 4, -2, "Position 4 is stored with value 2 at distance 0, but it is an end"),
        ("payoffs", 4, 2.5, "it is an end that pays 2.5"),
        ("payoffs", 2, 2, "Position 2 is stored with value 2 at distance 2, but it is an end"),
        ("successors", 1, [4], "Position 1 is stored with value 2 at distance 3, but its moves"),
        ("successors", 1, [2, 5], "Position 5 can be reached, but is not in the table"),
        ("roots", 0, 5, "Position 5 can be reached, but is not in the table"),
    ],
)
def test_rules_that_changed_after_solving_are_refused(solve, table, p, new, message):
    graph = chain(4)
    graph.add(0, payoff=2)
    game = game_of(graph, everywhere=False)
    game.roots = [0]
    solution = solve(game)
    zermelo.verify(solution)
    getattr(game, table)[p] = new
    with pytest.raises(zermelo.VerificationError, match=re.escape(message)):
        zermelo.verify(solution)


@pytest.mark.parametrize(("name", "lie"), [("counts", MoverCounts(5, 0, 0)), ("longest", 3)])
def test_wrong_totals_are_refused(solve, name, lie):
    solution = solve(game_of(chain(4)))
    setattr(solution.core.table.tiers[0], name, lie)
    with pytest.raises(zermelo.VerificationError, match="totals"):
        zermelo.verify(solution)


@pytest.mark.parametrize("values", [[2, 0, -2], [-3, 0, 2], [-2, 1, 2]])
def test_a_list_of_values_that_its_codes_do_not_mirror_is_refused(values):
    solution = zermelo.solve(game_of(chain(4)))
    solution.core.table.values.ascending = values
    with pytest.raises(zermelo.VerificationError, match="out of order"):
        zermelo.verify(solution)
