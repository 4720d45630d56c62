"""The files in tests/cases/graphs were once read as other games."""

import json
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest

import zermelo

CASES = Path(__file__).parents[1] / "cases" / "graphs"


@pytest.mark.parametrize(
    ("name", "line", "meant"),
    [
        ("value_column.csv", 1, 6),
        ("scores_as_labels.dot", 3, 6),
        ("misspelt.dot", 1, -3),
        ("side_column.csv", 1, 2),
        ("prob_column.csv", 1, 5),
    ],
)
def test_the_words_in_a_refusal_give_the_value_that_was_meant(cli, name, line, meant):
    message = cli.error(CASES / name)
    assert f"{name}:{line}: " in message
    cure = re.search(r"If so, add (.*?)\. If", message)[1]
    assert cli.json(CASES / name, *shlex.split(cure))["value"] == meant


def test_a_start_that_may_be_a_seed_is_read_only_as_the_user_says(cli):
    path = CASES / "layout_seed.dot"
    assert "add start=1. If it is a seed, add ignore=start." in cli.error(path)
    assert [cli.json(path, words)["value"] for words in ("ignore=start", "start=1")] == [-1, 1]


@pytest.mark.parametrize(
    ("name", "message", "mistake", "meant"),
    [
        ("pandas_floats.csv", ':2: "2.0" differs from "2" on line 3', ".0", -5),
        ("comment.csv", ':2: "# first" looks like a comment', "# first, the opening", -1),
    ],
)
def test_a_file_that_must_be_mended_is_refused_at_the_place(cli, name, message, mistake, meant):
    assert message in cli.error(CASES / name)
    (cli.folder / name).write_text((CASES / name).read_text().replace(mistake, ""))
    assert cli.json(name)["value"] == meant


def test_markdowns_rule_is_no_arc(cli):
    assert cli.json(CASES / "markdown.csv")["value"] == -1


def test_a_tenth_is_exact_on_request_and_always_within_its_bounds():
    exact, usual = (zermelo.solve(CASES / "tenth.csv", exact=exact) for exact in (True, False))
    assert (exact.value(), exact.moves()[0].value, *exact.bounds()) == (Fraction(1, 10),) * 4
    assert (usual.value(), *usual.bounds()) == (0.1, 0.1, 0.1)


def test_every_verdict_says_how_the_graph_was_read(cli):
    (cli.folder / "g.csv").write_text("from,to,note\na,b,1\nx,y,\ny,a,\n")
    (cli.folder / "t.csv").write_text("position,value\na,1\n")
    for command in (
        "solve g.csv ignore=note -o s.zml",
        "search g.csv ignore=note",
        "report g.csv ignore=note,other",
        "probe s.zml",
        "verify s.zml",
        "verify s.zml --game g.csv ignore=note",
        "verify t.csv --game g.csv ignore=note",
    ):
        record = json.loads(cli(*command.split(), "--json").stdout)
        assert (record["convention"], record["unreachable"]) == ("alternating", 2)
        text = cli(*command.split()).stdout
        assert "turns alternate" in text and "The start cannot reach 2 nodes." in text


def test_stated_players_are_another_convention(cli):
    record = cli.json(CASES / "tenth.csv")
    assert (record["convention"], record["unreachable"]) == ("players", 0)
    assert cli.json(CASES / "tenth.csv", "--position", "a")["unreachable"] == 2


def test_columns_of_any_name_can_be_the_arcs(cli):
    (cli.folder / "g.csv").write_text("Parent,Child,Who\na,b,1\nb,c,1\n")
    assert "add source=NAME target=NAME" in cli.error("g.csv")
    assert cli.json("g.csv", "source=parent", "target=child", "ignore=who")["value"] == -1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((CASES / "tenth.csv", "payof=x"), "no parameter 'payof'. Did you mean payoff?"),
        ((CASES / "misspelt.dot", "source=x"), "names a column of a CSV file"),
        (("[1,2]", "ignore=x"), "takes no parameters"),
    ],
)
def test_a_parameter_that_does_not_apply_is_refused(cli, arguments, message):
    assert message in cli.error(*arguments)
