import functools
import random
from fractions import Fraction as F

import pytest

import zermelo
from tests.tools.matches.test_odds import random_chances

BERTSEKAS = {"bold": (0.45, 0, 0.55), "timid": (0, 0.9, 0.1)}


@pytest.mark.parametrize("exact", [True, False])
def test_bertsekas_s_player_is_timid_only_when_ahead(exact):
    odds = zermelo.match(2, styles=BERTSEKAS, tiebreaks="sudden-death", exact=exact)
    assert odds.win == (F(4293, 8000) if exact else pytest.approx(4293 / 8000, abs=1e-10))
    assert odds.tie == 0
    assert {row.champion for row in odds.styles if row.score[0] > row.score[1]} == {"timid"}
    assert {row.champion for row in odds.styles if row.score[0] <= row.score[1]} == {"bold"}


@pytest.mark.parametrize("seed", range(16))
def test_the_general_solver_agrees_with_the_recurrence(seed):
    rng = random.Random(seed)
    chances = random_chances(rng), random_chances(rng)
    terms = {"order": "".join(rng.choices("WB", k=3)), "score": rng.choice(["0-0", "1-0", "1-1"])}
    if seed % 2:
        terms |= {"first_to": rng.randint(2, 3), "drawn": rng.randrange(5)}
    else:
        stages = [
            "2",
            "armageddon",
            "sudden-death first=black",
            "sudden-death",
            "1 white=1,0,0 black=0,1,0",
        ]
        terms |= {"games": rng.randint(2, 7), "tiebreaks": rng.sample(stages, rng.randrange(3))}
    terms |= {"exact": True, "worth": True}
    solved = zermelo.match(styles={"only": chances}, **terms)
    plain = zermelo.match(white=chances[0], black=chances[1], **terms)
    assert (solved.win, solved.tie, solved.loss) == (plain.win, plain.tie, plain.loss)
    assert solved.worth == plain.worth


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("chooser", ["champion", "challenger", "white", "black"])
def test_two_choosers_agree_with_minimax(seed, chooser):
    rng = random.Random(seed)
    table = {(a, b): (random_chances(rng), random_chances(rng)) for a in "ab" for b in "xyz"}

    @functools.cache
    def retain(game, lead):
        if game == 5:
            return lead >= 0

        def after(a, b):
            gains = zip(table[a, b][game % 2], (1, 0, -1))
            return sum(chance * retain(game + 1, lead + gain) for chance, gain in gains)

        if chooser in ("champion", ("white", "black")[game % 2]):
            return max(min(after(a, b) for b in "xyz") for a in "ab")
        return min(max(after(a, b) for a in "ab") for b in "xyz")

    odds = zermelo.match(5, styles=table, chooses_first=chooser, exact=True)
    assert odds.retain == retain(0, 0)
    for row in odds.styles:
        assert row.retain == retain(int(sum(row.score)), int(row.score[0] - row.score[1]))


@pytest.mark.parametrize("exact", [True, False])
def test_a_champion_whose_title_is_safe_plays_to_win_outright(exact):
    odds = zermelo.match(2, styles=BERTSEKAS, score="1-0", exact=exact)
    assert (odds.styles[0].champion, odds.win, odds.retain) == ("timid", pytest.approx(0.9), 1)


def test_the_challenger_may_be_the_one_to_choose():
    odds = zermelo.match(1, styles=["/wild=0.6,0,0.4", "/calm=0,0.9,0.1"], exact=True)
    assert (odds.retain, odds.styles[0].champion, odds.styles[0].challenger) == (
        F(3, 5),
        None,
        "wild",
    )


def test_a_champion_who_can_draw_for_ever_keeps_the_title():
    odds = zermelo.match(first_to=2, styles={"bold": "0.9,0,0.1", "wall": "0,1,0"}, exact=True)
    assert odds.retain == 1


def test_styles_give_the_odds_after_each_game_on_file(tmp_path):
    (tmp_path / "a.pgn").write_text('[White "A"] [Black "B"] [Result "1-0"]')
    terms = {"styles": BERTSEKAS, "tiebreaks": "sudden-death", "exact": True}
    odds = zermelo.match(2, pgn=tmp_path / "a.pgn", player="B", **terms)
    assert [row.win for row in odds.history] == [F(4293, 8000), F(45, 100) ** 2]


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"styles": ["a/x=1,0,0", "b/y=1,0,0"]}, "Add a/y, b/x"),
        ({"styles": ["a=1,0,0", "a=0,1,0"]}, "twice"),
        ({"styles": ["a=1,0,0", "/x=0,1,0"]}, "alike"),
        ({"styles": ["1,0,0"]}, "needs a name"),
        ({"styles": ["a=1,1,0"]}, "add up to 2"),
        ({"styles": BERTSEKAS, "games": 10_000}, "limit"),
    ],
)
def test_bad_styles_are_refused_with_the_cause(terms, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        zermelo.match(**{"games": 2, **terms})
