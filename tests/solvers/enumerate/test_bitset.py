import numpy as np

import zermelo
from tests.support.graphs import PAYOFFS, game_of, layered_graph
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import entries
from zermelo.solvers.enumerate import bitset
from zermelo.solvers.enumerate.bitset import Bitset


def test_it_gives_back_the_keys_of_its_one_tier_in_order(kernels, monkeypatch, work):
    monkeypatch.setattr(bitset, "_PIECE", 100)
    rng, found = np.random.default_rng(1), Bitset(15)
    batches = [rng.integers(0, 2**15, 3000, np.uint64), np.array([0, 31, 2**15 - 1], np.uint64)]
    assert all(found.add(7, keys.reshape(-1, 1)) for keys in batches)
    assert not found.add(8, np.arange(999, dtype=np.uint64).reshape(-1, 1))
    assert np.array_equal(found.run(work)[:, 0], np.unique(np.concatenate(batches)))


def test_a_game_is_solved_alike_with_a_bitset(monkeypatch):
    monkeypatch.setattr(bitset, "_FEWEST_KEYS", 1)
    runs, usual = [], Bitset.run
    monkeypatch.setattr(Bitset, "run", lambda *arguments: runs.append(1) or usual(*arguments))
    graph = layered_graph(6, PAYOFFS["ints"], [(0, 2000, 0), (1, 2000, 0.7), (5, 2000, 0.2)])
    game, truth = game_of(graph), by_thresholds(graph)
    game.roots = game.roots[:500]
    assert entries(zermelo.solve(game, _plan=COMPILED)) == {
        p: truth[p] for p in graph.reachable(game.roots)
    }
    assert runs
