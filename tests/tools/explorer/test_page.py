"""The page, used as a person would use it."""

import re
from pathlib import Path

import networkx
import pytest
from playwright.sync_api import expect

import zermelo
from tests.rules.mute import Mute
from zermelo.games import TicTacToe
from zermelo.games.pig import Pig

CASES = Path(__file__).parents[2] / "cases"

expect.set_options(timeout=20_000)


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def visit(page, url):
    page.goto(url)
    settle(page)


def at(page, text):
    expect(page.locator("#text")).to_have_value(text)
    settle(page)


def move(page, name):
    page.locator("#moves .name").get_by_text(name, exact=True).click()
    settle(page)


def test_a_game_is_clicked_to_its_end_reloaded_and_taken_back(page, publish):
    visit(page, publish("tic-tac-toe"))
    for spot in ["a3", "a2", "b3", "b2", "c3"]:
        page.click(f"[data-spot={spot}]")
        settle(page)
    expect(page.locator("#verdict")).to_have_text("X wins")
    assert page.url.endswith("#position=XXX/OO./..%2E")
    page.reload()
    at(page, "XXX/OO./...")
    page.click("#back")
    at(page, "XX./OO./...")
    expect(page.locator("#verdict")).to_have_text("X wins in 1 ply")
    expect(page.locator("#moves button").first).to_have_text(re.compile("c3.*at once.*★ best"))
    page.go_back()
    at(page, "XX./O../...")
    page.click("#forward")
    at(page, "XX./OO./...")


def test_the_keyboard_does_everything(page, serve):
    visit(page, serve("tic-tac-toe"))
    page.keyboard.press("/")
    page.keyboard.type("X../.../...\n")
    expect(page.locator("#turn")).to_have_text("O to move")
    settle(page)
    for keys, text in [
        (["b"], "X../.O./..."),
        (["ArrowLeft"], "X../.../..."),
        (["ArrowRight"], "X../.O./..."),
        (["ArrowDown", "ArrowDown", "Enter"], "X.X/.O./..."),
        (["ArrowDown", "Enter"], "XOX/.O./..."),
        (["s"], ".../.../..."),
    ]:
        for key in keys:
            page.keyboard.press(key)
        at(page, text)


def test_hidden_values_are_not_given_away(page, serve):
    visit(page, serve("tic-tac-toe") + "#position=X../.../...")
    expect(page.locator("#moves button").first).to_contain_text("b2")
    page.keyboard.press("v")
    expect(page.locator("#moves button")).to_have_text(
        ["b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"]
    )
    assert not re.search("Draw|wins|best line", page.inner_text("main"))


def test_the_computer_punishes_a_mistake_and_back_undoes_both_moves(page, serve):
    visit(page, serve("tic-tac-toe") + "#position=X../.O./..X")
    page.get_by_label("Play second").check()
    settle(page)
    move(page, "c3")
    at(page, "X.O/.O./X.X")
    move(page, "a2")
    expect(page.locator("#verdict")).to_have_text("You lose")
    page.click("#back")
    at(page, "X.O/.O./X.X")


def test_the_dial_and_the_dice_keep_their_odds(page, serve):
    visit(page, serve(Mute()))
    shares = page.evaluate("""async () => {
        const { reply, roll } = await import("./play.js");
        let seed = 1;
        Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
        const moves = [0.7, 0.1, 0.1, 0.1].map((probability, i) =>
            ({ probability, grade: ["best", "keeps", "worse", "worse"][i] }));
        const share = (choose) =>
            Array.from({ length: 20000 }, choose).filter((m) => m === moves[0]).length / 20000;
        const replies = [0, 0.4, 1].map((rate) => share(() => reply({ moves }, rate)));
        return [...replies, share(() => roll({ moves }))];
    }""")
    assert shares == [1, *(pytest.approx(share, abs=0.015) for share in (0.6 + 0.4 / 4, 0.25, 0.7))]


def test_the_dial_weakens_the_opponent(page, serve):
    page.add_init_script("Math.random = () => 0.9")
    visit(page, serve(CASES / "scored.csv") + "#position=b")
    page.fill("#errors", "100")
    page.get_by_label("Play first").check()
    at(page, "c")  # and not "two", where a best move ends the game


def test_dice_show_their_odds_and_roll_themselves_in_play(page, publish):
    page.add_init_script("Math.random = () => 0.4")  # always a 3
    visit(page, publish(Pig(goal=6)))
    expect(page.locator("#moves .mark")).to_have_text(["1/6 (16.67%)"] * 6)
    page.get_by_role("button", name="Roll", exact=True).click()
    at(page, "0+3 v 0")
    page.get_by_label("Play first").check()
    settle(page)
    move(page, "roll")
    expect(page.locator("#verdict")).to_contain_text("You win")


def test_positions_that_cannot_be_parsed_are_explored_and_reloaded(page, publish):
    visit(page, publish(Mute()))
    expect(page.locator("#picture pre")).to_have_text("some stones")
    move(page, "two")
    move(page, "two")
    page.reload()
    expect(page.locator("#turn")).to_have_text("First player to move")
    expect(page.locator("#verdict")).to_have_text("First player wins by 7 in 1 ply")


def test_a_graph_is_drawn_and_its_names_stay_text(page, publish):
    names = ["</script><img src=x>", "a&moves=1 #%+", "<!-- é"]
    visit(page, publish(networkx.cycle_graph(names, networkx.DiGraph), title=names[0]))
    expect(page.locator("h1")).to_have_text(names[0])
    expect(page.locator("#line-note")).to_contain_text("repeats")
    page.locator(".node[role=button]").first.click()
    page.reload()
    at(page, f"{names[1]} (second to move)")
    page.locator("#line button").nth(1).click()
    at(page, f"{names[0]} (second to move)")
    assert page.locator("img").count() == 0


def test_a_bad_position_is_explained(page, publish):
    page.expects_refusal = True
    visit(page, publish(CASES / "scored.csv") + "#position=nowhere")
    expect(page.locator("#error")).to_contain_text("nowhere")
    at(page, "s")
    page.fill("#text", "elsewhere")
    page.keyboard.press("Enter")
    expect(page.locator("#text-error")).to_contain_text("elsewhere")


def test_it_fits_a_phone_in_light_and_dark(page, serve):
    page.set_viewport_size({"width": 320, "height": 640})
    for game in ["tic-tac-toe", CASES / "scored.csv"]:
        visit(page, serve(game, title="long" * 30))
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.click("#theme")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.click("#theme")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_control_characters_are_escaped_and_read_back(page, publish, tmp_path):
    shown = {"a\nb": r"a\nb", "e\x1b[0m\x07": r"e\x1b[0m\x07", "C:\\new\x07": r"C:\new\x07"}
    rows = "".join(f's,"{name}",first,1\n' for name in shown)
    (tmp_path / "g.csv").write_text(f"source,target,player,payoff\n{rows}")
    visit(page, publish(tmp_path / "g.csv"))
    for text in shown.values():
        move(page, text)
        at(page, text)
        page.click("#start")
        at(page, "s")
        page.fill("#text", text)
        page.press("#text", "Enter")
        expect(page.locator("#turn")).to_have_text("Game over")
        at(page, text)
        page.click("#start")
        at(page, "s")


class DuplicateLabels(TicTacToe, zermelo.Presentation):
    def moves(self, p):
        return [("b2", successor) for _, successor in super().moves(p)][:2]

    def canonical(self, p):
        return p


def test_moves_that_share_a_label_are_told_apart(page, publish):
    game = DuplicateLabels()
    visit(page, publish(game))
    for number, (_, successor) in enumerate(game.moves(game.start()), 1):
        expect(page.locator("#moves .name").get_by_text(f"b2 ({number})")).to_be_visible()
        page.click("[data-spot=b2]")
        page.locator(".board-button").get_by_text(f"b2 ({number})").click()
        at(page, game.show(successor))
        page.click("#start")
        at(page, game.show(game.start()))
