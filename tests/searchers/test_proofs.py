"""`winner`, and a search's proof."""

import json
import pickle

import numpy as np
import pytest

import zermelo
from tests.support.graphs import PAYOFFS, Graph, game_of, layered_graph, small_graph
from tests.support.oracles import by_thresholds
from tests.support.processes import run_here
from zermelo.api.rechecking import recheck
from zermelo.formats.solution_file.file import SolutionFile
from zermelo.games import ConnectFour, TicTacToe
from zermelo.proof.claims import check_proof, follow_in_python
from zermelo.solvers.plan import Plan

WINNERS = {1: "first", -1: "second", 0: "draw"}


def sign(number):
    return (number > 0) - (number < 0)


def saved(result, game, folder):
    result.save(folder / "proof.zml")
    return SolutionFile(folder / "proof.zml").open_proof(game)


@pytest.mark.parametrize("winner", [True, False])
@pytest.mark.parametrize("kind", ["wins", "ints", "fractions", "mixed"])
def test_random_graphs_with_cycles_extra_turns_and_side_swaps(kind, winner, tmp_path, work):
    for seed in range(25):
        graph = small_graph(seed, PAYOFFS[kind], mirrored=seed % 3 == 0)
        game, (value, distance) = game_of(graph, False), by_thresholds(graph)[0]
        result = zermelo.search(game, winner=winner, verify=seed % 2 == 0)
        assert (result.winner, result.proved) == (WINNERS[sign(value)], True)
        proof = saved(result, game, tmp_path)
        assert check_proof(proof, follow_in_python, work) == proof.nodes
        lower, upper = proof.bounds
        assert lower <= value <= upper and (
            sign(lower) == sign(value) or sign(upper) == sign(value)
        )
        if not winner:
            assert (lower, upper, proof.distance) == (value, value, distance)


@pytest.mark.parametrize("winner", [True, False])
def test_compiled_rules_and_the_checker_in_python_agree(winner, tmp_path, work):
    for seed in range(3):
        graph = layered_graph(seed, PAYOFFS["ints"], [(0, 40, 0.1), (1, 40, 0.1), (2, 40, 0)])
        game, (value, _) = game_of(graph, False), by_thresholds(graph)[0]
        result = zermelo.search(game, winner=winner, verify=True, _plan=Plan("compiled"))
        proof = saved(result, game, tmp_path)
        assert check_proof(proof, follow_in_python, work) == proof.nodes
        assert result.winner == WINNERS[sign(value)]


def test_every_change_of_a_move_into_a_losing_one_is_caught(tmp_path, work):
    game = TicTacToe()
    start, truth = game.parse("XO./.../..."), zermelo.solve(game)
    proof = saved(zermelo.search(game, start, winner=True), game, tmp_path)
    (strategy,), caught = proof.strategies, 0
    places, waiting = strategy.places[:], [start]
    for p in waiting:
        moves = (expansion := proof.rules.expand(p)).moves
        if not moves or game.turn(p):
            waiting += [q for _, q in moves if q not in waiting]
            continue
        waiting.append(moves[strategy.choice(proof.codec, p, expansion)][1])
        for place in range(len(moves)):
            (changed := places.copy())[strategy.keys.row(proof.codec.key(p))] = place
            other = strategy._replace(places=changed)
            if truth.value(moves[other.choice(proof.codec, p, expansion)][1]) < 1:
                with pytest.raises(zermelo.VerificationError):
                    check_proof(proof._replace(strategies=(other,)), follow_in_python, work)
                caught += 1
    assert caught > 10


@pytest.mark.parametrize("change", [-2, 2])
def test_a_false_distance_is_caught(change, tmp_path, work):
    game = TicTacToe()
    proof = saved(zermelo.search(game, game.parse("XO./.../...")), game, tmp_path)
    assert proof.distance == 5
    with pytest.raises(zermelo.VerificationError, match="plies"):
        check_proof(proof._replace(distance=5 + change), follow_in_python, work)


def test_a_strategy_that_only_goes_round_does_not_prove_a_win(tmp_path, work):
    graph = Graph()
    graph.add(0, [1, 2])
    graph.add(1, [0])
    graph.add(1, payoff=1)
    game = game_of(graph, False)
    proof = saved(zermelo.search(game, winner=True), game, tmp_path)
    (strategy,) = proof.strategies
    circling = strategy._replace(places=1 - np.array(strategy.places[:]))
    with pytest.raises(zermelo.VerificationError, match="for ever"):
        check_proof(proof._replace(strategies=(circling,)), follow_in_python, work)


@pytest.mark.parametrize("interpreted", [False, True])
def test_a_proof_that_is_found_with_hooks_is_checked_without_them(interpreted, tmp_path):
    zermelo.search(ConnectFour(5, 4), verify=True).save(tmp_path / "proof.zml")
    job = {"threads": None, "memory": None, "progress": False}
    found = recheck(tmp_path / "proof.zml", None, [], False, job, {"interpreted": interpreted})
    assert found.proof.bounds == (0, 0) and found.proof.nodes > 10_000


def test_a_proof_opens_as_the_game_that_its_strategy_leaves(tmp_path):
    game = ConnectFour(6, 4)
    zermelo.search(game, winner=True, verify=True).save(tmp_path / "proof.zml")
    solution = zermelo.load(tmp_path / "proof.zml")
    assert [move.value for move in solution.moves()] == [-1] * 6
    assert len(solution.moves(solution.moves()[0].position)) == 1


def test_the_commands(tmp_path):
    search = ["search", "tic-tac-toe", "--position", "XO./.../...", "--json", "-o", "win.zml"]
    found = json.loads(run_here(tmp_path, [*search, "--winner"])[1])
    assert (found["winner"], found["verified"], found["distance_proved"]) == ("first", True, False)
    assert "the value is at least 1" in run_here(tmp_path, ["verify", "win.zml"])[1]
    assert json.loads(run_here(tmp_path, ["probe", "win.zml", "--json"])[1])["value"] == 1
    assert "by the proof's strategy, the first" in run_here(tmp_path, ["probe", "win.zml"])[1]
    assert run_here(tmp_path, ["explore", "win.zml", "--export", "win.html"])[0] == 0
    run_here(tmp_path, search)
    assert json.loads(run_here(tmp_path, ["verify", "win.zml", "--json"])[1])["distance_proved"]


def test_a_proof_for_other_rules_is_refused(tmp_path):
    rules = "import zermelo\nclass Take(zermelo.Game):\n    start = lambda self: (7, 0)\n"
    rules += "    def turn(self, p): return p[1]\n    def stuck(self, p): return self.loss(p)\n"
    rules += (
        "    def moves(self, p): return [(n, (p[0] - n, 1 - p[1])) for n in (1, 2) if n <= p[0]]\n"
    )
    (tmp_path / "take.py").write_text(rules)
    assert run_here(tmp_path, ["search", "take.py", "--winner", "-o", "take.zml"])[0] == 0
    (tmp_path / "take.py").write_text(rules.replace("n <= p[0]", "n - 1 < p[0]"))
    verify = ["verify", "take.zml", "--game", "take.py"]
    assert "Add --stamp" in run_here(tmp_path, verify)[1]
    assert "now stamped" in run_here(tmp_path, [*verify, "--stamp"])[1]
    assert "changed" not in run_here(tmp_path, verify)[1]
    (tmp_path / "take.py").write_text(rules.replace("self.loss", "self.win"))
    status, _, errors = run_here(tmp_path, ["verify", "take.zml", "--game", "take.py"])
    assert status == 1 and "does not prove at least 1" in errors


def test_an_answer_that_is_not_proved_is_not_saved(tmp_path):
    with pytest.raises(zermelo.ZermeloError, match="has not proved"):
        zermelo.search(TicTacToe(), depth=1).save(tmp_path / "proof.zml")
    assert not list(tmp_path.iterdir())


def test_a_result_can_be_pickled():
    result = zermelo.search(TicTacToe(), verify=True)
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_game_of_chance_has_no_winner():
    with pytest.raises(zermelo.ZermeloError, match="has chance"):
        zermelo.search("pig", winner=True)
