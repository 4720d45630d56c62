"""An agent that answers in batches is graded as the same agent is one position at a time."""

import json

import numpy as np
import pytest

import zermelo
from tests.support.processes import run_here
from zermelo.games import Pig, TicTacToe

CELLS = TicTacToe().names


def network(game, boards):
    return 1 + (np.arange(9) + np.array(boards) @ np.arange(9)[:, None]) % 4


def test_a_column_for_each_move_is_masked_to_the_legal_ones():
    sizes, solution = [], zermelo.solve(TicTacToe())

    def counting(game, boards):
        sizes.append(len(boards))
        return network(game, boards).astype(np.float32)

    def single(game, board):
        weights = dict(zip(CELLS, network(game, [board])[0]))
        return {move: weights[move] for move, _ in game.moves(board)}

    graded = zermelo.grade(solution, zermelo.batched(counting, CELLS, size=100))
    assert graded == zermelo.grade(solution, single)
    assert max(sizes) == 100 and sum(sizes) == graded.positions


def test_columns_may_follow_the_legal_moves_and_progress_has_a_total():
    seen, solution = [], zermelo.solve(Pig(6))
    agent = zermelo.batched(lambda game, ps: [[0.75, 0.25, 9]] * len(ps), "legal")
    graded = zermelo.grade(solution, agent, progress=seen.append)
    assert graded == zermelo.grade(solution, lambda game, p: {"roll": 3, "hold": 1})
    assert all(now.total for now in seen if "agent" in now.phase) and seen


@pytest.mark.parametrize(
    ("function", "moves", "words"),
    [
        (lambda g, ps: np.ones(9), CELLS, r"shape \(9,\)"),
        (lambda g, ps: np.ones((len(ps), 10)), CELLS, "shape"),
        (lambda g, ps: -np.ones((len(ps), 9)), CELLS, "softmax"),
        (lambda g, ps: np.full((len(ps), 9), np.nan), CELLS, "finite"),
        (lambda g, ps: 1 / 0, CELLS, "ZeroDivisionError"),
        (network, range(9), "no column for the move a3"),
        (network, ["a1", "a1"], "each move once"),
    ],
)
def test_a_fault_is_named(function, moves, words):
    with pytest.raises(zermelo.ZermeloError, match=words):
        zermelo.grade(TicTacToe(), zermelo.batched(function, moves))


def test_the_command_takes_one(tmp_path):
    source = 'import zermelo\nnet = zermelo.batched(lambda g, ps: [[1] * 9] * len(ps), "legal")\n'
    (tmp_path / "bot.py").write_text(source)
    runs = [["grade", "tic-tac-toe", "--json", "--agent", a] for a in ("bot.py:net", "uniform")]
    ours, uniform = (run_here(tmp_path, run)[1] for run in runs)
    assert json.loads(ours)["as_second_exact"] == json.loads(uniform)["as_second_exact"]
