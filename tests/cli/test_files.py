import json
import shutil
from pathlib import Path

import pytest

import zermelo

CASES = Path(__file__).parents[1] / "cases"


def test_a_file_supplies_its_parameters_to_the_rules(cli):
    cli("solve", cli.nim(), "stones=7", "-o", "nim.zml")
    record = json.loads(cli("probe", "nim.zml", "--game", "nim.py", "--json").stdout)
    assert (record["position"], record["value"], record["distance"]) == ("(7, 0)", 1, 5)
    assert "Verified" in cli("verify", "nim.zml", "--game", "nim.py").stdout
    assert "needs its rules" in cli("probe", "nim.zml", status=2).stderr
    assert "other rules" in cli("probe", "nim.zml", "--game", "tic-tac-toe", status=2).stderr


def test_a_bad_line_gets_a_record_and_the_others_their_answers(cli):
    cli("solve", "tic-tac-toe", "-o", "t.zml")
    (cli.folder / "list.txt").write_text("XO./.../...\r\n\r\nXX\r\nX../.O./...\r\n", "utf-16")
    run = cli("probe", "t.zml", "--positions", "list.txt", "--json", status=2)
    records = [json.loads(line) for line in run.stdout.splitlines()]
    assert [record.get("value") for record in records] == [1, None, 0]
    assert records[1].keys() == {"position", "error"}
    assert "list.txt:3" in run.stderr


def test_verify_stamps_a_file_that_edited_rules_still_prove(cli):
    cli("solve", cli.nim(), "-o", "nim.zml")
    cli.nim("def turn(self, p):\n    return p[-1]")
    cli("probe", "nim.zml", "--game", "nim.py")
    assert "--stamp" in cli("verify", "nim.zml", "--game", "nim.py").stdout
    cli("verify", "nim.zml", "--game", "nim.py", "--stamp")
    assert "--stamp" not in cli("verify", "nim.zml", "--game", "nim.py").stdout


def test_verify_refuses_a_file_that_edited_rules_do_not_prove(cli):
    cli("solve", cli.nim(), "-o", "nim.zml")
    before = (cli.folder / "nim.zml").read_bytes()
    cli.nim("def stuck(self, p):\n    return self.win(p)")
    run = cli("verify", "nim.zml", "--game", "nim.py", "--stamp", status=1)
    assert "other rules" in run.stderr
    assert (cli.folder / "nim.zml").read_bytes() == before


def test_verify_checks_a_table_against_a_graph(cli):
    game = str(CASES / "scored.csv")
    cli("solve", game, "--table", "t.csv", "--dot", "g.dot")
    cli("verify", "t.csv", "--game", game)
    assert cli.json("g.dot")["value"] == 2
    (cli.folder / "t.csv").write_text("position,value\ns,4\na,4\n")
    assert "2" in cli("verify", "t.csv", "--game", game, status=1).stdout
    assert "--game" in cli("verify", "t.csv", status=2).stderr


def test_a_nested_list_is_a_game_and_min_moves_the_second_player_first(cli):
    assert cli.json("[[3,12,8],[2,4,6]]")["value"] == 3
    assert cli.json("[[3,12,8],[2,4,6]]", "--min")["value"] == 6
    assert "nested list" in cli.error("tic-tac-toe", "--min")


def test_payoffs_stay_the_first_players_where_the_players_alternate(cli):
    (cli.folder / "g.csv").write_text("source,target,payoff\na,b,0.1\na,c,\nc,d,-2\n")
    answer = cli.json("g.csv")
    assert (answer["value"], answer["exact"], answer["positions"]) == (0.1, "1/10", 4)


def test_a_cache_that_the_rules_fill_does_not_change_their_hash(cli):
    cli.nim("def turn(self, p):\n    return MEMO.setdefault(p, p[1])", top="MEMO = {}")
    cli("solve", "nim.py", "-o", "nim.zml")
    cli("probe", "nim.zml", "--game", "nim.py")


def test_a_module_that_a_method_imports_is_part_of_the_rules(cli):
    cli.nim("def stuck(self, p):\n    from prizes import PRIZE\n    return PRIZE")
    (cli.folder / "prizes.py").write_text("PRIZE = 1")
    cli("solve", "nim.py", "-o", "nim.zml")
    cli("probe", "nim.zml", "--game", "nim.py")
    (cli.folder / "prizes.py").write_text("PRIZE = 2")
    assert "other rules" in cli("probe", "nim.zml", "--game", "nim.py", status=2).stderr


@pytest.mark.parametrize("name", ["Lazy", "Eager", "Cached"])
def test_what_was_stored_is_refused_once_the_data_file_of_its_rules_has_changed(cli, name):
    for file in ("reads_data_file.py", "takes.txt"):
        shutil.copy(CASES / "mistakes" / file, cli.folder)
    game, takes = f"reads_data_file.py:{name}", cli.folder / "takes.txt"
    before, text = cli.json(game, "-o", "s.zml", "--workdir", "w"), takes.read_text()
    assert (before["value"], before["distance"]) == (-1, 12)
    takes.write_text("1 3 5")
    assert "other rules" in cli("probe", "s.zml", "--game", game, status=2).stderr
    assert "other rules" in cli.error(game, "--workdir", "w")
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(cli.folder / "s.zml", str(cli.folder / game))
    takes.write_text(text)
    assert cli.json(game, "--workdir", "w") == before
    assert zermelo.load(cli.folder / "s.zml", str(cli.folder / game)).distance() == 12


def test_an_arc_that_dot_draws_backwards_is_refused_as_ambiguous(cli):
    (cli.folder / "g.dot").write_text("digraph {\n a -> b [dir=back]\n}")
    assert "g.dot:2" in cli.error("g.dot")
