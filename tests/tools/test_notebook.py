"""What a real Jupyter kernel shows."""

import json
from urllib.request import urlopen
from xml.etree import ElementTree

import pytest


@pytest.fixture(scope="module")
def shown():
    """Runs a cell, and gives its result by media type."""
    manager, client = pytest.importorskip("jupyter_client.manager").start_new_kernel()

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=200)
        assert reply["content"]["status"] == "ok", reply["content"]
        results = [m["content"]["data"] for m in messages if m["msg_type"] == "execute_result"]
        return results[0] if results else None

    run("import zermelo; game = zermelo.games.TicTacToe(); solution = zermelo.solve(game)")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_pictures_and_traces_are_svg(shown):
    board = ElementTree.fromstring(
        shown("game.picture(game.parse('XO./.../...'))")["image/svg+xml"]
    )
    assert len(board.findall(".//{*}g")) == 9
    for ending in ("", ".trace"):
        trace = shown(f"zermelo.search([[3, 5], [2, 9]], trace=True){ending}")["image/svg+xml"]
        assert "cut" in "".join(ElementTree.fromstring(trace).itertext())
    assert "image/svg+xml" not in shown("zermelo.search([1, 2])")


def test_solutions_and_reports_are_html_with_their_boards(shown):
    assert "<svg" in shown("solution")["text/html"]
    assert shown("zermelo.report(solution)")["text/html"].count('class="board"') >= 5
    games = "{'<plain>': solution, 'pie': zermelo.variants.pie(game)}"
    assert "&lt;plain&gt;" in shown(f"zermelo.report({games})")["text/html"]


def test_the_explorer_is_served_while_the_kernel_goes_on(shown):
    assert "<iframe" in shown("explorer = zermelo.explore(solution, port=0); explorer")["text/html"]
    url = shown("explorer.url")["text/plain"].strip("'")
    assert json.load(urlopen(f"{url}api/position?position=XO./.../..."))["value"] == "1"
    assert "frame-ancestors http://localhost" in urlopen(url).headers["Content-Security-Policy"]
    shown("explorer.stop()")
    with pytest.raises(OSError):
        urlopen(url)
