"""Grades and reports tell close numbers apart, and invent no difference."""

import re

import pytest

import zermelo
from zermelo.cli.views import grade as view
from zermelo.tools.report import wording


def solved(tmp_path, *payoffs):
    rows = "".join(f"s,end{n},first,{payoff}\n" for n, payoff in enumerate(payoffs))
    (tmp_path / "g.csv").write_text(f"source,target,player,payoff\n{rows}")
    return zermelo.solve(tmp_path / "g.csv")


@pytest.mark.parametrize(
    ("payoffs", "worst", "lost"),
    [
        (["0.1"], "0.1", "0"),
        (["1.0000001", "1.0000002"], "20000003/20000000 (1.00000015)", "1/20000000 (5e-08)"),
        (["1000001", "1000002"], "2000003/2 (1000001.5)", "1/2 (0.5)"),
    ],
)
def test_a_grade(tmp_path, payoffs, worst, lost):
    solution = solved(tmp_path, *payoffs)
    lines = view.lines("g", "uniform", solution, zermelo.grade(solution, "uniform"))
    assert f"value is {payoffs[-1]}. " in lines[1]
    cells = [re.split(" {2,}", line.strip()) for line in lines[4:6]]
    assert cells == [["first", worst, lost], ["second", payoffs[-1], "0"]]
    assert len(payoffs) == 1 or all(f"worth {payoff}" in lines[-1] for payoff in payoffs)


def test_a_reports_expected_payoffs(tmp_path):
    rows = wording.odds(zermelo.report(solved(tmp_path, "1.0000001", "1.0000002"))).rows
    payoffs = {row[:2]: row[6] for row in rows}
    assert (payoffs["0%", "0%"], payoffs["100%", "100%"]) == ("1.0000002", "1.00000015")
