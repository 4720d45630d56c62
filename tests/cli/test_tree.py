import json

import pytest


def record(cli, command):
    return json.loads(cli("tree", *command.split(), "--json").stdout)


def test_ordered_gives_numbers_and_the_exact_fraction(cli):
    found = record(cli, "ordered --depth 4 --min")
    assert (found["value"], found["searched"], found["exact"]) == (0.375, 0.375, "3/8")
    assert found["limit"] == 1 / 3


def test_minimal_takes_unequal_branching(cli):
    found = record(cli, "minimal --depth 5 --max-branching 2 --min-branching 5")
    assert found["leaves"] == found["searched"] == 5**2 + 2**3 - 1


def test_random_simulates_and_plots(cli):
    pytest.importorskip("matplotlib")
    found = record(cli, "random --depth 2 --branching 2 --p 1/2 --trials 50 --seed 1 --plot f.svg")
    assert (found["probability"], found["exact"], found["trials"]) == (0.5625, "9/16", 50)
    assert [level["exact"] for level in found["levels"]] == ["1/2", "3/4", "9/16"]
    assert "fixed points: 0, 0.381966 and 1" in (cli.folder / "f.svg").read_text(encoding="utf-8")


def test_capture_gives_its_defenses_and_numbers(cli):
    found = record(cli, "capture --depth 4")
    assert found["value"] == 0
    assert found["conspiracy"] == {"-3": 4, "-2": 3, "-1": 1, "0": 0, "1": 1, "2": 3, "3": 4}
    assert found["defenses"]["max"] == ["cncn", "cncc", "cccn", "cccc"]


def test_a_list_keeps_its_numbers_as_they_were_written(cli):
    found = record(cli, "[[0.1,1/3],2] --min")
    assert found["exact"] == "1/3"
    assert found["conspiracy"] == {"0": 1, "0.1": 1, "1/3": 0, "2": 1, "3": 2}


def test_a_rules_file_takes_parameters_and_a_position(cli):
    found = record(cli, f"{cli.nim()} stones=9 --position (2,0) --target -1")
    assert (found["value"], found["conspiracy"], found["defenses"]["max"]) == (1, {"-1": 1}, ["2"])


@pytest.mark.parametrize("kind", ["ordered", "minimal", "random", "capture"])
def test_a_vast_tree_gets_a_short_answer_that_says_what_was_left_out(cli, kind):
    out = cli("tree", kind, "--depth", "10000").stdout
    assert "too large" in out and len(out) < 4000


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("orderd --depth 3", "Did you mean ordered?"),
        ("capture", "needs a depth"),
        ("capture [1,2]", "leave out the word capture"),
        ("ordered --depth 3 --p 0.5", "takes no --p"),
    ],
)
def test_bad_input_is_named(cli, command, message):
    run = cli("tree", *command.split(), status=2)
    assert message in run.stderr and not run.stdout
