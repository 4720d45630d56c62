"""`draw` and `spell`, in what people read and nowhere else."""

import json

import pytest

from zermelo.games import ConnectFour, Go, TicTacToe, Ur

PRETTY = """
class Pretty(zermelo.Presentation, Nim):
    def draw(self, p):
        return {draw}

    def spell(self, p, move):
        return {spell}
"""
DICE = """
def outcomes(self, p):
    if p[0] == 5:
        yield 1, (4, 0), 1
        yield 2, (3, 0), 1
"""


def pretty(cli, draw="'o' * p[0] + '\\n====\\n'", spell="f'{p[0]}-{move}'", methods=""):
    with (cli.folder / cli.nim(methods)).open("a") as file:
        file.write(PRETTY.format(draw=draw, spell=spell))
    return "nim.py:Pretty"


def words(run):
    return [line.split() for line in run.stdout.splitlines()]


def test_solve_and_probe_draw_the_board_and_spell_each_move_from_its_own_position(cli):
    game = pretty(cli)
    solved = cli("solve", game, "-o", "nim.zml")
    assert solved.stdout.startswith("oooo\n====\n\nPretty: with best play")
    assert ["move", "label", "value", "result"] in words(solved)
    assert ["4-1", "1", "1"] in [row[:3] for row in words(solved)]
    assert ["2", "second", "3-1", "(2,", "0)"] in words(solved)
    probed = cli("probe", "nim.zml", "(2, 0)", "--game", game)
    assert probed.stdout.startswith("oo\n====\n\n(2, 0): ")
    assert ["2-2", "2", "1"] in [row[:3] for row in words(probed)]


def test_search_draws_the_board_and_spells_its_line_and_its_trace(cli):
    shown = cli("search", pretty(cli), "--algorithm", "minimax", "--trace").stdout
    assert shown.startswith("oooo\n====\n\n")
    assert "Best move: 4-1\nBest line: 4-1, 3-1, 2-2\n" in shown
    assert "4-2" in shown


def test_with_chance_outcomes_and_moves_are_spelt(cli):
    game = pretty(cli, methods=DICE)
    chance = cli("solve", game, "stones=5")
    assert chance.stdout.startswith("ooooo\n")
    assert ["5-2", "2", "0.5", "-1"] in words(chance)
    assert ["4-1", "1", "1"] in words(cli("solve", game))


def test_json_and_tables_never_call_them(cli):
    game = pretty(cli, "1 / 0", "1 / 0")
    assert cli.json(game, "--table", "nim.csv")["best_move"] == "1"
    assert '"(4, 0)",first,1,3,1' in (cli.folder / "nim.csv").read_text()
    assert json.loads(cli("search", game, "--json", "--trace").stdout)["best_move"] == "1"


def test_without_the_mixin_they_are_a_users_own_helpers(cli):
    helpers = "def draw(self):\n    1 / 0\ndef spell(self):\n    1 / 0"
    run = cli("solve", cli.nim(helpers))
    assert run.stdout.startswith("Nim: ")
    assert ["move", "value", "result"] in words(run)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"draw": "1 / 0"}, "Pretty.draw() at position (4, 0) raised ZeroDivisionError"),
        ({"draw": "['o']"}, "Pretty.draw() at position (4, 0) gave ['o']. It must give one str"),
        ({"spell": "1 / 0"}, "Pretty.spell() at position (4, 0) raised ZeroDivisionError"),
        ({"spell": "None"}, "Pretty.spell() at position (4, 0) gave None for the move 1."),
    ],
)
def test_a_fault_names_the_method_and_the_position(cli, methods, message):
    assert message in cli("solve", pretty(cli, **methods), status=2).stderr


def test_their_text_stays_text(cli):
    shown = cli("solve", pretty(cli, r"'\x1b[2J\r[b]'", r"'a\n\x07'")).stdout
    assert shown.startswith("\\x1b[2J\\r[b]\n")
    assert "a\\n\\x07" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("game", "text", "lines"),
    [
        (TicTacToe(2), "X./.O", [" 2 X .", " 1 . O", "   a b"]),
        (Go(3, 2), "a1 c2", [" 2 . . O", " 1 X . .", "   a b c"]),
        (ConnectFour(3, 2), "113", [" O . .", " X . X", " 1 2 3"]),
        (ConnectFour(10, 1), "10", ["  ." * 9 + "  X", "  1  2  3  4  5  6  7  8  9 10"]),
        (
            Ur(3),
            "0 1 8 v 6 13 15, second to roll",
            [
                " 4[*]  3[ ]  2[ ]  1[X]             14[*] 13[ ]    1 waiting, 0 home",
                " 5[ ]  6[O]  7[ ]  8[X]  9[ ] 10[ ] 11[ ] 12[ ]",
                " 4[*]  3[ ]  2[ ]  1[ ]             14[*] 13[O]    0 waiting, 1 home",
            ],
        ),
    ],
)
def test_built_in_games_draw_their_boards_with_coordinates(game, text, lines):
    assert game.draw(game.parse(text)).split("\n") == lines
