"""Searching games with rewards, against the solver."""

from fractions import Fraction

import pytest

import zermelo
from tests.solvers.test_rewards import Ring
from tests.support import rewards
from tests.support.rewards import KINDS, Hooked, HookedWithChance, Scoring
from zermelo.model.rewards import gives_rewards
from zermelo.solvers.plan import Plan


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cycles", [False, True])
def test_a_search_finds_the_value_and_its_proof_is_checked(kind, cycles):
    game = Hooked(range(25), kind, cycles=cycles)
    solution = zermelo.solve(game)
    for p in game.roots:
        result = zermelo.search(game, position=p, verify=True)
        assert (result.proved, result.value, result.distance) == (True, solution.value(p), None)
        assert result.best_move in [
            m.move for m in solution.moves(p) if m.value == result.value
        ] + [None] * (not solution.moves(p))
        winner = zermelo.search(game, position=p, winner=True, verify=True).winner
        assert winner == ("draw", "first", "second")[(result.value > 0) - (result.value < 0)]


@pytest.mark.parametrize("algorithm", ["table", "alphabeta", "minimax"])
def test_each_algorithm_agrees_with_the_score_kept_in_the_position(algorithm):
    game = Scoring(range(30), cycles=False)
    plain = rewards.ScoreInPosition(game)
    for p in game.roots:
        assert (
            zermelo.search(game, position=p, algorithm=algorithm).value
            == zermelo.search(plain, position=(p, Fraction(0))).value
        )
        for depth in (1, 2):
            ours = zermelo.search(game, position=p, algorithm=algorithm, depth=depth)
            assert (
                ours.value
                == zermelo.search(game, position=p, algorithm="minimax", depth=depth).value
                or ours.proved
            )


def test_compiled_rules_give_the_same():
    game = Hooked(range(6), cycles=False)
    truth = rewards.values(game)
    for p in game.roots:
        assert (
            zermelo.search(game, position=p, _plan=Plan("compiled"), verify=True).value == truth[p]
        )


def test_with_chance_the_bounds_hold_at_every_depth():
    game = HookedWithChance(range(15), luck=0.4, cycles=False)
    truth = rewards.values(game)
    for p in game.roots:
        for algorithm in ("table", "minimax"):
            lower, upper = zermelo.search(game, position=p, depth=2, algorithm=algorithm).bounds
            assert lower <= truth[p] <= upper
            result = zermelo.search(game, position=p, depth=12, algorithm=algorithm)
            assert result.value == pytest.approx(truth[p])


class LateReward(zermelo.Game):
    """A win at once is not the best there is."""

    def start(self):
        return 0

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 1 if p < 0 else None

    def moves(self, p):
        return self.steps(p)

    def steps(self, p):
        found = [("stop", -1)]
        found.append(("on", p + 1) if p < 5 else ("cash", -1, 10))
        return found


class Hidden(LateReward):
    def steps(self, p):
        return [tuple(step) for step in LateReward.steps(self, p)]


@pytest.mark.parametrize(("game", "is_plain"), [(LateReward(), True), (Hidden(), None)])
@pytest.mark.parametrize("algorithm", ["table", "alphabeta"])
def test_a_reward_that_comes_late_is_not_missed(game, is_plain, algorithm):
    assert gives_rewards(game) is is_plain
    assert zermelo.search(game, algorithm=algorithm).value == 11


def test_the_built_in_games_plainly_give_none():
    for name, cls in zermelo.games.BUILT_IN.items():
        assert gives_rewards(cls()) is False, name


@pytest.mark.parametrize("algorithm", ["table", "alphabeta"])
def test_a_cycle_that_scores_is_refused(algorithm):
    class Greedy(Ring):
        def turn(self, p):
            return 0

    with pytest.raises(zermelo.VerificationError, match="at 1, the move on, which pays 1"):
        zermelo.search(Greedy(), algorithm=algorithm)
