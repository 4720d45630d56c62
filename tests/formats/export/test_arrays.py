"""The arrays, against what the solution says of each position."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import zermelo
from tests.support import chance, graphs
from zermelo.games import Pig, TicTacToe


def assert_agree(solution, arrays, position_of):
    assert len({row.tobytes() for row in arrays["position"]}) == len(solution)
    for n, row in enumerate(arrays["position"].tolist()):
        p = position_of(row)
        moves = [move for move in solution.moves(p) if move.probability is None]
        names, best = arrays["move_names"], arrays["moves"][n][arrays["best"][n]]
        assert arrays["value"][n] == pytest.approx(solution.value(p))
        assert arrays["distance"][n] == (-1 if (d := solution.distance(p)) is None else d)
        assert {names[m] for m in arrays["moves"][n] if m >= 0} == {str(m.move) for m in moves}
        assert [names[m] for m in best[:1]] == [str(move.move) for move in moves[:1]]
        if solution.mover_counts:
            assert set(names[best]) == {str(m.move) for m in moves if m[2:] == moves[0][2:]}


def test_tic_tac_toe_is_rows_of_cells(solve):
    arrays = (solution := solve(TicTacToe())).to_arrays()
    assert (arrays["position"].shape, arrays["position"].dtype) == ((765, 9), np.int8)
    assert_agree(solution, arrays, tuple)


def test_cycles_swapped_sides_and_chance():
    for seed in range(25):
        plain = graphs.game_of(graphs.small_graph(seed, [-2, 0, 1, 3], True, True))
        for game in (plain, chance.game_of(chance.small_graph(seed, True, True))):
            solution = zermelo.solve(game)
            assert_agree(solution, solution.to_arrays(), lambda row: row[0])


def test_a_saved_game_in_floats(tmp_path):
    zermelo.solve(Pig(10)).save(tmp_path / "pig")
    solution = zermelo.load(tmp_path / "pig")
    assert_agree(solution, solution.to_arrays(), tuple)


@dataclass(frozen=True)
class Box:
    cells: tuple
    full: bool


class Chain(zermelo.Game):
    def __init__(self, *chain):
        self.chain = chain

    def start(self):
        return self.chain[0]

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 1 if p == self.chain[-1] else None

    def moves(self, p):
        yield "on", self.chain[self.chain.index(p) + 1]


@pytest.mark.parametrize("rows", [1, 100])
@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ([Box((1, 2), False), Box((300, 4), True)], [[1, 2, 0], [300, 4, 1]]),
        ([1, 2**64 - 1], [[1], [2**64 - 1]]),
        ([(1, 0.5), (2, 3)], [[1, 0.5], [2, 3]]),
        ([-1, 2**64 - 1], ["-1", str(2**64 - 1)]),
        ([(1, 2), (1, 2, 3)], ["(1, 2)", "(1, 2, 3)"]),
        (["7", "8"], ["'7'", "'8'"]),
    ],
)
def test_positions_are_numbers_where_nothing_is_lost(chain, expected, rows, monkeypatch):
    monkeypatch.setattr("zermelo.steppers.graph.GraphStepper.batch_size", rows)
    assert zermelo.solve(Chain(*chain)).to_arrays()["position"].tolist() == expected


def test_the_file_opens_without_pickle(tmp_path):
    (tmp_path / "g.csv").write_text("source,target\na,b\na,c\nb,c\n")
    command = [sys.executable, "-m", "zermelo", "solve", "g.csv", "--arrays", "g.npz"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with np.load(tmp_path / "g.npz", allow_pickle=False) as file:
        assert file["position"].tolist() == ["a", "b", "c"]
        assert_agree(zermelo.solve(tmp_path / "g.csv"), dict(file), str)
