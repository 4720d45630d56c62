"""Other libraries' games, each against its library's own solver where there is one."""

import json
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import zermelo
from tests.rules import marks
from tests.support.processes import run_here

TIC_TAC_TOE = 5478  # positions


def sign(number):
    return int(np.sign(number))


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("TicTacToe", {}),
        ("Nim", {"piles": (2, 3, 3)}),
        ("GameOfBones", {}),
        ("Cram", {"board_size": (3, 4)}),
    ],
)
def test_easyai_against_its_negamax(name, arguments, solve):
    easy, games = pytest.importorskip("easyAI"), pytest.importorskip("easyAI.games")
    search = easy.Negamax(30)
    state = getattr(games, name)([easy.AI_Player(search), easy.AI_Player(search)], **arguments)
    solution, choose = solve(zermelo.adapt(state)), random.Random(0).choice
    p, side = solution.start, 1
    while not state.is_over():
        search(state)
        assert sign(solution.value(p)) == side * sign(search.alpha)
        state.play_move(move := choose(state.possible_moves()))
        p, side = next(one.position for one in solution.moves(p) if one.move == move), -side


def test_an_easyai_class_needs_no_players():
    games = pytest.importorskip("easyAI.games")
    assert len(zermelo.solve(zermelo.adapt(games.TicTacToe))) == TIC_TAC_TOE


def test_aima_against_its_minimax(solve):
    aima = pytest.importorskip("aima3.games")
    game = aima.TicTacToe(3, 2, 2)
    solution, state = solve(zermelo.adapt(game)), game.initial
    state = game.result(state, (1, 1))
    for _, after in zermelo.adapt(game).moves(state):
        line = after
        while not game.terminal_test(line):
            line = game.result(line, aima.minimax_decision(line, game))
        assert solution.value(after) == game.utility(line, "X")
    assert zermelo.solve(zermelo.adapt(aima.Fig52Game)).value() == 3  # as the book's figure has it


class Gamble:
    """In the form of aima-python's StochasticGame. B starts: a die is rolled, and kept or not."""

    initial = ("B", None, None)

    def to_move(self, state):
        return state[0]

    def chances(self, state):
        return range(1, 7)

    def probability(self, chance):
        return Fraction(1, 6)

    def outcome(self, state, chance):
        return state[0], chance, None

    def actions(self, state):
        return ["keep", "three"]

    def result(self, state, action):
        return "W", None, state[1] if action == "keep" else 3

    def terminal_test(self, state):
        return state[2] is not None

    def utility(self, state, player):
        return state[2] if player == "B" else -state[2]


def test_aimas_games_of_chance(solve):
    assert solve(
        zermelo.adapt(Gamble),
    ).value() == pytest.approx((3 + 3 + 3 + 4 + 5 + 6) / 6)


class Marks:
    """Tic-tac-toe in the form of alpha-zero-general's Game."""

    def getInitBoard(self):
        return np.zeros((3, 3))

    def getNextState(self, board, player, action):
        after = np.copy(board)
        after[action // 3][action % 3] = player
        return after, -player

    def getValidMoves(self, board, player):
        return (board.flatten() == 0).astype(int)

    def getCanonicalForm(self, board, player):
        return board * player

    def getGameEnded(self, board, player):
        sums = [*board.sum(0), *board.sum(1), board.trace(), np.fliplr(board).trace()]
        if 3 * player in sums or -3 * player in sums:
            return 1 if 3 * player in sums else -1
        return 0 if (board == 0).any() else 1e-4


class MarksThatIgnoreThePlayer(Marks):
    def getGameEnded(self, board, player):
        return super().getGameEnded(board, 1)


def assert_is_tic_tac_toe(solution, position_of):
    known = zermelo.solve("tic-tac-toe", symmetry=False)
    assert (len(solution), solution.mover_counts) == (TIC_TAC_TOE, known.mover_counts)
    for text in ("XO./.../...", "X../.O./...", "XX./OO./..X", "XXX/OO./..."):
        assert solution.value(position_of(text.split("/"))) == known.value(known.game.parse(text))


@pytest.mark.parametrize("game", [Marks, MarksThatIgnoreThePlayer])
def test_alpha_zero_general(game, solve):
    def position_of(rows):
        board = np.array([["O.X".index(mark) - 1 for mark in row] for row in rows])
        return board, 1 if board.sum() == 0 else -1

    assert_is_tic_tac_toe(solve(zermelo.adapt(game())), position_of)


def test_a_module_with_the_functions_of_cs50(solve):
    def position_of(rows):
        return [[None if mark == "." else mark for mark in row] for row in rows]

    assert_is_tic_tac_toe(solve(zermelo.adapt(marks)), position_of)


def test_openspiels_python_games_against_its_alpha_beta(solve):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("open_spiel.python.games.tic_tac_toe")
    minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")
    game = pyspiel.load_game("python_tic_tac_toe")
    assert len(solve(zermelo.adapt(game))) == TIC_TAC_TOE
    state = game.new_initial_state()
    for action in (0, 4, 8, 2):
        state.apply_action(action)
    expected, _ = minimax.alpha_beta_search(game, state, maximizing_player_id=0)
    assert solve(zermelo.adapt(state)).value() == expected == 1


def test_the_command_line_takes_a_file_with_no_glue(tmp_path):
    _, out, _ = run_here(tmp_path, ["solve", marks.__file__, "-o", "marks.zs", "--json"])
    assert json.loads(out)["positions"] == TIC_TAC_TOE
    assert run_here(tmp_path, ["verify", "marks.zs", "--game", marks.__file__])[0] == 0


def test_what_a_game_lacks_is_named(tmp_path):
    text = Path(marks.__file__).read_text(encoding="utf-8").replace("def utility", "def score")
    (tmp_path / "nearly.py").write_text(text, encoding="utf-8")
    assert "For CS50, it lacks utility()" in run_here(tmp_path, ["solve", "nearly.py"])[2]
    with pytest.raises(zermelo.ZermeloError, match="written for easyAI, aima-python"):
        zermelo.adapt(object())
