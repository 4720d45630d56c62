import pytest

import zermelo
from zermelo.steppers.payoffs import possible_payoffs

PRIZE, bonus = 5, 7


def game_with(payoff, **more):
    return type("Rules", (zermelo.Game,), {"payoff": payoff, **more})()


@pytest.mark.parametrize(
    ("payoff", "expected"),
    [
        (lambda self, p: None, [0]),
        (lambda self, p: self.win(p) if p else None, [-1, 0, 1]),
        (lambda self, p: 2 * self.loss(p) if p else 0.5, [-2, 0, 0.5, 2]),
        (lambda self, p: -PRIZE + self.turn(p), [-5, -4, 0]),
        (lambda self, p: p, None),
        (lambda self, p: bonus, None),
        (lambda self, p: self.score, None),
        (lambda self, p: p.win(p), None),
        (lambda self, p: self.payoff(p - 1) if p else 1, None),
        (lambda self, p, PRIZE=9: PRIZE, None),
        (lambda self, p: "won", None),
    ],
)
def test_payoffs_are_listed_only_where_the_source_leaves_no_doubt(payoff, expected):
    assert possible_payoffs(game_with(payoff)) == expected


def test_stuck_and_a_rewritten_win_count_too():
    game = game_with(lambda self, p: self.win(p), win=lambda self, p: 3, stuck=lambda self, p: -8)
    assert possible_payoffs(game) == [-8, 0, 3]
