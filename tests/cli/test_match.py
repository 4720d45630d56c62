import json

import pytest

EVEN = ("--white", "0.3,0.5,0.2", "--black", "20%,1/2,0.3")


def test_exact_odds_are_fractions_in_strings(cli):
    odds = json.loads(cli("match", "--games", "2", *EVEN, "--exact", "--json").stdout)
    fractions = [odds[key] for key in ("win", "tie", "loss", "retain")]
    assert fractions == ["31/100", "19/50", "31/100", "69/100"]


def test_the_next_colour_follows_from_the_score(cli):
    terms = ("--games", "7", "--first", "black", "--score", "2½-3½", "--json")
    odds = json.loads(cli("match", *EVEN, *terms).stdout)
    assert (odds["next_colour"], odds["win"], odds["tie"]) == ("black", 0, pytest.approx(0.2))


def test_a_match_loads_no_compiler(cli):
    imports = cli("match", "--games", "24", *EVEN, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "zermelo.tools.matches.odds" in imports
    assert not [heavy for heavy in ("numba", "llvmlite", "zermelo.api") if heavy in imports]


def test_chances_that_do_not_add_up_exit_2_with_the_sum(cli):
    run = cli("match", "--games", "2", *EVEN, "--white", "0.3,0.5,0.1", "--json", status=2)
    assert run.stdout == "" and "add up to 0.9" in run.stderr


def test_a_name_stays_text_in_the_terminal_and_the_plot(cli):
    name = "$\\frac$ <b>"
    (cli.folder / "a.pgn").write_text(f'[White "{name}"] [Black "\x1b[2J"] [Result "1-0"]')
    terms = ("--pgn", "a.pgn", "--player", "frac", "--plot", "a.svg")
    assert "\x1b" not in cli("match", "--games", "4", *EVEN, *terms).stdout
    assert "$\\frac$ &lt;b&gt; keeps the title" in (cli.folder / "a.svg").read_text()
