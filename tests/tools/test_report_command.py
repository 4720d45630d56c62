"""`zermelo report`: its variants, its JSON and its page."""

import json
from html.parser import HTMLParser

import pytest

import zermelo
from tests.cli.conftest import Command
from zermelo.tools.report.variants import alternatives

HOSTILE = "</script></title><img src=x>&amp;"


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


class Typed(zermelo.Game):
    def __init__(
        self, size: int = 3, heaps=(1, 2), name="a", rows: list[int] | None = None, x=None
    ):
        pass


@pytest.mark.parametrize(
    ("given", "compared"),
    [
        ("size=3..5", "size=3 size=4 size=5"),
        ("size=-1..0,7", "size=-1 size=0 size=7"),
        ("name=a,b", "name=a name=b"),
        (r"name=a\,b", "name=a,b"),
        ("heaps=3,4", "heaps=3,4"),
        ("rows=3,4", "rows=3,4"),
        ("heaps=3,4 heaps=5,6", "heaps=3,4 heaps=5,6"),
        ("x=(1,2),3", "x=(1,2) x=3"),
    ],
)
def test_a_comma_parts_variants_unless_the_parameter_takes_a_list(given, compared):
    assert alternatives(Typed, given.split()) == [compared.split()]


@pytest.mark.parametrize("given", ["size=5..3", "size=1..999999999999", "size=1..20 x=1..20", "3"])
def test_bad_variants_are_refused(given):
    with pytest.raises(zermelo.ZermeloError):
        alternatives(Typed, given.split())


def test_json_has_the_odds_as_fractions_from_a_game_and_from_its_file(cli):
    cli("solve", "tic-tac-toe", "-o", "t.zer")
    for source in ("tic-tac-toe", "t.zer"):
        record = json.loads(cli("report", source, "--json", "--error-rate", "1").stdout)
        (random,) = record["odds"]
        assert (random["exact"]["win"], random["exact"]["loss"]) == ("737/1260", "121/420")
        assert (random["win"], random["error"], record["value"]) == (737 / 1260, 0, 0)


def test_a_variant_that_fails_has_its_error_in_its_row(cli):
    arguments = "report", cli.nim(), "stones=2..4,<b>"
    rows = json.loads(cli(*arguments, "--json", "--html", "v.html").stdout)["variants"]
    assert [row.get("value") for row in rows] == [1, -1, 1, None]
    assert "stones must be a whole number" in rows[3]["error"]
    assert "stones=<b>  Error: Nim: stones must be" in cli(*arguments).stdout
    page = Page(cli.folder / "v.html")
    assert "svg" in page.tags and "b" not in page.tags and "not '<b>'" in page.text


def test_it_fails_if_every_variant_does(cli):
    assert "no parameter 'stone'" in cli("report", cli.nim(), "stone=1,2", status=2).stderr


def test_names_stay_text_and_the_page_needs_nothing_else(cli):
    rows = [f"{HOSTILE},{HOSTILE}\x1b[2J,first,3", f"{HOSTILE},b,first,-1"]
    (cli.folder / "g.csv").write_text("\n".join(["source,target,player,payoff", *rows]))
    assert "\x1b" not in cli("report", "g.csv", "--html", "g.html").stdout
    page = Page(cli.folder / "g.html")
    assert HOSTILE in page.text and not page.tags & {"img", "script"}
    assert page.links == {"data:,"}


@pytest.mark.parametrize("target", ["nim.py", "nowhere/p.html"])
def test_a_page_that_may_not_be_written_is_refused(cli, target):
    assert target in cli("report", f"{cli.nim()}:Nim", "--html", target, status=2).stderr
    assert "class Nim" in (cli.folder / "nim.py").read_text()


def test_what_an_openspiel_game_needs_is_said(cli):
    pytest.importorskip("pyspiel")
    run = cli("report", "openspiel:connect_four", "rows=2..3", status=2)
    assert "are for built-in games and rules files" in run.stderr
    cli("solve", "openspiel:nim(pile_sizes=1;2)", "-o", "saved")
    assert '--game "openspiel:' in cli("report", "saved", status=2).stderr
