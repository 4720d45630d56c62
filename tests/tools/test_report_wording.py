"""What a report says to a person."""

import re
from xml.etree import ElementTree

import networkx

import zermelo
from tests.support.processes import run_here
from zermelo.games import Pig
from zermelo.tools.report import wording

OFFER = "The supplier offers a two-year contract at a fair price"


def test_a_report_names_its_start_and_who_wins_each_puzzle(tmp_path):
    run_here(tmp_path, ["solve", "tic-tac-toe", "--position", "XO./.../...", "-o", "t.zml"])
    _, out, _ = run_here(tmp_path, ["report", "t.zml", "--html", "r.html"])
    for text in (out, (tmp_path / "r.html").read_text()):
        assert "XO./.../..." in text and "hardest first" in text and "never end" in text
        assert re.search(r"After \w\d, [XO] wins\. After the next best, ", text)


def test_a_comparison_adds_up_with_endless_play():
    rows = zermelo.report({"ring": networkx.cycle_graph(3, networkx.DiGraph)}).variants
    grid = wording.comparison(rows)
    assert dict(zip(grid.head, grid.rows[0]))["endless"] == "100%"
    assert set(grid.head[1:]) - grid.key.keys() == {"draw", "loss"}  # which `win` explains


def test_pig_is_put_as_chances_and_its_puzzles_are_close_and_costly():
    report = zermelo.report(solution := zermelo.solve(Pig(40)))
    assert f"chance of winning is {(solution.value() + 1) / 2:.2%}" in wording.verdict(report)
    costs = solution.to_frame()["next_best_cost"].dropna()
    for puzzle in report.puzzles:
        assert 0.01 < abs(puzzle.value - puzzle.next_best) < costs.quantile(0.05)
        assert abs(puzzle.value) < 0.2


def test_long_names_are_wrapped_whole_in_a_report_and_a_trace(tmp_path):
    rows = [f"s,{n},chance,,{OFFER} {n},0.{p}\n{n},,,{n},," for n, p in ((1, 125), (2, 875))]
    (tmp_path / "g.csv").write_text("\n".join(["from,to,player,payoff,move,probability", *rows]))
    _, out, _ = run_here(tmp_path, ["report", "g.csv"])
    assert re.search(
        r"  The supplier offers a two-year +1 +12\.50%\n +contract at a fair price 1", out
    )
    svg = zermelo.search(tmp_path / "g.csv", trace=True).trace._repr_svg_()
    words = " ".join(text.text for text in ElementTree.fromstring(svg).iterfind("{*}text"))
    assert f"{OFFER} 2 (7/8)" in words and words.startswith("g.csv")


def test_a_trace_says_why_each_cut_was_made():
    svg = zermelo.search([[10, [11, 3]], [2, 9]], trace=True).trace._repr_svg_()
    assert "cut: 11 ≥ \u03b2 = 10" in svg and "cut: 2 ≤ \u03b1 = 10" in svg
