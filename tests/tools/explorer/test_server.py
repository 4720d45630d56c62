import json
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest

import zermelo
from tests.api.test_collection import Coins
from tests.rules.mute import Mute
from tests.support.processes import run_here
from zermelo.api.opening import titled
from zermelo.games import Chess, Ur
from zermelo.games.pig import Pig
from zermelo.tools.explorer import export, server
from zermelo.tools.explorer.records import Records
from zermelo.tools.explorer.server import position_record

CASES = Path(__file__).parents[2] / "cases"
EXPLORE = [sys.executable, "-m", "zermelo", "explore"]


def get(url, path, **headers):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def position(url, address=""):
    status, body = get(url, f"/api/position?{address}")
    assert status == 200, body
    return json.loads(body)


def test_only_the_centre_answers_a_corner(serve):
    record = position(serve("tic-tac-toe"), "position=X../.../...")
    assert (record["turn"], record["value"]) == ("second", "0")
    assert [move["grade"] for move in record["moves"]] == ["best"] + ["worse"] * 7
    assert record["moves"][0]["to"]["address"] == "position=X../.O./..%2E"


def test_a_move_that_keeps_the_value_but_could_circle_is_not_best(serve):
    for case, labels in [("scored.csv", ["right", "left"]), ("wait-or-flip.csv", ["flip", "wait"])]:
        moves = position(serve(CASES / case))["moves"]
        assert [(m["label"], m["grade"]) for m in moves] == list(zip(labels, ["best", "keeps"]))


def test_outcomes_have_their_odds(serve):
    record = position(serve(Pig(goal=4)))
    assert [move["odds"] for move in record["moves"]] == ["1/6"] * 6
    mean = sum(move["probability"] * move["to"]["expected"][0] for move in record["moves"])
    assert record["expected"] == [pytest.approx(mean, abs=1e-8)]


def test_every_position_has_an_address_though_none_can_be_parsed(serve):
    url, game = serve(Mute()), Mute()

    def minimax(p, address):
        record = position(url, address)
        assert record["address"] == address
        links = {move["label"]: move["to"]["address"] for move in record["moves"]}
        values = [minimax(q, links[move]) for move, q in game.moves(p)]
        value = (max, min)[p[1]](values) if values else game.payoff(p)
        assert record["value"] == str(value)
        return value

    minimax(game.start(), "")


def test_a_bad_position_gets_400_and_the_reason(serve, tmp_path):
    url = serve(Mute())
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for query, reason in [
        (f"position={quote(code)}", "Cannot read the position"),
        ("position=(9,0)", "is not in this solution"),
        ("moves=0.7", "has no move 7"),
        ("moves=-1", "Cannot read the moves"),
    ]:
        status, body = get(url, f"/api/position?{query}")
        assert status == 400 and reason in json.loads(body)["error"]
    assert not (tmp_path / "ran").exists()


def test_it_serves_its_own_pages_to_its_own_host_alone(serve):
    url = serve(Mute())
    assert urlsplit(url).hostname == "127.0.0.1"
    assert get(url, "/")[0] == get(url, "/main.js", Host="localhost:1")[0] == 200
    assert get(url, "/", Host="other.invalid")[0] == 400
    assert get(url, "/api/game", Host="127.0.0.1.other.invalid")[0] == 400
    for path in ["/server.py", "/../server.py", "/..%2fserver.py", "/static/main.js"]:
        assert get(url, path)[0] == 404


def test_the_command_serves_a_solution_file(tmp_path):
    zermelo.solve("tic-tac-toe").save(tmp_path / "game.zml")
    command = [*EXPLORE, tmp_path / "game.zml", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline()
            url = re.fullmatch(r"Exploring .+ at (\S+)\n", line)[1]
            assert len(position(url)["moves"]) == 9
        finally:
            process.terminate()


def test_a_port_in_use_gets_a_clear_message():
    with server.listen(0) as taken:
        port = str(taken.getsockname()[1])
        command = [*EXPLORE, "tic-tac-toe", "--no-browser", "--port", port]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert run.stderr.startswith(f"Error: Port {port} is in use. Give another with --port")


@pytest.mark.parametrize("limit", [764, 5477])  # up to symmetry it has 765, and 5,478 in all
def test_an_export_past_the_limit_has_one_strategy_if_that_fits(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "MAX_POSITIONS", limit)
    solution = zermelo.solve("tic-tac-toe")
    assert export.export("game", solution, tmp_path / "page.html").player == 1
    monkeypatch.setattr(export, "MAX_IN_A_STRATEGY", 50)
    with pytest.raises(zermelo.ZermeloError, match="limit for --export"):
        export.export("game", solution, tmp_path / "other.html")
    assert not (tmp_path / "other.html").exists()


def test_the_command_exports_one_side(tmp_path):
    command = ["explore", "tic-tac-toe", "--side", "first"]
    assert "first player's strategy" in run_here(tmp_path, [*command, "--export", "a.html"])[1]
    assert run_here(tmp_path, command)[0] == 2


def test_no_address_ends_in_a_mark_that_mail_would_drop():
    records = Records("game", zermelo.solve("tic-tac-toe"))
    for text in (".../.../...", "X../.../...", "XO./.../..."):
        for move in position_record(records, text, "")["moves"]:
            assert move["to"]["address"][-1].isalnum()
            assert unquote(move["to"]["address"]) == f"position={move['to']['text']}"


def test_the_manual_names_every_key_of_the_replies():
    manual = (Path(__file__).parents[3] / "docs/reference/routes.md").read_text(encoding="utf-8")
    keys = set()
    for game, text in [
        (Ur(1), None),
        (Chess(), None),
        (Chess(), "k7/8/K7/8/8/8/8/1R6 b - -"),
        (Coins(), None),
    ]:
        records = Records(*titled(game, {}))
        reply = position_record(records, text, "")
        keys.update(records.game(), reply, *reply["moves"], reply["board"] or ())
    assert [key for key in keys if f"`{key}`" not in manual] == []
