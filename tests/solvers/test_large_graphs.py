"""Random graphs with several batches and tiers too large to merge, against a plain solver."""

import random
from functools import cache

import pytest

import zermelo
from tests.support.graphs import (
    PAYOFFS,
    GraphGame,
    game_of,
    layered_graph,
    with_mirror_image,
)
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import answers, entries
from zermelo.solvers import driver
from zermelo.solvers.enumerate import tier_group
from zermelo.solvers.methods.cycles import retrograde
from zermelo.store import runs

# (tier, size, the share of moves that stay): swept, cyclic and tiny tiers, with gaps between them.
LAYERS = [(-9, 5000, 0), (-8, 36_000, 0.8), (0, 5000, 0), (7, 9, 0.5), (8, 9, 0), (10**12, 5000, 1)]


@cache
def solved_graph(mirrored):
    graph = layered_graph(1, PAYOFFS["ints"], LAYERS)
    graph = with_mirror_image(graph, random.Random(2)) if mirrored else graph
    return graph, by_thresholds(graph)


def expected(graph, truth, roots):
    kept = {graph.representatives[p] for p in graph.reachable(roots)}
    return {p: truth[p] for p in kept}


@pytest.mark.parametrize("mirrored", [False, True], ids=["plain", "mirrored"])
def test_every_position_agrees_with_a_plain_solver(solve, engine, mirrored):
    graph, truth = solved_graph(mirrored)
    solution = solve(game_of(graph))
    assert entries(solution) == expected(graph, truth, range(len(graph)))
    assert answers(solution, range(0, len(graph), 97)) == truth[::97]
    if engine == "compiled":
        stays = [number in tier.leads_to for number, tier in enumerate(solution.core.table.tiers)]
        assert stays[:3] == [False, True, False]
        zermelo.verify(solution)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_the_answer_is_the_same_on_any_number_of_threads(threads):
    graph, truth = solved_graph(True)
    roots = range(0, 10_000, 3)
    solution = zermelo.solve(GraphGame(graph, roots), threads=threads)
    assert solution.engine == "compiled"
    assert entries(solution) == expected(graph, truth, roots)
    zermelo.verify(solution, threads=threads)


def test_the_answer_is_the_same_when_the_work_is_cut_small(monkeypatch):
    """Takes the paths of a huge game: piles are squeezed, and groups of tiers prove too large."""
    monkeypatch.setattr(runs, "_PIECE", 1000)
    monkeypatch.setattr(runs, "_SAMPLE_STEP", 16)
    monkeypatch.setattr(runs, "_LOOSE_BYTES", 800)
    monkeypatch.setattr(driver, "_SMALL_TIER", 200)
    monkeypatch.setattr(tier_group, "LARGEST_GROUP", 500)
    rng = random.Random(3)
    layers = [(2 * n, rng.choice([3, 30, 2500]), rng.choice([0, 0.7])) for n in range(24)]
    graph = layered_graph(3, PAYOFFS["floats"], layers)
    game = game_of(graph)
    game.roots = game.roots[::4]
    solution = zermelo.solve(game, _plan=COMPILED)
    assert solution.engine == "compiled"
    assert entries(solution) == expected(graph, by_thresholds(graph), game.roots)


@pytest.mark.parametrize("engine", ["interpreted"], indirect=True)
def test_offers_can_pause_and_go_on(solve, monkeypatch):
    monkeypatch.setattr(retrograde, "_OFFERS_AT_A_TIME", 7)
    graph = layered_graph(4, PAYOFFS["ints"], [(0, 1000, 1)])
    assert entries(solve(game_of(graph))) == dict(enumerate(by_thresholds(graph)))


def test_more_payoffs_than_fit_a_byte_are_kept_apart(solve):
    graph = layered_graph(5, range(-400, 400), [(0, 3000, 1)])
    assert len({abs(x) for x in graph.payoffs if x}) > 128
    assert entries(solve(game_of(graph))) == dict(enumerate(by_thresholds(graph)))
