from xml.etree import ElementTree

import networkx

import zermelo
from zermelo.games import Pig, TicTacToe


def table_of(game, **keywords):
    table = ElementTree.fromstring(
        zermelo.solve(game, **keywords)._repr_html_().replace("<br>", "; ")
    ).find("table")
    return table[0].text, [[cell.text for cell in row] for row in table.iter("tr")]


def test_it_has_the_value_and_the_moves_best_first():
    game = TicTacToe()
    caption, rows = table_of(game, position=game.parse("XX./OO./..."))
    assert "value 1 to the first player, distance 1" in caption
    assert rows[:3] == [
        ["first player's move", "value", "distance"],
        ["c3", "1", "0"],
        ["c2", "0", None],
    ]


def test_chance_has_its_odds():
    _, rows = table_of(Pig(2), exact=True)
    assert [row[:2] for row in rows[1:]] == [[str(face), "1/6"] for face in range(1, 7)]


def test_names_stay_text_and_the_table_stays_small():
    graph = networkx.DiGraph([("<b>&", f"<script>{n}</script>") for n in range(25)])
    caption, rows = table_of(graph)
    assert "<b>&" in caption
    assert rows[1][0] == "<script>0</script>"
    assert [row[0] for row in rows[11:]] == ["and 15 more"]


def test_an_end_says_so():
    game = TicTacToe()
    assert table_of(game, position=game.parse("XXX/OO./..."))[1] == [["The game is over."]]
