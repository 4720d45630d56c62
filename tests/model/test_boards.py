"""A picture as text and as SVG."""

from xml.etree import ElementTree

import pytest

import zermelo
from tests.support.processes import run_here
from zermelo import Picture

ONLY_A_PICTURE = """
import zermelo
from zermelo.games import TicTacToe

class Plain(zermelo.Presentation, zermelo.Game):
    game = TicTacToe()
    start, turn, moves, payoff = game.start, game.turn, game.moves, game.payoff

    def picture(self, board):
        rows = self.game.show(board).split("/")
        return zermelo.Picture(rows, pieces={"X": "teal", "O": "#f80 o"})
"""


def test_text_has_the_names_of_rows_and_columns():
    assert str(Picture(["X.", " O"], caption="Go")) == "2 X .\n1   O\n  a b\nGo"
    assert str(Picture([["tan 12", "x"]], names=[["pit", "b"]])) == "(12)  x"


def test_stones_take_any_colour_with_lettering_that_can_be_read():
    picture = Picture([["navy 9", "#ffd 2", " gold", "Red"]])
    svg = ElementTree.fromstring(picture.to_svg())
    assert [stone.get("fill") for stone in svg.iterfind(".//{*}circle")] == ["#000080", "#ffd"]
    inks = {text.text: text.get("fill") for text in svg.iterfind(".//{*}text")}
    assert (inks["9"], inks["2"]) == ("#ffffff", "#1d1d1f") and {" gold", "Red"} < inks.keys()


def test_a_games_text_stays_text(tmp_path):
    picture = Picture([["<b>&\x1b"]], names=[["</svg>"]], caption="<script>\ud800")
    picture.write_svg(tmp_path / "p.svg")
    assert "<b>&\\x1b" in list(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert "\x1b" not in str(picture)
    with pytest.raises(zermelo.ZermeloError, match=r"\.svg"):
        picture.write_svg(tmp_path / "rules.py")


def test_a_picture_is_used_wherever_a_position_is_shown(tmp_path):
    (tmp_path / "plain.py").write_text(ONLY_A_PICTURE)
    _, out, _ = run_here(tmp_path, ["report", "plain.py", "--html", "r.html"])
    assert out.count("  a b c") >= 5
    assert (tmp_path / "r.html").read_text().count('fill="#008080"') >= 3
    _, out, _ = run_here(tmp_path, ["solve", "plain.py", "-o", "p.zml", "--svg", "start.svg"])
    assert out.startswith("3 . . .") and (tmp_path / "start.svg").exists()
    board = "(1, 2, 0, 0, 0, 0, 0, 0, 0)"
    run_here(tmp_path, ["probe", "p.zml", board, "--game", "plain.py", "--svg", "p.svg"])
    assert 'fill="#f80"' in (tmp_path / "p.svg").read_text()
