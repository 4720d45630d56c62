import json

import pytest

MERGES = "def canonical(self, p): return (0, p[1]) if p[0] == 1 else p"


def test_sound_rules_exit_0_with_json_alone(cli):
    game = cli.nim(top="print('loading')")
    record = json.loads(cli("check", game, "stones=5", "--json").stdout)
    assert min(record.pop("speed").values()) > 0
    assert list(record.pop("plan").values())[:3] == ["interpreted", "recorded", "retrograde"]
    assert record == {
        "game": "Nim",
        "ok": True,
        "faults": [],
        "warnings": [],
        "checked": 10,
        "complete": True,
        "compiles": True,
        "note": None,
        "key_bits": 4,
        "size": {"positions": 10, "kind": "exact"},
    }


def test_a_fault_exits_1_with_its_line(cli):
    fault = json.loads(cli("check", cli.nim(MERGES), "--json", status=1).stdout)["faults"][0]
    assert "canonical() at position (1, 0)" in fault["message"]
    assert (fault["start"], fault["line"], fault["shortest"]) == ("(4, 0)", ["1", "2"], True)


@pytest.mark.parametrize("command", ["check", "solve"])
def test_a_wrong_canonical_is_refused_unless_it_is_ignored(cli, command):
    run = cli(command, cli.nim(MERGES), status=1)
    assert "The shortest line from (4, 0): 1, 2\n" in run.stdout + run.stderr
    cli(command, "nim.py", "--no-symmetry")


@pytest.mark.parametrize("command", ["check", "solve"])
@pytest.mark.parametrize(
    ("method", "status"), [("def tier(self, p): return p[0]", 1), ("def turn(self, p): 1 / 0", 2)]
)
def test_a_falling_tier_exits_1_and_rules_that_cannot_run_exit_2(cli, command, method, status):
    run = cli(command, cli.nim(method), status=status)
    assert "() at position (4, 0)" in run.stdout + run.stderr


def test_a_warning_exits_0(cli):
    run = cli("check", cli.nim("def stuck(self, p): return -1"))
    assert "Warning: Every end seen favours the second player" in run.stdout


def test_a_label_cannot_command_the_terminal(cli):
    game = cli.nim(r"def moves(self, p): return [('\x1b[2J', p), ('\x1b[2J', p)]")
    assert r"the label \x1b[2J" in cli("check", game, status=1).stdout
