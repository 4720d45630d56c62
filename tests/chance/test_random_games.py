"""Seeded random games against a brute force in fractions, many at a time to share a compilation."""

from functools import cache

import pytest

import zermelo
from tests.support import chance
from tests.support.chance import assert_proves
from zermelo.games import Pig

GAMES = 150
every_kind = pytest.mark.parametrize("kind", ["plain", "tiered", "mirrored", "tiered mirrored"])


@cache
def random_games(kind):
    """The games side by side, and each with its first position there and its values."""
    graphs = [
        chance.small_graph(seed, "tiered" in kind, "mirrored" in kind) for seed in range(GAMES)
    ]
    parts, base = [], 0
    for graph in graphs:
        parts.append((graph, base, chance.by_brute_force(graph)))
        base += len(graph)
    return chance.game_of(chance.side_by_side(graphs)), parts


@every_kind
def test_the_games_have_what_makes_chance_hard(kind):
    loops = closed = 0
    signs = set()
    for graph, _, values in random_games(kind)[1]:
        signs |= {value > 0 for value in values if value and value not in graph.payoffs}
        loops += any(p in graph.successors[p] for p in graph.weights)
        closed += any(graph.reachable([p]) <= graph.weights.keys() for p in graph.weights)
    assert loops and closed and signs == {True, False}


@every_kind
def test_the_bounds_hold_the_value_and_each_strategy_guarantees_its_own(solve, kind):
    game, parts = random_games(kind)
    solution = solve(game)
    zermelo.verify(solution)
    for graph, base, values in parts:
        for p, value in enumerate(values):
            assert_proves(solution, value, base + p)
        for player, sign in enumerate([1, -1]):
            moves = solution.strategy(player)
            strategy = {p: graph.successors[p][moves[base + p]] for p in graph.choosers(player)}
            for p, got in enumerate(chance.guarantees(graph, player, strategy)):
                assert sign * got >= sign * solution.bounds(base + p)[player], base + p


def test_a_game_alone_is_solved_from_its_start(solve, method):
    for graph, _, values in random_games("tiered mirrored")[1][: 5 if method == "compiled" else 60]:
        assert_proves(solve(chance.TieredChanceGame(graph)), values[0])


def test_graph_files_have_the_same_values(solve, tmp_path):
    parts = random_games("plain")[1]
    whole = chance.side_by_side([graph for graph, _, _ in parts])
    (path := tmp_path / "games.csv").write_text(chance.csv_of(whole))
    solution = solve(path)
    for _, base, values in parts:
        for p, value in enumerate(values):
            assert_proves(solution, value, str(base + p))


def test_the_answers_are_the_same_for_any_number_of_threads(solve):
    game = random_games("tiered mirrored")[0]

    def answers(threads):
        solution = solve(game, threads=threads)
        return [(solution.bounds(p), solution.best_move(p)) for p in game.positions()]

    assert answers(1) == answers(3)


def test_so_are_those_of_a_game_large_enough_to_share_out():
    def bounds(threads):
        tiers = zermelo.solve(Pig(50), threads=threads).core.table.tiers
        return [column[:].tobytes() for tier in tiers for column in tier.columns.values()]

    assert bounds(1) == bounds(3)
