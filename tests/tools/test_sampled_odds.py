"""Sampled odds lie near the calculated ones."""

import pytest

import zermelo
from tests.api.test_collection import Coins
from tests.variants.test_variants import Random, RandomWithDice
from zermelo.games import ConnectFour, Pig
from zermelo.tools.report.arena import ArenaBuilder

RATES = [0, (0.1, 0.6), 1]
GAMES = [ConnectFour(4, 4), Pig(12), Coins(), zermelo.variants.pie(Pig(8))]
GAMES += [Random(3, cycles=True), RandomWithDice(5, dice=True, rewards=True)]


@pytest.mark.parametrize("game", GAMES)
def test_sampled_odds_are_within_twice_their_error(game, monkeypatch):
    solution = zermelo.solve(game)
    exact = zermelo.report(solution, error_rates=RATES)
    monkeypatch.setattr(ArenaBuilder, "fits", False)
    monkeypatch.setattr("zermelo.tools.report.sampling.LONGEST_GAME", 300)
    sampled = zermelo.report(solution, error_rates=RATES)
    assert "played at random" in sampled.notes[0] and 'class="error"' in sampled._repr_html_()
    for ours, theirs in zip(sampled.odds, exact.odds, strict=True):
        assert ours.games == 40_000 and ours.error == pytest.approx(0.0049)
        assert ours[1:5] == pytest.approx(list(map(float, theirs[1:5])), abs=2 * ours.error)
        assert ours.payoff == pytest.approx(float(theirs.payoff), abs=2 * ours.payoff_error + 1e-9)
        assert ours.plies == pytest.approx(theirs.plies and float(theirs.plies), rel=0.03)
