import os
import re
import subprocess

import pytest


@pytest.fixture
def play(cli):
    def run(typed, *arguments, status=0):
        path = cli.folder / "typed.txt"
        path.write_bytes(typed if isinstance(typed, bytes) else typed.encode())
        with path.open() as lines:
            return cli("play", *arguments, stdin=lines, status=status)

    return run


def positions(run):
    return re.findall(r"^Position: (.*)$", run.stdout, re.MULTILINE)


def test_the_opponent_punishes_a_mistake_and_undo_takes_it_back(cli, play):
    run = play("2\n1\nundo\nundo\nundo\n1\n2\n1", cli.nim())
    assert positions(run)[:2] == ["(4, 0)", "(0, 0)"]
    assert "The game is over: the second player wins." in run.stdout
    assert positions(run)[2:] in (["(4, 0)", f"({left}, 0)", "(0, 1)"] for left in (1, 2))
    assert "The game is over: the first player wins." in run.stdout
    assert run.stderr.count("There is nothing to undo.") == 2


def test_a_move_is_typed_by_label_or_spelling_and_a_slash_forces_a_command(cli, play):
    (cli.folder / "spelt.py").write_text(
        f"from {cli.nim()[:-3]} import *\n"
        "class Spelt(zermelo.Presentation, Nim):\n"
        "    def spell(self, p, move): return ['undo', 'Two+'][move - 1]\n"
    )
    run = play("two\nundo\n/undo\n1\nquit\n1\n", "spelt.py:Spelt", "stones=9", "--side", "both")
    assert positions(run) == ["(9, 0)", "(7, 1)", "(6, 0)", "(7, 1)", "(6, 0)"]
    assert run.stderr == ""


def test_a_file_is_played_from_any_position_that_it_holds(cli, play):
    cli("solve", cli.nim(), "stones=7", "-o", "nim.zs")
    typed = b"go (9, 0)\ngo (\n\xff\x1b[2J\nside third\ngo (2, 1)\nhint\nline\nside first\ngo\n"
    run = play(typed, "nim.zs", "--game", "nim.py", "--side", "both", "--position", "(5, 0)")
    assert run.stdout.startswith("Nim stones=7: you play both sides.")
    assert positions(run) == ["(5, 0)", "(2, 1)", "(0, 0)", "(5, 0)"]
    assert re.search(r"2 +-1 +second player wins at once", run.stdout)
    assert "A best line: 2. Then the game is over: the second player wins." in run.stdout
    assert run.stderr.count("Error: ") == 4
    assert "\x1b" not in run.stdout + run.stderr


def test_a_seed_repeats_the_dice_and_the_errors(play):
    one, same, other = (
        play("best\n" * 30, "pig", "goal=8", "--error-rate", "0.5", "--seed", seed).stdout
        for seed in "334"
    )
    assert one == same != other
    assert "with probability 1/6" in one


def test_play_that_never_comes_back_to_the_person_pauses(cli, play):
    (cli.folder / "loop.csv").write_text("source,target,player\na,a,second\n")
    run = play("best\nline\n", "loop.csv")
    assert run.stdout.count("The second player plays a.") == 400
    assert "play repeats for ever" in run.stdout


def test_a_terminal_is_prompted_and_ctrl_d_ends_the_game(cli):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"1\n\x04")
    run = cli("play", cli.nim(), "--side", "both", stdin=terminal)
    os.close(keyboard), os.close(terminal)
    assert positions(run) == ["(4, 0)", "(3, 1)"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--side=white", "first, second or both"),
        ("--error-rate=nan", "from 0 to 1"),
        ("--game=pig", "--game is for a solution file"),
    ],
)
def test_a_bad_option_is_refused_before_the_solving(cli, option, message):
    assert message in cli("play", "connect-four", option, stdin=subprocess.DEVNULL, status=2).stderr


def test_moves_that_share_a_label_are_chosen_by_number(cli, play):
    rows = "source,target,player,payoff,move\ns,l,first,-1,go\ns,w,first,1,go\n"
    (cli.folder / "g.csv").write_text(rows)
    run = play("go\nhint\ngo (1)\nundo\ngo(2)\n", "g.csv", "--error-rate", "10%")
    assert "to move: go (1), go (2)" in run.stdout
    assert "share a label are go (2), go (1)." in run.stdout
    assert "go (1) leads to l, go (2) leads to w" in run.stderr
    assert positions(run) == ["s", "l", "s", "w"]
