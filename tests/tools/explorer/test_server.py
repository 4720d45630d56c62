import json
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from typer.testing import CliRunner

import zermelo
from tests.rules.mute import Mute
from zermelo.cli import output
from zermelo.cli.app import app_for
from zermelo.games.pig import Pig
from zermelo.tools.explorer import export, server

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
    assert record["moves"][0]["to"]["address"] == "position=X../.O./..."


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
def test_an_export_past_the_limit_is_refused(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "MAX_POSITIONS", limit)
    with pytest.raises(zermelo.ZermeloError, match="limit for --export"):
        export.export("game", zermelo.solve("tic-tac-toe"), tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_an_export_is_refused_without_solving_the_game_first(monkeypatch, tmp_path):
    monkeypatch.setattr(export, "MAX_POSITIONS", 100)
    monkeypatch.setattr(output, "reserve_stdout", lambda: None)
    arguments = ["explore", "connect-four", "width=4", "height=4", "--export", f"{tmp_path}/a.html"]
    run = CliRunner().invoke(app_for(arguments), arguments)
    assert run.exit_code == 2 and "has over 100 positions" in run.output
