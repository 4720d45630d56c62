"""Random graphs that are small enough to try every pair of strategies."""

from functools import cache

import pytest

import zermelo
from tests.support.graphs import PAYOFFS, Graph, game_of, side_by_side, small_graph
from tests.support.oracles import brute_force, by_thresholds, liking, play, strategies
from tests.support.tables import answers, entries
from zermelo.solvers import driver
from zermelo.steppers import compiled


@cache
def solved_graphs(kind, tiered, mirrored):
    seeds = (f"{kind} {tiered} {mirrored} {n}" for n in range(80))
    graphs = [small_graph(seed, PAYOFFS[kind], tiered, mirrored) for seed in seeds]
    return graphs, [brute_force(graph) for graph in graphs]


@pytest.fixture(params=["no tiers", "merged tiers", "separate tiers"])
def tiered(request, monkeypatch):
    if request.param == "separate tiers":
        monkeypatch.setattr(driver, "_SMALL_TIER", 0)
    return request.param != "no tiers"


@pytest.fixture(params=[False, True], ids=["plain", "mirrored"])
def mirrored(request):
    return request.param


@pytest.mark.parametrize("kind", PAYOFFS)
def test_values_and_distances_are_those_of_brute_force(solve, kind, tiered, mirrored, monkeypatch):
    # Ends with huge payoffs go to the interpreter. Keep the rest compiled, however many those are.
    monkeypatch.setattr(compiled, "_NOT_WORTH_COMPILING", 1)
    if kind == "huge":  # or the moves to those ends would go there too
        monkeypatch.setattr(compiled, "_AUDITED", 0)
    graphs, truths = solved_graphs(kind, tiered, mirrored)
    whole, truth = side_by_side(graphs), [answer for truth in truths for answer in truth]
    solution = solve(game_of(whole))
    assert answers(solution, range(len(whole))) == truth
    kept = set(whole.representatives)
    for_mover = [-truth[p][0] if whole.turns[p] else truth[p][0] for p in kept]
    won, lost = sum(x > 0 for x in for_mover), sum(x < 0 for x in for_mover)
    assert solution.mover_counts == (won, len(kept) - won - lost, lost)
    assert solution.longest == max(distance or 0 for _, distance in truth)


def test_only_what_the_start_reaches_is_solved(solve, tiered, mirrored):
    for graph, truth in list(zip(*solved_graphs("ints", tiered, mirrored)))[:3]:
        solution = solve(game_of(graph, everywhere=False))
        kept = {graph.representatives[p] for p in graph.reachable([0])}
        assert entries(solution) == {p: truth[p] for p in kept}


def test_ignoring_the_symmetry_changes_only_the_count(solve):
    graphs, truths = solved_graphs("ints", True, True)
    solution = solve(game_of(side_by_side(graphs)), symmetry=False)
    assert entries(solution) == dict(enumerate(answer for truth in truths for answer in truth))
    zermelo.verify(solution)


def test_each_strategy_earns_the_value_against_every_reply(solve, tiered, mirrored):
    graphs, truths = solved_graphs("ints", tiered, mirrored)
    solution, base = solve(game_of(side_by_side(graphs))), 0
    zermelo.verify(solution)
    for graph, truth in zip(graphs, truths):
        for player, worst in enumerate((min, max)):
            strategy, replies = solution.strategy(player), strategies(graph, 1 - player)
            own = {p: graph.successors[p][strategy[base + p]] for p in strategies(graph, player)[0]}
            for p in range(len(graph)):
                results = [play(graph, own | reply, p) for reply in replies]
                assert worst(results, key=liking) == truth[p]
        base += len(graph)


def test_a_move_that_only_keeps_the_value_is_not_best(solve):
    graph = Graph()
    graph.add(0, [0, 1, 2])
    graph.add(0, [0])
    graph.add(1, payoff=5)
    moves = solve(game_of(graph)).moves()
    assert [(m.move, m.value, m.distance) for m in moves] == [(2, 5, 0), (0, 5, 1), (1, 5, 2)]


def test_the_two_oracles_agree(mirrored):
    for kind in PAYOFFS:
        graphs, truths = solved_graphs(kind, False, mirrored)
        assert [by_thresholds(graph) for graph in graphs] == truths


def test_the_random_graphs_have_the_features_that_trip_solvers():
    graphs, truths = solved_graphs("ints", True, False)
    g, truth = side_by_side(graphs), [answer for truth in truths for answer in truth]
    arcs = [(p, q) for p in range(len(g)) for q in g.successors[p]]
    assert any(p == q for p, q in arcs)
    assert len(set(arcs)) < len(arcs)
    assert any(p != q and p in g.reachable([q]) and truth[p][0] for p, q in arcs)
    assert {g.turns[p] == g.turns[q] for p, q in arcs} == {True, False}
    assert {g.tiers[p] == g.tiers[q] for p, q in arcs} == {True, False}
    assert max(distance or 0 for _, distance in truth) >= 4
