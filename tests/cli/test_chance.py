import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

PIGLET = str(Path(__file__).parents[1] / "rules/piglet.py")
COIN = "source,target,player,payoff,probability\ntoss,win,chance,1,30%\ntoss,draw,chance,0,{}\n"


def test_the_json_has_bounds_and_a_fraction_only_if_asked(cli):
    answer = cli.json(PIGLET, "goal=3")
    lower, upper = answer["bounds"]
    assert lower <= Fraction(1, 11) <= upper <= lower + 1e-9
    assert (answer["value"], answer["best_move"]) == (pytest.approx(1 / 11, abs=1e-9), "flip")
    assert [answer[key] for key in ("exact", "distance", "mover_counts", "longest")] == [None] * 4
    assert cli.json(PIGLET, "goal=3", "--exact")["exact"] == "1/11"
    assert "1/11" in cli("solve", PIGLET, "goal=3", "--exact").stdout


def test_where_chance_moves_the_outcomes_are_listed(cli):
    (cli.folder / "coin.csv").write_text(COIN.format("7/10"))
    answer = cli.json("coin.csv", "--exact")
    assert (answer["exact"], answer["best_move"]) == ("3/10", None)
    assert [(m["move"], m["probability"]) for m in answer["moves"]] == [("win", 0.3), ("draw", 0.7)]


@pytest.mark.parametrize("options", [["goal=6", "--exact"], ["goal=14", "--tolerance", "1e-11"]])
def test_a_solution_is_saved_probed_and_verified(cli, options):
    answer = cli.json("pig", *options, "--verify", "-o", "pig.zml", "--table", "pig.csv")
    assert answer["verified"] and answer["bounds"][1] - answer["bounds"][0] <= 1e-11
    start = json.loads(cli("probe", "pig.zml", "--json").stdout)
    assert all(start[key] == answer[key] for key in ("value", "bounds", "exact", "moves"))
    later = json.loads(cli("probe", "pig.zml", "0 v 0+2", "--json").stdout)
    assert later["best_move"] == "roll" and later["value"] < 0
    assert "Verified" in cli("verify", "pig.zml").stdout
    cli("verify", "pig.csv", "--game", "pig", options[0])


def test_a_table_with_a_wrong_value_is_refused(cli):
    for value, status in [("1/7", 0), ("0.1428571429", 0), ("0.15", 1)]:
        (cli.folder / "t.csv").write_text(f'position,value\n"(0, 0, 0, False, 0)",{value}\n')
        cli("verify", "t.csv", "--game", PIGLET, status=status)


def test_bad_probabilities_and_weights_name_the_position_and_the_sum(cli):
    (cli.folder / "coin.csv").write_text(COIN.format("0.6"))
    assert '"toss" has probabilities that add up to 9/10' in cli.error("coin.csv")
    message = cli.error(cli.nim("def outcomes(self, p):\n    yield 'drop', (0, 0), -2"))
    assert "position (4, 0)" in message and "sum is -2" in message


def test_a_tolerance_out_of_reach_is_said_with_the_interval(cli):
    run = cli("solve", "pig", "goal=70", "--tolerance", "1e-20", "--json")
    lower, upper = json.loads(run.stdout)["bounds"]
    assert "was not reached" in run.stderr
    assert 0 < upper - lower < 1e-9


@pytest.mark.parametrize("tolerance", ["0", "nan", "small"])
def test_a_bad_tolerance_is_refused(cli, tolerance):
    assert "tolerance" in cli("solve", "pig", "--tolerance", tolerance, status=2).stderr


def test_exact_on_a_game_too_large_says_so(cli):
    assert "more than 100,000 positions" in cli.error("ur", "--exact")


def test_the_bounds_hold_the_value_as_they_are_printed(cli):
    lower, upper = re.search(
        r"lie from (\S+) to (\S+)\.", cli("solve", "pig", "goal=4").stdout
    ).groups()
    assert Fraction(lower) <= Fraction(7, 11) <= Fraction(upper)
