import json
import random

import pytest

import zermelo
from zermelo import Picture
from zermelo.games import BUILT_IN, Checkers, Chess, Go, Mill, Ur
from zermelo.model.presenter import Presenter
from zermelo.model.rules import Rules


class Steps(zermelo.Presentation, zermelo.Game):
    def __init__(self, labels=("a1",), **methods):
        self.labels = labels
        vars(self).update(methods)

    def start(self):
        return 0

    def turn(self, p):
        return p % 2

    def moves(self, p):
        return [(label, p + 1) for label in self.labels if p < 2]

    def stuck(self, p):
        return self.loss(p)


def record_of(game, text=None):
    rules = Presenter(Rules(game))
    p = rules.start if text is None else rules.parse(text)
    return rules.board_record(p, [move for move, _ in rules.expand(p).moves])


def test_a_game_with_no_picture_has_no_record():
    assert record_of(Steps()) is None
    assert record_of(Steps(picture=lambda p: None)) is None
    assert record_of(Steps(picture=[1, 2])) is None  # its own data, and no hook


def test_rows_are_enough_and_labels_name_their_clicks():
    game = Steps(["pass", "b1", "a2-b1xa1", "c9"], picture=lambda p: Picture(["X", "O."]))
    assert record_of(game) == {
        "layout": {"width": 2},
        "marks": "X O.",
        "moves": [["a2-b1xa1", [0, 3, 2]], ["b1", [3]], ["c9", [], "c9"], ["pass", [], "pass"]],
    }


@pytest.mark.parametrize(
    ("picture", "clicks", "message"),
    [
        (["..."], None, r"picture\(\) at position 0 gave \['...'\]. It must give a zermelo.Pic"),
        (Picture("X.O"), None, "where a list of rows belongs"),
        (Picture([]), None, "Each row must be a str"),
        (Picture([[0, 1]]), None, "Each row must be a str"),
        (Picture(["." * 257]), None, "more than 256"),
        (Picture([".."], names=["a"]), None, "Each mark needs one name"),
        (Picture([".."], style="hex"), None, "Choose plain, chequered, holes"),
        (Picture([".."], pieces={1: "red"}), None, "Write them like"),
        (Picture([".."], caption=3), None, "must be a str"),
        (Picture([".."], lines=[("a1",)]), None, "pair of spots"),
        (Picture([".."], lines=[("a1", "c1")]), None, "'c1', which is not on the board"),
        (Picture([".."]), [(0, -1)], r"clicks\(\) at position 0 gave the spot \(0, -1\)"),
        (Picture([". "]), [(0, 1)], "not on the board"),
        (Picture([".."]), "a1", "where a list of spots belongs"),
    ],
)
def test_a_bad_picture_is_named_with_its_method_and_position(picture, clicks, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        record_of(Steps(picture=lambda p: picture, clicks=lambda p, move: clicks))


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"draw": lambda p: ["x"] if p else "x"}, "draw() at position 1"),
        ({"spell": lambda p, move: str(1 / p)}, "ZeroDivisionError"),
        ({"spell": lambda p, move: "same"}, "writes both a1 and b1 as 'same'"),
        ({"picture": lambda p: Picture(["."] if p < 2 else [])}, "picture() at position 2"),
        (
            {"picture": lambda p: Picture(["."]), "clicks": lambda p, m: (1 / 0 for _ in m)},
            "clicks() at position 0 raised ZeroDivisionError",
        ),
    ],
)
def test_check_tries_the_presentation_but_solve_does_not(methods, message):
    game = Steps(["a1", "b1"], **methods)
    [fault] = zermelo.check(game).faults
    assert fault.check == "presentation"
    assert message in fault.message
    assert zermelo.solve(game).value() == -1


@pytest.mark.parametrize(
    "game",
    [*(cls() for cls in BUILT_IN.values()), Checkers(24), Chess("KPvKP"), Go(16, 1), Mill(3)],
    ids=lambda game: type(game).__name__,
)
def test_a_click_is_on_a_spot_that_the_move_changes(game):
    rules, choose = Presenter(Rules(game)), random.Random(0).choice
    p = rules.start
    for _ in range(150):
        if not (moves := rules.expand(p).moves):
            p = rules.start
            continue
        before = json.loads(json.dumps(rules.board_record(p, [move for move, _ in moves])))
        move, p = choose(moves)
        after = rules.board_record(p, ())
        if not before["moves"]:  # chance moved
            continue
        [path] = [path for label, path, *_ in before["moves"] if label == str(move)]
        assert bool(path) == (move not in ("pass", "roll", "hold"))
        names = before["layout"].get("names") or range(len(before["marks"]))
        changed = {n for n, a, b in zip(names, before["marks"], after["marks"]) if a != b}
        assert {names[spot] for spot in path[:1] + path[-1:]} <= changed


def test_promotions_share_their_clicks_and_so_are_spelt():
    moves = record_of(Chess("KPvK"), "8/1P6/8/8/8/7k/8/K7 w - - 0 1")["moves"]
    assert [move[1:] for move in moves if move[0].startswith("b7")] == [
        [[9, 1], f"b8={kind}"] for kind in "BNQR"
    ]


def test_only_the_movers_squares_can_be_clicked_in_ur():
    record = record_of(Ur(2), "0 2 v 0 2, second to move 1")
    assert [record["marks"][spot] for _, [spot] in record["moves"]] == ["black 1", "black"]


def test_a_subclasss_own_helper_is_not_taken_for_a_way_to_draw():
    class Mine(zermelo.games.TicTacToe):
        def draw(self):
            return 0

    class Drawn(zermelo.games.TicTacToe, zermelo.Presentation):
        pass

    assert Presenter(Rules(Mine())).draw(Mine().start()) == []
    assert Presenter(Rules(Drawn())).draw(Drawn().start())
