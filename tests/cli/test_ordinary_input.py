"""Pipes, names that cannot be read, and advice that a command can follow."""

import json
import os
import subprocess

import pytest

LONG = "n" * 300


def test_a_piped_table_is_checked_whole(cli):
    arguments = "verify", "/dev/stdin", "--game", "[1,2]", "--json"
    with cli.start(*arguments, stdin=subprocess.PIPE) as process:
        out, _ = process.communicate("position,value\nroot,2\n", timeout=300)
    assert (process.returncode, json.loads(out)["rows"]) == (0, 1)


@pytest.mark.parametrize(
    "command", ["verify {}", "verify {}.csv --game pig --relative", "solve {}/x"]
)
def test_a_name_that_cannot_be_read_is_one_error(cli, command):
    error = cli(*command.format(LONG).split(), status=2).stderr
    assert error.startswith(("Error: Cannot read nnn", "Error: There is no file nnn"))


@pytest.mark.parametrize("command", ["probe", "search"])
def test_a_list_from_a_closed_standard_input_is_one_error(cli, command):
    run = cli(command, "[1,2]", "--positions", "-", status=2, preexec_fn=lambda: os.close(0))
    assert "standard input: it is closed" in run.stderr


def test_advice_on_memory_names_the_command_that_takes_it(cli):
    game = "checkers", "pieces=6"
    error = cli("grade", *game, "--agent", "uniform", "--memory", "1G", status=3).stderr
    assert "`zermelo solve --workdir" in error
    assert "`zermelo search`" in error


def test_a_command_with_no_memory_option_does_not_advise_it(cli):
    error = cli("check", cli.nim("def start(self): zermelo.solve('pig', memory='1M')"), status=3)
    assert "Free some memory" in error.stderr
    assert "--memory" not in error.stderr
