import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

NOISY = """\
import atexit, os, sys
print("on import")
os.write(1, b"by descriptor\\n")
sys.__stdout__.write("by the first stream\\n")
atexit.register(print, "at exit")
"""


def test_nothing_that_the_rules_print_reaches_the_json(cli):
    run = cli("solve", cli.nim("def payoff(self, p): print('in payoff')", NOISY), "--json", env={})
    assert json.loads(run.stdout)["value"] == 1
    for noise in ("on import", "by descriptor", "by the first stream", "in payoff", "at exit"):
        assert noise in run.stderr


def test_labels_stay_text(cli):
    game = cli.nim(r"def moves(self, p): return [('[bold]\x1b[2J\n:smile:', (0, 1))] * (p[0] > 0)")
    text = cli("solve", game).stdout
    assert r"[bold]\x1b[2J\n:smile:" in text
    assert "\x1b" not in text
    assert cli.json(game)["best_move"] == "[bold]\x1b[2J\n:smile:"


def test_errors_stay_text(cli):
    error = cli.error(cli.nim(r"def turn(self, p): raise ValueError('[/red]\x1b[2J')"))
    assert r"[/red]\x1b[2J" in error


def test_what_the_terminal_cannot_encode_is_escaped(cli):
    game = cli.nim("def moves(self, p): return [('♞', (0, 1))] * (p[0] > 0)")
    assert "♞" in cli("solve", game).stdout
    assert r"\u265e" in cli("solve", game, env={"PYTHONIOENCODING": "ascii"}).stdout


def test_a_closed_pipe_is_no_error(cli):
    reader, writer = os.pipe()
    os.close(reader)
    for flags in ([], ["--json"]):
        assert "Error" not in cli("solve", cli.nim(), *flags, stdout=writer).stderr
    os.close(writer)


def test_games_lists_each_game_with_its_parameters(cli):
    lines = cli("games").stdout.splitlines()
    assert {"tic-tac-toe size=3", "connect-four width=7 height=6"} <= set(lines)


def test_the_installed_script_gives_the_version():
    script = Path(sys.executable).with_name("zermelo")
    printed = subprocess.check_output([script, "--version"], text=True)
    assert printed == f"zermelo {version('zermelo')}\n"


def test_a_quick_command_loads_no_heavy_library(cli):
    log = cli("games", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "rich"}
