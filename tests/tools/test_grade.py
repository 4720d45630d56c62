"""Grades, against brute force over every reply."""

import json
import math
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest

import zermelo
from tests.support import chance, graphs
from tests.support.plans import COMPILED
from zermelo.games import ConnectFour, TicTacToe
from zermelo.solvers.solving import Request, solve_rules
from zermelo.tools.grade import grading


def any_move(game, p):
    return {move: 1 for move, _ in game.moves(p)}


def worst_case(graph, weights, side):
    """The agent's positions are given to chance, and every positional reply is tried."""
    own = {p: weights[p] for p in graph.choosers(side)}
    played = chance.Graph(**vars(graph) | {"weights": graph.weights | own})
    return chance.guarantees(played, side, {})[0]


def met(graph, weights, side):
    """The positions where the agent may have to move."""
    odds = graph.weights | {p: weights[p] for p in graph.choosers(side)}
    possible = [
        [q for move, q in enumerate(successors) if p not in odds or odds[p][move]]
        for p, successors in enumerate(graph.successors)
    ]
    return graphs.Graph(successors=possible).reachable([0]) & set(graph.choosers(side))


def assert_right(grade, graph, weights):
    assert (grade.as_first, grade.as_second) == tuple(worst_case(graph, weights, s) for s in (0, 1))
    values, kept, costs = chance.by_brute_force(graph), [], {}
    for p in met(graph, weights, 0) | met(graph, weights, 1):
        odds = [(Fraction(w, sum(weights[p])), q) for w, q in zip(weights[p], graph.successors[p])]
        kept.append(sum(share for share, q in odds if values[q] == values[p]))
        costs[p] = float(sum(share * abs(values[q] - values[p]) for share, q in odds))
    if not grade.symmetry:
        assert grade.positions == len(kept)
        assert grade.keeps_value == (pytest.approx(sum(kept) / len(kept)) if kept else None)
        costliest = sorted(filter(None, costs.values()), reverse=True)[:5]
        assert [mistake.cost for mistake in grade.mistakes] == pytest.approx(costliest)
    assert bool(grade.mistakes) == any(costs.values())
    for mistake in grade.mistakes:
        p = 0
        for move in mistake.line:
            assert p not in graph.choosers(mistake.player) or weights[p][move]
            p = graph.successors[p][move]
        assert (p, mistake.cost) == (mistake.position, pytest.approx(costs[p]))
        assert mistake.value_after == pytest.approx(values[graph.successors[p][mistake.move]])


@pytest.mark.parametrize("mirrored", [False, True])
def test_any_agent_is_graded_as_brute_force_grades_it(mirrored):
    for seed in range(40):
        graph, rng = chance.small_graph(seed, seed % 2, mirrored), random.Random(seed)
        weights = [[rng.choice([0, 0, 1, 3]) for _ in moves] for moves in graph.successors]
        for row in filter(None, weights):
            row[rng.randrange(len(row))] += 1
        grade = zermelo.grade(chance.game_of(graph), lambda _, p, w=weights: dict(enumerate(w[p])))
        assert_right(grade, graph, weights)


@pytest.mark.parametrize("symmetry", [False, True])
def test_uniform_is_graded_as_brute_force_grades_it_though_sides_are_swapped(symmetry):
    for seed in range(40):
        graph = chance.small_graph(seed, seed % 2, mirrored=True)
        grade = zermelo.grade(zermelo.solve(chance.game_of(graph), symmetry=symmetry), "uniform")
        assert_right(grade, graph, [[1] * len(moves) for moves in graph.successors])


def test_uniform_compiles_and_agrees_with_an_agent_that_is_asked(monkeypatch):
    asked = zermelo.grade(ConnectFour(4, 2), any_move), zermelo.grade(TicTacToe(), any_move)
    assert (asked[1].as_second, asked[1].positions) == (Fraction(191, 192), 4520)
    request = Request(plan=COMPILED)
    monkeypatch.setattr(
        grading, "_solved", lambda rules, _, work: solve_rules(rules, work, request)
    )
    for game, expected in zip((ConnectFour(4, 2), TicTacToe()), asked):
        grade = zermelo.grade(zermelo.solve(game, symmetry=False), "uniform")
        assert grade.note is None and type(grade.as_first) is float
        assert grade[:5] == pytest.approx([float(x) for x in expected[:5]], abs=1e-9)


def test_fractions_that_take_too_much_work_give_way_to_floats(monkeypatch):
    monkeypatch.setattr(grading, "_EFFORT", 100)
    grade = zermelo.grade(TicTacToe(), "uniform")
    assert grade.note is None and type(grade.as_second) is float
    assert grade.as_second == pytest.approx(191 / 192, abs=1e-9)


class Doubled(zermelo.Game):
    """1 and 2 are the same to a good player, but 2 has the losing move twice."""

    def start(self):
        return 2

    def turn(self, p):
        return 0

    def payoff(self, p):
        return {3: 1, 4: -1}.get(p)

    def moves(self, p):
        return list(enumerate([3] + [4] * p))

    def canonical(self, p):
        return 1 if p == 2 else p


def test_uniform_does_without_a_symmetry_that_changes_its_odds():
    grade = zermelo.grade(Doubled(), "uniform")
    assert (grade.as_first, grade.symmetry) == (Fraction(-1, 3), False)


def test_a_perfect_agent_is_asked_once_a_position_and_gives_nothing_away():
    solution, asked = zermelo.solve(TicTacToe()), Counter()

    def perfect(game, p):
        asked[p] += 1
        return solution.best_move(p)

    grade = zermelo.grade(solution, perfect)
    assert (grade.as_first, grade.as_second, grade.keeps_value, grade.mistakes) == (0, 0, 1, [])
    assert set(asked.values()) == {1} and len(asked) == grade.positions


def test_an_agent_that_circles_keeps_the_value_and_never_wins():
    game = graphs.game_of(graphs.Graph([0, 0], [[0, 1], []], [None, 1], [0, 0], [0, 1]))
    grade = zermelo.grade(game, lambda game, p: 0)
    assert (grade.value, grade.as_first, grade.keeps_value) == (1, 0, 1)


def test_weights_as_small_as_a_sharp_softmax_gives_are_taken():
    grade = zermelo.grade([[1, 2], [3, 4]], lambda g, p: dict(zip(any_move(g, p), (1.0, 1e-300))))
    assert (grade.as_first, grade.as_second) == pytest.approx((1, 3))


@pytest.mark.parametrize(
    ("agent", "problem"),
    [
        (lambda game, p: 1 / 0, "raised ZeroDivisionError"),
        (lambda game, p: sys.exit(), "raised SystemExit"),
        (lambda game, p: "z9", "'z9', which is not legal. The moves are: 'a2', "),
        (lambda game, p: None, "None, which is not legal"),
        (lambda game, p: {"a1": -1, "a2": 2}, "the weight -1"),
        (lambda game, p: {"a1": math.nan}, "the weight nan"),
        (lambda game, p: {"a1": "1"}, "the weight '1'"),
        (lambda game, p: {"a1": 0}, "must be more than 0"),
        (lambda game, p: {}, "must be more than 0"),
    ],
)
def test_a_bad_agent_is_reported_with_the_position(agent, problem):
    with pytest.raises(zermelo.ZermeloError) as caught:
        zermelo.grade(TicTacToe(2), agent)
    assert str(caught.value).startswith("At position ../.., the agent ")
    assert problem in str(caught.value)


def run(folder, *arguments):
    command = [sys.executable, "-m", "zermelo", "grade", "tic-tac-toe", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_command_gives_numbers_and_fractions(tmp_path):
    record = json.loads(run(tmp_path, "--agent", "uniform", "--json").stdout)
    assert (record["as_second"], record["as_second_exact"]) == (191 / 192, "191/192")


def test_the_command_takes_a_file_and_keeps_what_it_prints_out_of_the_json(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def first(game, p):\n    print('hm')\n    return next(iter(game.moves(p)))[0]\n"
    )
    record = json.loads(run(tmp_path, "--agent", "bot.py:first", "--json").stdout)
    assert (record["as_first"], record["as_second"]) == (-1, 1)
    misspelt = run(tmp_path, "--agent", "bot.py:frist")
    assert misspelt.returncode == 2 and "Did you mean first?" in misspelt.stderr
