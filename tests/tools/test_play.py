from collections import Counter

import pytest

import zermelo
from zermelo.games import TicTacToe, Ur
from zermelo.tools.play.session import PlaySession


def replies(solution, start, error_rate, times):
    session, counts = PlaySession(solution, start, (), error_rate, seed=0), Counter()
    for _ in range(times):
        session.position = session.start
        counts[session.reply().move] += 1
    return {move: count / times for move, count in counts.items()}


@pytest.mark.parametrize("rate", [0, 0.5, 1])
def test_an_error_is_a_move_chosen_uniformly_among_all(rate):
    game, text = TicTacToe(), "XX./OO./XO."
    shares = replies(zermelo.solve(game, position=game.parse(text)), text, rate, 1500)
    for move, best in (("c3", 1), ("c2", 0), ("c1", 0)):
        expected = rate / 3 + (1 - rate) * best
        assert shares.get(move, 0) == pytest.approx(expected, abs=0.04 if rate else 0)


def test_chance_rolls_with_its_odds_whatever_the_error_rate():
    shares = replies(zermelo.solve(Ur(1)), None, 1, 1500)
    assert [shares[roll] for roll in range(5)] == pytest.approx(
        [n / 16 for n in (1, 4, 6, 4, 1)], abs=0.04
    )
