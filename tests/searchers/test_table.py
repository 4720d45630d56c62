import random
import threading
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import zermelo
from tests.support.graphs import PAYOFFS, Graph, GraphGame, layered_graph, side_by_side, small_graph
from tests.support.graphs import with_mirror_image as mirrored
from tests.support.oracles import by_thresholds
from zermelo.games import ConnectFour, Pig
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.searchers import reachable
from zermelo.searchers.searching import Request
from zermelo.searchers.table import transposition
from zermelo.solvers.plan import Plan

CASES = Path(__file__).parents[1] / "cases"
PONS = Path(__file__).parents[3] / "shared/data/connect-four"


@pytest.fixture(params=["interpreted", "compiled"])
def scanner(request):
    return request.param


@pytest.fixture
def no_solver(monkeypatch):
    def refuse(*_):
        raise zermelo.ResourceError("There is no room.")

    monkeypatch.setattr(reachable, "solve_rules", refuse)


def search_all(game, positions, depth=None, hooks=True, threads=2, trust=False, stepper=""):
    with Work(threads) as work:
        request = Request(depth, None, "table", False, hooks, stepper=stepper)
        return list(request.answers(Rules(game, trust=trust), list(positions), work))


def acyclic(seed, payoffs):
    layers = [(tier, 1 + 2 * tier, 0) for tier in range(7)]
    return mirrored(layered_graph(seed, payoffs, layers), random.Random(seed))


def assert_exact(game, result, truth):
    assert (result.proved, result.value, result.distance) == (True, *truth[result.position])
    assert result.bounds == (result.value, result.value)
    p = result.position
    for ply, move in enumerate(result.line, 1):
        p = game.successors[p][move]
        assert truth[p] == (result.value, result.distance and result.distance - ply)
    assert len(result.line) == result.distance or not result.value
    assert result.best_move == (result.line[0] if game.successors[result.position] else None)


class Wins(GraphGame):
    """Its payoffs can be read from the source."""

    def payoff(self, p):
        paid = self.payoffs[p]
        return None if paid is None else 1 if paid > 0 else -1 if paid else 0

    def stuck(self, p):
        paid = self.stuck_payoffs[p]
        return 1 if paid > 0 else -1 if paid else 0


@pytest.mark.parametrize("kind", ["wins", "ints", "floats", "fractions"])
def test_search_alone_proves_graphs_without_cycles(scanner, no_solver, kind):
    graph = side_by_side(acyclic(seed, PAYOFFS[kind]) for seed in range(3))
    game, truth = (Wins if kind == "wins" else GraphGame)(graph), by_thresholds(graph)
    for result in search_all(game, range(len(graph)), stepper=scanner):
        assert_exact(game, result, truth)


@pytest.mark.parametrize("kind", PAYOFFS)
def test_graphs_with_cycles_get_the_solvers_answer(scanner, kind):
    graph = side_by_side(small_graph(s, PAYOFFS[kind], mirrored=s % 2) for s in range(16))
    game, truth = (Wins if kind == "wins" else GraphGame)(graph), by_thresholds(graph)
    for result in search_all(game, range(len(graph)), stepper=scanner):
        assert_exact(game, result, truth)


@pytest.mark.parametrize("depth", [1, 3, 12])
@pytest.mark.parametrize("kind", ["wins", "ints", "huge", "mixed"])
def test_to_any_depth_the_bounds_hold_the_value(scanner, kind, depth):
    graph = side_by_side(small_graph(s, PAYOFFS[kind], mirrored=s % 2) for s in range(30, 45))
    game, truth = (Wins if kind == "wins" else GraphGame)(graph), by_thresholds(graph)
    results = search_all(game, range(len(graph)), depth, stepper=scanner)
    for result, (value, _) in zip(results, truth):
        low, high = result.bounds
        assert low <= value <= high
        assert low <= result.value <= high
        if result.proved:
            assert_exact(game, result, truth)
    assert {result.proved for result in results} == {True, False}


def test_every_win_within_the_depth_is_proved_in_spite_of_cycles(scanner):
    graph = layered_graph(1, [1, -1], [(0, 300, 1)])
    truth = by_thresholds(graph)
    results = search_all(Wins(graph), range(300), depth=9, stepper=scanner)
    assert max(distance or 0 for _, distance in truth) > 9
    assert all(r.proved for r, (_, d) in zip(results, truth) if d is not None and d <= 9)


class Guessing(GraphGame):
    def evaluate(self, p):
        return p * 7919 % 101 / 8 - 6


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_an_estimate_is_that_of_minimax(scanner, depth):
    layers = [(tier, 12, 0) for tier in range(9)]
    game = Guessing(layered_graph(depth, PAYOFFS["ints"], layers))
    for result in search_all(game, range(24), depth, stepper=scanner):
        plain = zermelo.search(
            game, result.position, depth=depth, algorithm="minimax", _plan=Plan(scanner)
        )
        assert result.value == min(max(plain.value, result.bounds[0]), result.bounds[1])
        assert result.proved or result.depth == depth


def test_a_repetition_is_not_a_draw_by_every_path():
    solution = zermelo.solve(CASES / "repetition.csv")
    nodes = list(solution.game.positions())
    for order in (nodes, nodes[::-1]):
        found = [(r.proved, r.value, r.distance) for r in search_all(solution.game, order)]
        assert found == [(True, solution.value(p), solution.distance(p)) for p in order]


def test_bounds_that_cannot_close_are_reported(no_solver):
    graph = small_graph(0, [1])
    graph.successors, graph.payoffs = [[1, 2], [0], []], [None, None, -1]
    graph.turns, graph.representatives = [0, 1, 0], [0, 1, 2]
    result = zermelo.search(Wins(graph))
    assert (result.proved, result.value, result.best_move) == (False, 0, 0)
    assert "There is no room." in result.note


class Countdown(zermelo.Game):
    def __init__(self, heap):
        self.heap = heap

    def start(self):
        return 0, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        for take in (1, 2):
            if p[0] + take <= self.heap:
                yield take, (p[0] + take, 1 - p[1])

    def stuck(self, p):
        return self.loss(p)


@pytest.mark.parametrize("heap", [1501, 7501])
def test_a_game_deeper_than_its_sample_or_than_the_stack_is_proved(heap):
    result = zermelo.search(Countdown(heap))
    assert (result.value, result.distance, result.best_move) == (1, heap // 3 * 2 + 1, 1)


class Wide(zermelo.Game):
    """Its keys take two words, and its start has more moves than any buffer holds at first."""

    def start(self):
        return 0, 1 << 70, 0

    def turn(self, p):
        return p[2] % 2

    def payoff(self, p):
        return p[0] % 1009 - 500 if p[2] == 2 else None

    def moves(self, p):
        for move in range(3 if p[2] else 6000):
            yield move, (p[0] * 31 + move * 17, p[1] + move, p[2] + 1)


def test_wide_keys_and_thousands_of_moves():
    best = max(min((a * 17 * 31 + b * 17) % 1009 - 500 for b in range(3)) for a in range(6000))
    assert zermelo.search(Wide()).value == best


@pytest.mark.parametrize("hooks", [True, False])
@pytest.mark.parametrize("size", [(4, 4), (5, 4), (4, 5)])
def test_connect_four_agrees_with_its_table(size, hooks):
    game, rng, positions = ConnectFour(*size), random.Random(0), []
    solution = zermelo.solve(game)
    for _ in range(25):
        p = game.start()
        while game.payoff(p) is None:
            positions.append(p := rng.choice(list(game.moves(p)))[1])
    for result in search_all(game, positions, hooks=hooks, trust=True):
        p = result.position
        assert (result.value, result.distance) == (solution.value(p), solution.distance(p))


@pytest.mark.parametrize("unwritten", [[], ["candidates"], ["bounds"]], ids=str)
def test_hooks_that_are_not_trusted_compile_and_change_no_answer(unwritten):
    methods = {name: getattr(zermelo.SearchHooks, name) for name in unwritten}
    Mine = type("Mine", (ConnectFour, zermelo.SearchHooks), methods)
    result = zermelo.search(Mine(4, 5))
    assert (result.value, result.proved, result.note, result.trusted) == (0, True, None, [])


def test_two_threads_share_one_large_search():
    result = zermelo.search(ConnectFour(6, 4), threads=2, hooks=False)
    assert (result.value, result.distance, len(result.line), result.note) == (-1, 24, 24, None)


@pytest.mark.skipif(not PONS.is_dir(), reason="the shared data is absent")
@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 60), ("L1_R1", 500), ("L1_R2", 2)]
)
def test_pons_scores_follow_from_the_value_and_the_distance(name, count):
    game = ConnectFour()
    cases = [line.split() for line in (PONS / f"Test_{name}").read_text().splitlines()[:count]]
    for (played, score), result in zip(cases, search_all(game, (game.parse(c[0]) for c in cases))):
        stones = (len(played) + (result.distance or 0) + 1) // 2
        assert result.proved
        assert (22 - stones) * result.value * (-1) ** len(played) == int(score)


def test_out_of_time_it_gives_an_estimate_within_proved_bounds():
    result = zermelo.search(ConnectFour(9, 6), seconds=0.2)
    assert (result.proved, result.bounds, result.distance) == (False, (-1, 1), None)
    assert result.depth >= 1
    assert result.best_move == result.line[0]


def test_a_stop_gives_the_bounds_so_far(work):
    stop, game = threading.Event(), ConnectFour()
    stop.set()
    request = Request(None, None, None, False, True, stop)
    (result,) = request.answers(Rules(game), [game.start(), game.parse("4")], work)
    assert (result.proved, result.bounds) == (False, (-1, 1))


def test_a_position_whose_rules_raise_spoils_no_other():
    class Fragile(GraphGame):
        def turn(self, p):
            return self.turns[p] // (p != 3)

    graph = Graph([0] * 5, [[1], [], [3], [1], [1]], [None, 7, None, None, None], [], range(5))
    first, second, third = search_all(Fragile(graph), [0, 2, 4])
    assert (first.value, third.value) == (7, 7)
    assert "turn() at position 3" in str(second)


class Hopeful(Pig):
    def evaluate(self, p):
        return sum(map(int, p)) % 5 / 8


@pytest.mark.parametrize("depth", [1, 2, 7])
def test_with_chance_it_is_expectiminimax(scanner, depth):
    game = Hopeful(goal=8)
    found, plain = (
        zermelo.search(game, depth=depth, algorithm=name, symmetry=False, _plan=Plan(scanner))
        for name in ("table", "minimax")
    )
    assert found.value == pytest.approx(plain.value)
    assert found.bounds == pytest.approx(plain.bounds)
    assert found.bounds[0] <= zermelo.solve(game).value() <= found.bounds[1]
    assert (found.proved, found.depth) == (False, depth)


def test_with_chance_and_swapped_sides_the_bounds_close_in_on_the_value():
    game = Pig(goal=10)
    low, high = zermelo.search(game, depth=80).bounds
    assert low <= zermelo.solve(game, exact=True).value() <= high < low + Fraction(1, 10**6)


def test_with_chance_and_no_limit_it_solves():
    result = zermelo.search(CASES / "late-loss.csv")
    assert (result.proved, result.value) == (True, 0)


def test_two_threads_never_read_half_of_one_entry_and_half_of_another(no_solver, monkeypatch):
    """Such a mixture, as a draw with the distance of a win, would be stored again."""
    tables, usual = [], transposition.Table.make_room
    monkeypatch.setattr(
        transposition.Table, "make_room", lambda t, n: tables.append(t) or usual(t, n)
    )
    for _ in range(3):
        (result,) = search_all(game := ConnectFour(6, 5), [game.start()], trust=True)
        entries = tables[-1].entries.words.reshape(-1, 8)[:, 1:7].reshape(-1, 3)
        assert np.array_equal(np.sign(entries[:, 1]), -np.sign(entries[:, 2] >> 32))
        assert (result.proved, result.value) == (True, 0)
