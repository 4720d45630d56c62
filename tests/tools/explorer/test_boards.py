"""Moves made on the board, by mouse and by keyboard."""

from urllib.parse import unquote_plus

import pytest
from playwright.sync_api import expect

import zermelo
from zermelo.games import Checkers, Chess, ConnectFour, Go, Mill


def one_move_of(game, text):
    """The game from this position, cut off after one move, so that it is solved at once."""
    origin = game.parse(text)

    class OneMove(zermelo.Presentation, zermelo.Game):
        turn, moves, show, parse = game.turn, game.moves, game.show, game.parse
        picture, spell = game.picture, game.spell

        def start(self):
            return origin

        def payoff(self, p):
            return None if p == origin else 0

    return OneMove()


def spot(page, name):
    return page.locator(f'[data-spot="{name}"]').first


def arrives(page, position):
    page.wait_for_url(lambda url: position in unquote_plus(url))


@pytest.mark.parametrize(
    ("game", "start", "clicks", "end"),
    [
        # A change of mind, then the left fork of a double jump.
        (Checkers(), "B:W18,19,26,27:B14,16", "16 14 23 30", "W:W19,27:B16,K30"),
        # A slide that closes a mill, and the man that it takes.
        (Mill(3), "WW./B.W/.BB w", "c2 c3 a2", "WWW/.../.BB b"),
        (ConnectFour(4, 2), "1", "1", "O.../X..."),
    ],
    ids=["jumps", "removal", "column"],
)
def test_a_move_is_made_by_its_last_click(page, serve, game, start, clicks, end):
    page.goto(serve(one_move_of(game, start)))
    *first, last = clicks.split()
    for name in first:
        spot(page, name).click()
        expect(spot(page, name)).to_have_attribute("aria-pressed", "true")
    spot(page, last).click()
    arrives(page, end)


def test_a_promotion_is_chosen_with_a_button(page, publish):
    page.goto(publish(one_move_of(Chess("KPvK"), "8/1P6/8/8/8/7k/8/K7 w - - 0 1")))
    spot(page, "b7").click()
    spot(page, "b8").click()
    expect(page.locator(".board-button")).to_have_text(["b8=B", "b8=N", "b8=Q", "b8=R"])
    page.locator(".board-button", has_text="b8=N").click()
    expect(spot(page, "b8")).to_have_attribute("aria-label", "b8: white knight")


def test_the_keyboard_chooses_lets_go_and_keeps_its_place(page, serve):
    page.goto(serve(one_move_of(Chess(), "4k3/8/8/8/8/8/8/R3K3 w - - 0 1")))
    spot(page, "a1").focus()
    page.keyboard.press("Enter")
    expect(spot(page, "a8")).to_have_attribute("aria-label", "a8: empty, playable, Draw")
    page.keyboard.press("Escape")
    expect(spot(page, "a8")).to_have_attribute("aria-label", "a8: empty")
    for key in ("Space", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(spot(page, "c1")).to_have_attribute("aria-label", "c1: white rook")
    expect(spot(page, "c1")).to_be_focused()


def test_a_pass_has_a_button(page, serve):
    page.goto(serve(one_move_of(Go(2, 2), "a1")))
    page.locator(".board-button", has_text="pass").click()
    arrives(page, "1 pass")


def test_the_text_of_a_picture_stays_text(page, publish):
    game, markup = one_move_of(Go(1, 1), ""), "</script><img src=x>"
    game.picture = lambda p: zermelo.Picture([[markup]], names=[[markup]], caption=markup)
    page.goto(publish(game))
    for part in (".board-mark", ".board-name", ".board-caption"):
        expect(page.locator(part)).to_have_text(markup)
    expect(page.locator("img")).to_have_count(0)
