import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest

CHOPSTICKS = str(Path(__file__).parents[1] / "rules" / "chopsticks.py")


def test_json_has_the_published_counts_of_tic_tac_toe(cli):
    answer = cli.json("tic-tac-toe", "--no-symmetry")
    cells = [column + row for row in "321" for column in "abc"]
    assert answer.pop("engine") in ("compiled", "interpreted")
    assert answer == {
        "game": "tic-tac-toe",
        "value": 0,
        "distance": None,
        "best_move": "a3",
        "moves": [{"move": cell, "value": 0, "distance": None} for cell in cells],
        "positions": 5478,
        "mover_counts": {"won": 2836, "drawn": 1068, "lost": 1574},
        "longest": 5,
        "bounds": [0, 0],
        "exact": "0",
        "note": None,
        "trusted": [],
    }


def test_symmetry_is_used_and_verified_is_added_when_asked(cli):
    answer = cli.json("tic-tac-toe", "--verify", "--threads", "1", "--memory", "2G")
    assert (answer["positions"], answer["verified"]) == (765, True)


def test_a_rules_file_takes_parameters_and_is_named_by_its_class(cli):
    answer = cli.json(cli.nim(), "stones=5")
    assert (answer["game"], answer["value"], answer["distance"]) == ("Nim", 1, 3)
    assert answer["best_move"] == "2"
    assert answer["moves"] == [
        {"move": "2", "value": 1, "distance": 2},
        {"move": "1", "value": -1, "distance": 3},
    ]


def test_position_replaces_the_start(cli):
    answer = cli.json("tic-tac-toe", "--position", "XX./OO./...")
    assert (answer["value"], answer["distance"], answer["best_move"]) == (1, 1, "c3")


def test_an_end_has_no_moves(cli):
    answer = cli.json(cli.nim(), "--position", "(0, 0)")
    assert (answer["value"], answer["distance"]) == (-1, 0)
    assert (answer["best_move"], answer["moves"]) == (None, [])
    assert "the game is over at (0, 0)" in cli("solve", "nim.py", "stones=0").stdout


@pytest.mark.parametrize(
    ("payoff", "exact"),
    [
        ("Fraction(1, 3)", Fraction(1, 3)),
        ("Decimal('-0.1')", Fraction(-1, 10)),
        ("10**30 + 1", Fraction(10**30 + 1)),
    ],
)
def test_any_payoff_is_a_json_number_within_its_bounds(cli, payoff, exact):
    imports = "from decimal import Decimal\nfrom fractions import Fraction"
    answer = cli.json(cli.nim(f"def stuck(self, p): return {payoff}", imports))
    low, high = answer["bounds"]
    assert answer["exact"] == str(exact)
    assert low <= exact <= high
    assert answer["value"] == (exact if exact.denominator == 1 else float(exact))


def test_a_person_is_told_who_wins_and_how_fast(cli):
    text = cli("solve", CHOPSTICKS, "--verify").stdout
    assert "the second player wins in 26 plies" in text
    assert text.count("second player wins in 25 more plies") == 4
    assert "\n   26  second " in text
    assert "191 positions, up to symmetry: 120 won, 10 drawn and 61 lost" in text
    assert text.endswith("is proved from the rules.\n")


def test_what_is_trusted_is_said_and_listed(cli):
    assert "This rests on canonical(), which" in cli("solve", CHOPSTICKS, "--trust").stdout
    assert "taking canonical() on trust" in cli("solve", CHOPSTICKS, "--trust", "--verify").stdout
    assert cli.json(CHOPSTICKS)["trusted"] == cli.json("tic-tac-toe", "--verify")["trusted"] == []
    assert cli.json("tic-tac-toe")["trusted"] == ["canonical"]


def test_the_margin_is_given_when_payoffs_are_scores(cli):
    text = cli("solve", cli.nim("def stuck(self, p): return 7 * self.loss(p)"), "stones=3").stdout
    assert "the second player wins by 7 in 2 plies" in text


def test_a_long_line_is_clipped(cli):
    text = cli("solve", cli.nim(), "stones=3000").stdout
    assert "in 2,000 plies" in text
    assert "... and 1,950 more plies." in text
    assert len(text.splitlines()) < 80


@pytest.mark.parametrize(
    ("ring", "ending"),
    [
        (4, "Plies 1 to 4 repeat for ever"),
        (200, "... and 150 more plies. Plies 1 to 200 repeat for ever"),
        (2000, "... and on, for more than 1,000 plies"),
    ],
)
def test_a_line_that_never_ends_says_so(cli, ring, ending):
    game = cli.nim(f"def moves(self, p): yield 'on', ((p[0] + 1) % {ring}, 1 - p[1])")
    assert ending in cli("solve", game, "stones=0").stdout


def test_the_note_is_shown_once_and_is_in_the_json(cli):
    # Too large to be interpreted by choice, and its positions are too wide for a key.
    game = cli.nim("""
        def moves(self, p):
            for take in range(1, min(p[0], 2) + 1):
                yield take, (p[0] - take, 1 - p[1], 7 ** (200 + (p[0] - take) % 2))
    """)
    run = cli("solve", game, "stones=20000", "--json", "--verify", "--table", "t.csv")
    answer = json.loads(run.stdout)
    assert answer["engine"] == "interpreted"
    assert run.stderr.count("Note: ") == run.stderr.count(answer["note"]) == 1


def test_table_writes_a_row_for_each_representative(cli):
    cli("solve", "tic-tac-toe", "--table", "t.csv")
    with (cli.folder / "t.csv").open(newline="") as file:
        rows = {row["position"]: row for row in csv.DictReader(file)}
    assert len(rows) == 765
    assert list(rows["OO./XX./..."].values())[1:] == ["first", "1", "1", "c2"]
    assert [path.name for path in cli.folder.iterdir()] == ["t.csv"]


def test_the_manuals_example_is_what_the_command_prints(cli):
    manual = (Path(__file__).parents[2] / "docs/reference/command-line.md").read_text("utf-8")
    example = manual.partition("```console\n$ zermelo ")[2].partition("```")[0]
    arguments, _, printed = example.partition("\n")
    assert cli(*arguments.split()).stdout == printed
