"""The manual's reader in JavaScript plays every line of a strategy, and the rules replay them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import zermelo
from tests.api.test_collection import Coins
from tests.rules.impartial import Wythoff
from tests.support.processes import run_here
from zermelo.games import ConnectFour, Go, Pig, TicTacToe

GUIDE = Path(__file__).parents[3] / "docs" / "guide" / "using-a-solution.md"
EVERY_LINE = """
const strategy = JSON.parse(require("fs").readFileSync(process.argv[2]));
function* lines(replies) {
  const game = player(strategy), moves = [...game.moves()];
  for (const reply of replies) moves.push(reply, ...game.answer(reply));
  if (game.payoff() !== undefined) yield [moves, game.payoff()];
  else for (const reply of game.replies()) yield* lines([...replies, reply]);
}
console.log(JSON.stringify([...lines([])]));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@pytest.mark.parametrize("game", [TicTacToe(), ConnectFour(4, 3)])
@pytest.mark.parametrize("player", [0, 1])
def test_the_reader_never_loses_a_drawn_game(game, player, tmp_path):
    zermelo.solve(game).write_strategy(tmp_path / "s.json", player)
    reader = re.search(r"```js\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "play.js").write_text(reader + EVERY_LINE)
    run = subprocess.run(["node", "play.js", "s.json"], cwd=tmp_path, capture_output=True)
    lines = json.loads(run.stdout)
    assert len(lines) > 50
    for moves, payoff in lines:
        p = game.start()
        for label in moves:
            p = {str(move): q for move, q in game.moves(p)}[label]
        assert game.payoff(p) == payoff != (1 if player else -1)


@pytest.mark.parametrize("game", [ConnectFour(4, 4), Go(2, 2), Pig(8), Coins(), Wythoff(9)])
@pytest.mark.parametrize("player", [0, 1])
def test_every_node_follows_the_rules_and_keeps_the_value(game, player, tmp_path):
    solution = zermelo.solve(game)
    solution.write_strategy(tmp_path / "s.json", player)
    strategy, rules = json.loads((tmp_path / "s.json").read_text()), solution.core.rules
    assert strategy["player"] == ["first", "second"][player]
    assert strategy["value"] == pytest.approx(float(solution.value()))
    positions = {0: rules.start}
    for number, node in enumerate(strategy["nodes"]):
        turn, payoff, moves, *_ = rules.expand(p := positions[number])
        assert node["position"] == rules.show(p)
        if payoff is not None:
            assert node["payoff"] == pytest.approx(float(payoff))
        elif turn == player:
            best = {str(move.move): move for move in solution.core.moves(p, only_best=True)}
            move = best[node["move"]]
            assert positions.setdefault(node["next"], move.position) == move.position
            assert node.get("reward", 0) == move.reward
        else:
            assert list(node["replies"]) == [str(move) for move, _ in moves]
            for move, q in moves:
                assert positions.setdefault(node["replies"][str(move)], q) == q
            assert sum(node.get("probabilities", {}).values()) == pytest.approx(turn // 2)


def test_it_is_smaller_than_taking_the_first_best_move(tmp_path):
    solution = zermelo.solve(ConnectFour(4, 4))
    solution.write_strategy(tmp_path / "s.json", 1)
    own = sum("move" in node for node in json.loads((tmp_path / "s.json").read_text())["nodes"])
    assert own < len(solution.strategy(1))


def test_the_command_writes_either_side_and_spares_other_files(tmp_path):
    solve = ["solve", "tic-tac-toe", "--strategy", "s.json"]
    for side in ("first", "second"):
        assert run_here(tmp_path, [*solve, "--side", side])[0] == 0
        assert json.loads((tmp_path / "s.json").read_text())["player"] == side
    (tmp_path / "s.json").write_text("[1, 2]")
    assert (
        run_here(tmp_path, solve)[0] == run_here(tmp_path, [*solve[:2], "--side", "first"])[0] == 2
    )
    assert (tmp_path / "s.json").read_text() == "[1, 2]"


def test_moves_that_share_a_label_are_refused(tmp_path):
    class Alike(TicTacToe):
        def moves(self, board):
            return [("go", q) for _, q in super().moves(board)]

    with pytest.raises(zermelo.ZermeloError, match="have the label go"):
        zermelo.solve(Alike()).write_strategy(tmp_path / "s.json")
    assert not list(tmp_path.iterdir())
