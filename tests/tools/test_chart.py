"""`zermelo chart`."""

import json

import pytest

import zermelo
from tests.rules import impartial
from tests.support.processes import run_here
from zermelo.games.pig import Pig, Position

WYTHOFF = [f"{impartial.__file__}:Wythoff", "size=7", "--x", "p0", "--y", "p1"]
PIG = ["pig", "goal=50", "--x", "mine", "--y", "pot"]


def chart(folder, *arguments, status=0):
    found, out, err = run_here(folder, ["chart", *arguments])
    assert found == status, err
    return out or err


def test_wythoffs_losing_positions_are_marked(tmp_path):
    rows = [
        line.split("|")[1].split() for line in chart(tmp_path, *WYTHOFF).splitlines() if "|" in line
    ]
    marked = {(x, y) for y, row in enumerate(rows[::-1]) for x, c in enumerate(row) if c == "#"}
    assert marked == {(0, 0), (1, 2), (2, 1), (3, 5), (5, 3), (4, 7), (7, 4)}


@pytest.mark.parametrize("turn", [0, 1])
def test_pigs_chart_has_the_best_move_at_every_solved_position(tmp_path, turn):
    fixed = "--fix", "theirs=12", "--fix", f"turn={turn}"
    record, solution = json.loads(chart(tmp_path, *PIG, *fixed, "--json")), zermelo.solve(Pig(50))
    assert record["fixed"] == {"turn": str(turn), "theirs": "12", "rolling": "False"}
    assert {"roll", "hold"} < {move for row in record["moves"] for move in row}
    for pot, moves, values in zip(record["y"]["items"], record["moves"], record["values"]):
        for mine, move, value in zip(record["x"]["items"], moves, values):
            p = Position(turn, mine, 12, pot, False)
            expected = (solution.best_move(p), solution.value(p)) if p in solution else (None, None)
            assert (move, value) == expected


@pytest.mark.parametrize("show", ["move", "value"])
def test_it_is_plotted(tmp_path, show):
    chart(tmp_path, *PIG, "--show", show, "--plot", "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (["--fix", "their=3"], "Did you mean theirs?"),
        (["--fix", "pot=3"], "each field once"),
        (["--fix", "theirs=abc"], "theirs=abc"),
        (["--x", "mine=9..1"], "0..50"),
        (["--x", "mine=0..9999999"], "limit"),
        (["--fix", "theirs=1", "--x", "mine=0..3", "--y", "pot=0..5"], "No solved position"),
    ],
)
def test_a_slip_is_named(tmp_path, more, words):
    assert words in chart(tmp_path, *PIG, *more, status=2)
