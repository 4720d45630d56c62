import itertools
import math
import random
import sys
from collections import Counter
from fractions import Fraction as F

import pytest

import zermelo

EVEN = {"white": "0.3,0.5,0.2", "black": "0.2,0.5,0.3"}
seeds = pytest.mark.parametrize("seed", range(25))


def random_chances(rng):
    weights = [rng.randrange(4), rng.randrange(4), rng.randrange(1, 4)]
    rng.shuffle(weights)
    return tuple(F(weight, sum(weights)) for weight in weights)


def every_course(games):
    """Each sequence of gains, with its chance."""
    for course in itertools.product(range(3), repeat=len(games)):
        chance = F(1)
        for result, chances in zip(course, games):
            chance *= chances[result]
        yield [1 - result for result in course], chance


@pytest.mark.parametrize(
    ("games", "retain"), [(2, 0.69), (12, 0.581443), (14, 0.575509), (24, 0.557877), (48, 0.541028)]
)
def test_equal_players_retain_as_published(games, retain):
    assert zermelo.match(games, **EVEN).retain == pytest.approx(retain, abs=5e-7)


def test_unequal_players_win_as_published():
    odds = zermelo.match(12, (0.2, 0.65, 0.15), (0.2, 0.65, 0.15))
    assert (odds.win, odds.tie) == pytest.approx((0.519809, 0.186987), abs=5e-7)
    odds = zermelo.match(14, "15%,75%,10%", "3/20,3/4,1/10")
    assert (odds.win, odds.tie, odds.loss) == pytest.approx(
        (0.541445, 0.202642, 0.255913), abs=5e-7
    )


@seeds
@pytest.mark.parametrize("exact", [True, False])
def test_the_recurrence_agrees_with_enumeration(seed, exact):
    rng = random.Random(seed)
    games, order = rng.randint(1, 7), "".join(rng.choices("WB", k=rng.randint(1, 4)))
    chances = {colour: random_chances(rng) for colour in "WB"}
    played = rng.choice([0, rng.randint(0, games)])
    ours = F(rng.randint(0, 2 * played), 2)
    ahead = [chances[order[game % len(order)]] for game in range(played, games)]
    totals, scores, lengths = Counter(), Counter(), Counter()
    for gains, chance in every_course(ahead):
        running = [*itertools.accumulate((F(gain + 1, 2) for gain in gains), initial=ours)]
        won = (n for n, p in enumerate(running, played) if 2 * max(p, n - p) > games)
        lengths[next(won, games)] += chance
        scores[running[-1], games - running[-1]] += chance
        totals[(2 * running[-1] > games) - (2 * running[-1] < games)] += chance

    score = (ours, played - ours)
    odds = zermelo.match(
        games, *chances.values(), order=order, score=score, exact=exact, distributions=True
    )
    same = (lambda right: right) if exact else (lambda right: pytest.approx(right, abs=1e-14))
    assert (odds.win, odds.tie, odds.loss) == same((totals[1], totals[0], totals[-1]))
    assert dict(odds.scores) == same(dict(+scores))
    assert dict(odds.lengths) == same(dict(+lengths))


def test_a_long_match_agrees_with_the_binomial_theorem():
    odds = zermelo.match(5000, "1/4,1/2,1/4", "1/4,1/2,1/4", distributions=True)
    assert odds.tie == pytest.approx(math.comb(10_000, 5000) / 2**10_000, rel=1e-11)
    assert sum(chance for _, chance in odds.lengths) == pytest.approx(1, abs=1e-11)


@seeds
def test_a_race_agrees_with_playing_it_out(seed):
    rng = random.Random(seed)
    goal, order = rng.randint(1, 4), "".join(rng.choices("WB", k=rng.randint(1, 3)))
    chances = {"W": (F(1, 5), F(1, 2), F(3, 10)), "B": random_chances(rng)}
    score, drawn = (rng.randrange(goal), rng.randrange(goal)), rng.randrange(3)
    going, ends, lengths = {score: 1.0}, Counter(), Counter()
    for game in range(sum(score) + drawn, 400):
        after = Counter()
        for (wins, losses), chance in going.items():
            steps = (wins + 1, losses), (wins, losses), (wins, losses + 1)
            for step, p in zip(steps, chances[order[game % len(order)]]):
                (ends if goal in step else after)[step] += chance * p
                lengths[game + 1] += chance * p * (goal in step)
        going = after
    terms = {"first_to": goal, "order": order, "score": score, "drawn": drawn}
    for exact in True, False:
        odds = zermelo.match(None, *chances.values(), exact=exact, distributions=True, **terms)
        assert dict(odds.scores) == pytest.approx(dict(+ends))
        assert odds.win == pytest.approx(sum(p for end, p in ends.items() if end[0] == goal))
        assert dict(odds.lengths) == pytest.approx({n: lengths[n] for n, _ in odds.lengths})
        assert sum(p for _, p in odds.lengths) + odds.longer == pytest.approx(1)


def test_endless_draws_are_a_tie():
    drawn = {"white": "0,1,0", "black": "0,1,0", "exact": True}
    assert zermelo.match(first_to=6, **drawn).tie == 1
    assert zermelo.match(2, tiebreaks="sudden-death", **drawn).tie == 1
    assert zermelo.match(2, tiebreaks=["sudden-death", "armageddon first=black"], **drawn).win == 1


@pytest.mark.parametrize(
    ("stage", "win"),
    [
        ("armageddon first=white", F(3, 10)),
        ("armageddon first=black", F(7, 10)),
        ("armageddon first=white white=0.6, 0.1, 0.3", F(3, 5)),
        ("sudden-death first=white", (F(3, 10) + F(1, 2) * F(1, 5)) / (1 - F(1, 4))),
        ("1 white=1,0,0 black=0,0,1", F(1, 2)),
    ],
)
def test_a_tiebreak_shares_out_the_ties(stage, win):
    odds = zermelo.match(2, tiebreaks=[stage], exact=True, **EVEN)
    assert (odds.win, odds.tie) == (F(31, 100) + F(38, 100) * win, 0)
    assert odds.stages[1].reached == F(38, 100)


def test_white_first_is_worth_something_only_in_an_odd_match():
    assert zermelo.match(24, worth=True, **EVEN).worth.white_first == 0
    for first in "white", "black":
        odds = zermelo.match(1, first=first, worth=True, exact=True, **EVEN)
        assert odds.worth == (F(1, 4), F(1, 10))


def test_the_games_needed_mind_that_a_longer_match_can_be_worse():
    chances = "0.7,0,0.3", "0.7,0,0.3"
    enough = [n for n in range(1, 60) if zermelo.match(n, *chances).win >= 0.95]
    needed = zermelo.match(1, *chances, needed="95%").needed
    assert needed.games == enough[0] < needed.steady == max(set(range(60)) - set(enough)) + 1


@pytest.mark.parametrize(
    ("chances", "better", "games"),
    [
        ("0.3,0.4,0.3", None, None),
        ("0.3001,0.4,0.2999", "champion", None),
        ("0.05,0,0.95", "challenger", 1),
    ],
)
def test_the_games_needed_name_the_better_player(chances, better, games):
    needed = zermelo.match(1, chances, chances, needed=0.95).needed
    assert (needed.better, needed.games) == (better, games)


def test_ratings_follow_bayeselo():
    def f(delta):
        return 1 / (1 + 10 ** (delta / 400))

    odds = zermelo.match(2, elo=(2740, 2700))
    assert odds.white[::2] == pytest.approx((f(-40 - 32.8 + 97.3), f(40 + 32.8 + 97.3)))
    assert odds.black[::2] == pytest.approx((f(-40 + 32.8 + 97.3), f(40 - 32.8 + 97.3)))


@pytest.mark.parametrize("rate", [0, 0.6, 0.9999])
@pytest.mark.parametrize("ratings", ["2740,2700", "0,10000"])
def test_the_draw_rate_is_the_mean_over_both_colours(ratings, rate):
    odds = zermelo.match(2, elo=ratings, draw_rate=rate)
    assert (odds.white.draw + odds.black.draw) / 2 == pytest.approx(rate, abs=1e-12)


@pytest.mark.parametrize(
    "score", ["3.5-2.5", "3½-2½", "3,5-2,5", "3 1/2 \u2013 2 1/2", "7/2:5/2", (3.5, 2.5)]
)
def test_a_score_is_read_as_people_write_it(score):
    assert zermelo.match(12, score=score, **EVEN).score == (3.5, 2.5)


@pytest.mark.parametrize(
    "white",
    [
        "30%,50%,20%",
        "3/10, 1/2, 1/5",
        "0,3;0,5;0,2",
        "0,3 0,5 0,2",
        "30 % 50 % 20 %",
        (0.3, 0.5, 0.2),
    ],
)
def test_chances_are_read_as_people_write_them(white):
    assert zermelo.match(1, white, white, exact=True).white == (F(3, 10), F(1, 2), F(1, 5))


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"white": "0.3,0.5,0.3"}, "--white.* add up to 1.1"),
        ({"black": "-0.1,0.6,0.5"}, "--black.*negative"),
        ({"white": "0,0,0"}, "add up to 0"),
        ({"white": "30,50,20"}, "with %"),
        ({"white": "0,3,0,5,0,2"}, "6 parts"),
        ({"white": (float("nan"), 0, 1)}, "not a number"),
        ({"black": None}, "--black is missing"),
        ({"games": 0}, "from 1 to 100,000"),
        ({"games": 2.5}, "whole number"),
        ({"games": 10**5000}, "from 1 to 100,000"),
        ({"needed": 10**5000}, "longer than the limit"),
        ({"games": None}, "match's length"),
        ({"games": 5000, "exact": True}, "Leave out --exact"),
        ({"score": "3.5-2"}, "3.5-2.*add up to 5.5"),
        ({"score": "3.25-2.75"}, "halves"),
        ({"score": "13-12"}, "25 games, and it has 24"),
        ({"score": "3,5"}, "as in 3.5-2.5"),
        ({"score": (-1, 2)}, "negative"),
        ({"games": None, "first_to": 6, "score": "6-6"}, "has 6 wins"),
        ({"games": None, "first_to": 6, "score": "1.5-0.5"}, "--drawn"),
        ({"first_to": 6}, "cannot go with"),
        ({"elo": "2700,2700"}, "cannot go with"),
        ({"draw_rate": 0}, "needs --elo"),
        ({"order": "WXB"}, "W and B"),
        ({"order": "WB", "first": "black"}, "contradicts"),
        ({"tiebreaks": "penalties"}, "armageddon"),
        ({"tiebreaks": "4 white=1,0,0"}, "black is missing"),
        ({"needed": 95}, "below 1"),
        ({"plot": "odds.txt"}, ".png"),
    ],
)
def test_bad_terms_are_refused_with_the_cause(terms, message):
    with pytest.raises(zermelo.ZermeloError, match=message):
        zermelo.match(**{"games": 24, **EVEN, **terms})


def test_a_plot_without_matplotlib_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(zermelo.ZermeloError, match="pip install matplotlib"):
        zermelo.match(2, plot=tmp_path / "odds.png", **EVEN)
