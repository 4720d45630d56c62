"""Random games without tiers, cut so small that they take the paths of a huge one."""

import random

import pytest

import zermelo
from tests.rules.lines import Lines
from tests.support.graphs import PAYOFFS, GraphGame, layered_graph, with_mirror_image
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import entries
from zermelo.runtime import work
from zermelo.solvers.enumerate import hash_index, hashing
from zermelo.solvers.methods.cycles import passes
from zermelo.store import ordering


@pytest.fixture(autouse=True)
def cut_small(monkeypatch):
    monkeypatch.setattr(hash_index, "_FIRST_CAPACITY", 16)
    monkeypatch.setattr(work, "_LEAST_SHARE", 50)
    monkeypatch.setattr(hashing, "_WORTH_PACKING", -(10**6))
    monkeypatch.setattr(hashing, "_MANY_ENDS", 0)
    monkeypatch.setattr(passes, "_PIECE", 512)
    monkeypatch.setattr(passes, "_PART", 400)
    monkeypatch.setattr(ordering, "_RUN", 700)
    monkeypatch.setattr(ordering, "_PIECE", 128)


def check(graph, threads=2):
    roots = range(0, 40, 3)
    solution = zermelo.solve(GraphGame(graph, roots), threads=threads, _plan=COMPILED)
    truth, kept = by_thresholds(graph), {graph.representatives[p] for p in graph.reachable(roots)}
    assert solution.engine == "compiled"
    assert len(kept) > 1000
    assert entries(solution) == {p: truth[p] for p in kept}
    for_mover = [truth[p][0] * (-1 if graph.turns[p] else 1) for p in kept]
    won, lost = sum(value > 0 for value in for_mover), sum(value < 0 for value in for_mover)
    assert tuple(solution.mover_counts) == (won, len(kept) - won - lost, lost)


def tangle(seed, payoffs):
    graph = layered_graph(seed, payoffs, [(0, 2500, 0.9), (0, 1500, 0.3), (0, 500, 1)])
    return with_mirror_image(graph, random.Random(seed))


@pytest.mark.parametrize("share", [0, 0.7, 1.1])
@pytest.mark.parametrize("payoffs", ["wins", "mixed"])
def test_the_passes_may_stop_at_any_time(monkeypatch, payoffs, share):
    monkeypatch.setattr(passes, "_WORTH_A_PASS", 0)
    monkeypatch.setattr(passes, "_WORTH_GOING_ON", (share, share))
    check(tangle(1, PAYOFFS[payoffs]))


@pytest.mark.parametrize("threads", [1, 5])
def test_the_answer_is_the_same_on_any_number_of_threads(threads):
    check(tangle(2, PAYOFFS["ints"]), threads)


def test_hundreds_of_payoffs_are_kept_apart():
    check(tangle(3, range(-4000, 4000)))


def test_a_game_with_no_win_is_drawn_throughout():
    check(tangle(4, [0]))


def test_numbers_may_take_64_bits(monkeypatch):
    monkeypatch.setattr(hash_index, "_MOST_IN_32_BITS", 500)
    check(tangle(2, PAYOFFS["ints"]))


def test_a_layered_game_needs_no_arcs_turned_round(monkeypatch):
    monkeypatch.setattr(passes, "Retrograde", None)
    solution = zermelo.solve(Lines(3), _plan=COMPILED)
    assert (solution.engine, tuple(solution.mover_counts)) == ("compiled", (2836, 1068, 1574))
