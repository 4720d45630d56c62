"""No output may land on an input."""

import pytest

AGENT = "def bot(game, p):\n    return 1\n"


@pytest.mark.parametrize(
    "command",
    [
        "grade nim.py --agent bot.py:bot --arrays bot.py",
        "grade nim.py:Nim --agent uniform --arrays ./nim.py",
        "grade saved --game nim.py:Nim --agent uniform --arrays nim.py",
        "explore tree.html --export tree.html",
        "tree tree.svg --svg tree.svg",
        "match --games 2 --pgn tree.svg --plot tree.svg",
    ],
)
def test_an_input_is_never_overwritten(cli, command):
    cli.nim()
    for name, text in {"bot.py": AGENT, "tree.html": "[1,2]", "tree.svg": "[1,2]"}.items():
        (cli.folder / name).write_text(text)
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    assert "would overwrite the" in cli(*command.split(), status=2).stderr
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize(
    "command",
    [
        "report a.csv --html b.csv",
        "search a.csv --svg b.csv",
        "search a.csv --svg x.png",
        "report a.csv --html x.pdf",
        "solve a.csv --table b.csv",
        "grade a.csv --agent uniform --arrays b.csv",
    ],
)
def test_an_output_takes_no_name_of_another_kind_of_file(cli, command):
    games = dict.fromkeys(("a.csv", "b.csv"), "source,target\ns,t\n")
    for name, text in games.items():
        (cli.folder / name).write_text(text)
    run = cli(*command.split(), status=2)
    assert (run.stdout, run.stderr[:19]) == ("", "Error: Cannot write")
    assert {path.name: path.read_text() for path in cli.folder.iterdir()} == games


@pytest.mark.parametrize("when", ["__init__(self)", "stuck(self, p)"])
def test_an_earlier_table_is_kept_if_the_rules_read_it(cli, when):
    (cli.folder / "t.csv").write_text(earlier := "position,player,value,distance,move\n")
    ending = "self.stones = 4" if "init" in when else "return self.loss(p)"
    game = cli.nim(f"def {when}:\n    open('t.csv').close()\n    {ending}")
    assert "a file that the game" in cli("solve", game, "--table", "t.csv", status=2).stderr
    assert (cli.folder / "t.csv").read_text() == earlier


@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_table_on_standard_output_goes_where_the_shell_sent_that(cli, mode):
    (log := cli.folder / "log.txt").write_text("earlier\n")
    with log.open(mode) as file:
        cli("solve", "[1,2]", "--table", "/dev/stdout", stdout=file)
    text = log.read_text()
    assert text.startswith("earlier\n" * (mode == "a") + "tree: with best play")
    assert "\nposition,player,value,distance,move\nroot,first,2,1," in text


def test_a_failure_to_print_the_answer_does_not_cost_the_solution(cli):
    with open("/dev/full", "w") as full:
        run = cli("solve", cli.nim(), "-o", "nim.zml", status=3, stdout=full)
    assert "standard output" in run.stderr
    assert (cli.folder / "nim.zml").exists()
