"""The page in the hands of a class: on a phone, by a link, and with clicks in any order."""

from itertools import combinations

import networkx
import pytest
from playwright.sync_api import expect

import zermelo
from tests.tools.explorer.test_page import CASES, at, move, settle, visit
from zermelo.games import Chess, ConnectFour, Ur
from zermelo.tools.explorer import export

PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1366, "height": 657}
OFFER = "The supplier offers a two-year contract at a fair price"


def click(page, spot):
    page.locator(f'[data-spot="{spot}"]').first.click()
    settle(page)


def in_view(page, selector):
    box, size = page.locator(selector).bounding_box(), page.viewport_size
    return box["y"] >= -1 and box["y"] + box["height"] <= size["height"] + 1


def test_the_board_shows_each_result_and_the_last_move(page, publish):
    visit(page, publish("tic-tac-toe"))
    click(page, "a3")
    expect(page.locator(".is-last")).to_have_attribute("data-spot", "a3")
    expect(page.locator("[data-spot=b2] .board-badge")).to_have_text("D")
    expect(page.locator("[data-spot=b3] .board-badge.is-bad")).to_have_text("L5")
    click(page, "b3")
    expect(page.locator("[data-spot=b2] .board-badge.is-good")).to_have_text("W4")
    page.keyboard.press("v")
    expect(page.locator(".board-badge")).to_have_count(0)


def test_chess_has_its_own_words(page, serve):
    url = serve(Chess("KRvK"))
    visit(page, url + "#position=k7/8/1K6/8/8/8/8/2R5 w - -")
    expect(page.locator("#verdict")).to_have_text("White mates in 1")
    marker = "getComputedStyle(document.querySelector('#turn span'), '::before').backgroundColor"
    assert page.evaluate(marker) == "rgb(251, 250, 245)"
    visit(page, url + "#position=k7/8/K7/8/8/8/8/1R6 b - -")
    expect(page.locator("#turn")).to_have_text("Game over: stalemate")


def test_ur_says_whose_roll_it_is_and_explains_a_forced_move(page, serve):
    visit(page, serve(Ur(1)))
    expect(page.locator("#turn")).to_have_text("White to roll")
    move(page, "2")
    expect(page.locator("#news")).to_have_text("White rolls 2, and can only move a new piece to 2.")
    expect(page.locator("#turn")).to_have_text("Black to roll")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_board_the_verdict_and_every_message_are_in_view(page, serve, size):
    page.expects_refusal = True
    page.set_viewport_size(size)
    visit(page, serve(Chess("KRvK")))
    page.locator("#moves button").last.click()
    expect(page.locator("#news")).to_contain_text("White played")
    assert all(in_view(page, part) for part in (".board-picture", "#verdict", "#news", "#step"))
    page.fill("#text", "8/8/8 w")
    page.press("#text", "Enter")
    expect(page.locator("#text-error")).to_be_visible()
    assert in_view(page, "#text-error")
    page.evaluate("location.hash = 'position=XX'")
    expect(page.locator("#error")).to_be_visible()
    assert in_view(page, "#error")


def test_a_link_keeps_the_values_hidden(page, publish, browser):
    visit(page, publish("tic-tac-toe"))
    page.uncheck("#values")
    click(page, "a3")
    click(page, "b3")
    visit(other := browser.new_page(), page.url)
    at(other, "XO./.../...")
    assert "wins" not in other.inner_text("main") and page.url[-1].isalnum()
    other.close()


def test_a_graph_is_drawn_in_the_rules_order(page, serve):
    visit(page, serve(CASES / "scored.csv"))  # where the best move is the second
    a, b = (page.locator(".node", has_text=f"{name}: ").bounding_box() for name in "ab")
    assert a["x"] < b["x"]


def test_a_person_can_only_make_their_own_moves(page, serve):
    visit(page, serve(CASES / "scored.csv"))
    page.get_by_label("Play first").check()
    expect(page.locator(".node[role=button]")).to_have_count(2)
    page.locator(".node", has_text="four").click()
    at(page, "s")
    page.check("#values")
    expect(page.locator("#line button:enabled")).to_have_count(1)


def test_the_arrows_work_after_a_click(page, serve):
    visit(page, serve("tic-tac-toe"))
    click(page, "a3")
    page.keyboard.press("ArrowLeft")
    at(page, ".../.../...")
    page.get_by_text("Play second").click()
    expect(page.locator("#verdict")).to_have_text("Your move")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Play second")).to_be_checked()
    expect(page.locator("#moves button").first).to_be_focused()


def test_the_computer_plays_on_after_a_bad_link(page, serve):
    page.expects_refusal = True
    visit(page, url := serve("tic-tac-toe"))
    page.get_by_label("Play second").check()
    page.goto("about:blank")
    page.goto(url + "#position=XX")
    expect(page.locator("#verdict")).to_have_text("Your move")
    expect(page.locator("#error")).to_contain_text("XX")


def test_a_loss_stays_a_loss(page, serve):
    visit(page, serve("tic-tac-toe") + "#position=XX./O../...")
    page.get_by_label("Play second").check()
    move(page, "c1")
    expect(page.locator("#verdict")).to_have_text("You lose")
    assert "paid" not in page.inner_text("#status")
    page.get_by_label("Play first").check()
    expect(page.locator("#verdict")).to_have_text("X wins")


def test_going_back_in_play_keeps_the_history(page, serve):
    visit(page, serve("tic-tac-toe"))
    for spot in ("a3", "b3", "c3"):
        click(page, spot)
    page.get_by_label("Play second").check()
    for button, text in [
        ("back", "X../.../..."),
        ("back", ".../.../..."),
        ("forward", "X../.../..."),
    ]:
        page.click(f"#{button}")
        page.wait_for_timeout(800)  # the computer's pause
        at(page, text)
    page.click("#forward")
    at(page, "XOX/.../...")


def test_back_goes_further_than_the_browser_remembers(page, serve):
    visit(page, serve(networkx.path_graph(70, networkx.DiGraph)))
    for _ in range(60):
        page.keyboard.press("b")
        settle(page)
    at(page, "60")
    for _ in range(60):
        page.keyboard.press("ArrowLeft")
    at(page, "0")
    expect(page.locator("#back")).to_be_disabled()


def test_a_double_click_plays_one_move(page, publish, browser):
    visit(page, publish(ConnectFour(3, 3)))
    column = page.locator('[data-spot="1"]').first
    if browser.browser.browser_type.name == "chromium":
        column.dblclick(delay=150)
    else:  # its driver counts no click as a second one
        click(page, "1")
        column.dispatch_event("click", {"detail": 2})
    page.wait_for_timeout(300)
    at(page, ".../.../X..")
    expect(page.locator("#played li")).to_have_count(1)


def test_the_computer_does_not_type_over_a_person(page, serve):
    visit(page, serve("tic-tac-toe"))
    page.get_by_label("Play second").check()
    page.fill("#text", "XO./")
    expect(page.locator("#verdict")).to_have_text("Your move")
    at(page, "XO./")


def test_a_position_that_fails_to_load_changes_nothing(page, serve):
    visit(page, serve("tic-tac-toe"))
    page.uncheck("#values")
    click(page, "a3")
    page.evaluate("() => { window.fetch = () => Promise.reject(new Error()); }")
    for _ in range(2):
        click(page, "c2")
        expect(page.locator("#error")).to_contain_text("does not answer")
    at(page, "X../.../...")
    expect(page.locator("#played li")).to_have_text(["a3"])


def test_a_page_with_one_strategy_plays_that_side(page, tmp_path):
    export.export("game", zermelo.solve(ConnectFour(4, 4)), tmp_path / "page.html", player=0)
    visit(page, (tmp_path / "page.html").as_uri())
    expect(page.get_by_label("Play first")).to_be_hidden()
    while not page.inner_text("#turn").startswith("Game over"):
        if page.inner_text("#verdict") == "Your move":
            page.locator("#moves button").first.click()
        page.wait_for_timeout(200)
    expect(page.locator("#verdict")).to_have_text("You lose")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_long_names_are_whole_and_cover_nothing(page, serve, size):
    graph = networkx.MultiDiGraph()
    graph.add_node(OFFER, player="first")
    for n, answer in enumerate(["accepts it", "refuses it"]):
        graph.add_node(f"The buyer {answer}", payoff=123456789012345 + n)
        graph.add_edge(OFFER, f"The buyer {answer}", move=f"{OFFER}, and the buyer {answer}")
    page.set_viewport_size(size)
    visit(page, serve(graph))
    texts = page.locator(".nearby text")
    words = " ".join(texts.all_text_contents())
    assert words.count(OFFER) == 3 and "123456789012346" in words
    for a, b in combinations([text.bounding_box() for text in texts.all()], 2):
        across = max(a["x"] - b["x"] - b["width"], b["x"] - a["x"] - a["width"])
        assert across > 0 or abs(a["y"] - b["y"]) > 0.55 * min(a["height"], b["height"])


def test_no_figure_of_a_report_is_out_of_view_on_a_phone(page, tmp_path):
    zermelo.report({OFFER: "tic-tac-toe", "dice": Ur(1)}).write_html(tmp_path / "r.html")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "r.html").as_uri())
    for summary in page.locator(".variant > summary").all():
        summary.click()
    edges = page.eval_on_selector_all(
        "td", "all => all.map((td) => td.getBoundingClientRect().right)"
    )
    assert len(edges) > 100 and max(edges) <= PHONE["width"]
