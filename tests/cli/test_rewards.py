"""Every command, on a game with rewards."""

import json

import pytest

COINS = """
import zermelo

COINS = (3, 9, 1, 2)

class Row(zermelo.Game):
    "Take a coin from either end."

    def start(self):
        return 0, len(COINS), 0

    def turn(self, p):
        return p[2]

    def stuck(self, p):
        return 0

    def moves(self, p):
        low, high, player = p
        if low < high:
            yield "left", (low + 1, high, 1 - player), COINS[low] * (1 - 2 * player)
            yield "right", (low, high - 1, 1 - player), COINS[high - 1] * (1 - 2 * player)
"""


@pytest.fixture
def row(tmp_path):
    (tmp_path / "row.py").write_text(COINS)
    return "row.py"


def test_solve_lists_each_reward_and_no_distance(cli, row):
    found = cli.json(row, "--verify")
    assert (found["value"], found["distance"], found["longest"]) == (7, None, None)
    assert found["moves"] == [
        {"move": "right", "value": 7, "distance": None, "reward": 2},
        {"move": "left", "value": -5, "distance": None, "reward": 3},
    ]
    assert "the first player wins by 7." in cli("solve", row).stdout


def test_a_table_is_checked(cli, row, tmp_path):
    cli("solve", row, "--table", "row.csv")
    cli("verify", "row.csv", "--game", row)
    text = (table := tmp_path / "row.csv").read_text(encoding="utf-8-sig")
    table.write_text(text.replace("7,,right", "7,,left"))
    cli("verify", "row.csv", "--game", row, status=1)


def test_play_keeps_the_score(cli, row, tmp_path):
    (typed := tmp_path / "typed.txt").write_text("left\nright\nundo\nleft\nquit\n")
    with typed.open() as lines:
        said = cli("play", row, stdin=lines).stdout
    assert "Paid to the first player so far: -6" in said
    assert "The game is over: the second player wins by 5." in said
    assert "The game is over: the second player wins by 7." in said


def test_check_finds_no_fault(cli, row):
    cli("check", row)


def test_a_tree_has_the_totals_at_its_leaves(cli, row):
    assert json.loads(cli("tree", row, "--json").stdout)["value"] == 7


@pytest.mark.parametrize("command", ["search", "solve"])
@pytest.mark.parametrize("how", [[], ["--interpreted"]])
def test_a_file_is_refused_once_a_reward_has_changed(cli, row, tmp_path, command, how):
    assert "Every move loses" not in cli(command, row, "-o", "row.zs").stdout
    cli("verify", "row.zs", "--game", row, *how)
    (tmp_path / row).write_text(COINS.replace("9, 1", "8, 1"))
    cli("verify", "row.zs", "--game", row, *how, status=1)


def test_a_misspelt_reward_is_not_ignored(cli):
    (cli.folder / "g.csv").write_text(
        "from,to,player,payoff,rewards\ns,a,first,,2\na,e,first,1,3\n"
    )
    assert "reward=rewards" in cli.error("g.csv")
    assert cli.json("g.csv", "reward=rewards")["value"] == 6
