from pathlib import Path
from xml.etree import ElementTree

import pytest

import zermelo

SAMPLES = Path(__file__).parents[4] / "shared" / "data" / "pgn"
EVEN = {"white": "0.3,0.5,0.2", "black": "0.2,0.5,0.3"}
ANN, BOB = "Müller, Ann", "Bob Stone"


def game(white, black, result, round="?", moves="1. e4 e5", event="Title"):
    tags = {"Event": event, "Round": round, "White": white, "Black": black, "Result": result}
    return "".join(f'[{tag} "{text}"]\n' for tag, text in tags.items()) + f"\n{moves} {result}\n\n"


GAMES = [game(BOB, ANN, "0-1", 1), game(ANN, BOB, "1/2-1/2", 2), game(BOB, ANN, "1-0", 10)]
CLEAN = "".join(GAMES)


def results(odds):
    return "".join(row.result[0] for row in odds.history[1:]).upper()


@pytest.fixture
def match(tmp_path):
    def run(text, **terms):
        path = tmp_path / "games.pgn"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return zermelo.match(**{"games": 6, "pgn": path, "player": "muller", **EVEN, **terms})

    return run


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the shared data is absent")
@pytest.mark.parametrize(
    ("name", "record", "first", "score"),
    [
        ("kasparov-karpov-1987", "DLDWLDDWDDWDDDDLDDDDDDLW", "black", (12, 12)),
        ("kasparov-deep-blue-1997", "WLDDDL", "white", (2.5, 3.5)),
    ],
)
def test_real_matches_give_their_results_and_the_odds_at_each_score(name, record, first, score):
    terms = {"games": len(record), "exact": True, **EVEN}
    odds = zermelo.match(pgn=SAMPLES / f"{name}.pgn", player="Kasparov", **terms)
    assert (results(odds), odds.score) == (record, score)
    for row in odds.history:
        assert row.retain == zermelo.match(first=first, score=row.score, **terms).retain


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " "),
        CLEAN.replace('"', "”"),
        CLEAN.replace("1/2-1/2", "½\u2013½"),
        CLEAN.replace(ANN, "Ann MULLER", 1),
        CLEAN.replace('[Result "0-1"]', ""),
        CLEAN.replace("e5", 'e5 $1 {not 1-0 (\n[%clk 0:01] [Result "*"]} (1... c5 (1-0)) ; {0-1\n'),
        "Our match\n% 1-0\n" + "\ufeff".join(GAMES),
        "".join(reversed(GAMES)),
        CLEAN + game(ANN, BOB, "*", 11),
        CLEAN + game("Cy", BOB, "1-0"),
    ],
    ids=range(14),
)
def test_a_file_as_people_save_it_gives_the_same_match(match, text):
    odds = match(text)
    assert (results(odds), odds.next_colour) == ("WDL", "white")
    assert odds.retain == zermelo.match(6, first="black", score="1.5-1.5", **EVEN).retain


def test_colours_come_from_the_file(match):
    assert match(game(ANN, BOB, "1-0") * 2).next_colour == "black"
    assert match(game(ANN, BOB, "1-0") + game(ANN, BOB, "*")).next_colour == "white"


def test_other_opponents_and_events_can_be_left_out(match):
    assert results(match(CLEAN + game(ANN, "Cy", "1-0"), opponent="bob")) == "WDL"
    text = CLEAN + game(ANN, BOB, "1-0", event="Blitz")
    assert results(match(text, event="title")) == "WDL"
    assert "--event" in match(text).notes[0]


def test_a_race_counts_only_wins(match):
    odds = match(CLEAN, games=None, first_to=3)
    assert odds.win == zermelo.match(first_to=3, first="b", score="1-1", drawn=1, **EVEN).win


@pytest.mark.parametrize(
    ("text", "terms", "message"),
    [
        (CLEAN, {"player": "Tal"}, f'"{BOB}", "{ANN}"'),
        (CLEAN, {"player": None}, "--player"),
        (CLEAN, {"player": "n"}, "fits"),
        (CLEAN, {"games": 2}, "3 finished games.*over after 2"),
        (CLEAN, {"first": "white"}, "black in game 1"),
        (CLEAN + game(ANN, "Cy", "1-0"), {}, "--opponent"),
        (CLEAN + GAMES[0], {}, "repeats the one at line 1"),
        (CLEAN.replace("e5 0-1", "e5 1-0"), {}, ":1: the Result tag"),
        (CLEAN.replace('"0-1"', '"2-0"'), {}, '"2-0"'),
        (CLEAN.replace("e5 0-1", "{ 0-1").replace("e5", "{}"), {}, ":7: this comment"),
        (CLEAN.replace(f'"{BOB}"', BOB), {}, ":3: this tag"),
        ("1. e4 e5 1-0", {}, "no games"),
    ],
    ids=range(12),
)
def test_a_doubtful_file_is_refused_with_what_was_found(match, text, terms, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        match(text, **terms)


@pytest.mark.parametrize(
    ("written", "name"),
    [(r"Bob [\"Ace\"] Lee", 'Bob ["Ace"] Lee'), (r"Bob \\", "Bob \\"), ('Bob "A"', 'Bob "A"')],
)
def test_a_tag_may_hold_quotes_and_brackets(match, written, name):
    odds = match(CLEAN.replace(BOB, written).replace("Title", r"\"] { [White \"x"))
    assert (odds.players[1], results(odds)) == (name, "WDL")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["丁立人", "A\uffff"])
def test_any_name_is_plotted_with_no_warning_and_as_sound_xml(match, tmp_path, caplog, name):
    styles = {name: "0.3,0.4,0.3", "b": "0.1,0.8,0.1"}
    terms = {"player": name, "white": None, "black": None, "styles": styles}
    match(CLEAN.replace(ANN, name), plot=tmp_path / "odds.svg", **terms)
    assert ElementTree.parse(tmp_path / "odds.svg").getroot().tag.endswith("svg")
    assert caplog.records == []
