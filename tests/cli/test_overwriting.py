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
