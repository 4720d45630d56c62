"""Rewards on moves, against the same games without them."""

from fractions import Fraction

import pytest

import zermelo
from tests.support import rewards
from tests.support.rewards import KINDS, Hooked, HookedWithChance, Scoring, WithChance
from zermelo.solvers.plan import IN_FLOATS, Plan

SEEDS = range(60)
EVERY_KIND = pytest.mark.parametrize("kind", KINDS)
EVERY_STEPPER = pytest.mark.parametrize("stepper", ["interpreted", "compiled"])


def paid_by_following(game, solution, p, player):
    """The worst that can happen to a player who keeps to the stored moves, by trying all play."""
    side, worst, waiting, seen = 1 - 2 * player, [], [(p, Fraction(0), ())], set()
    while waiting:
        p, total, path = waiting.pop()
        turn, payoff, _, steps = game.nodes[p]
        if payoff is not None or p in path:
            worst.append(side * (total + Fraction(payoff or 0)))
        elif (p, total, frozenset(path)) not in seen:
            seen.add((p, total, frozenset(path)))
            steps = [steps[solution.best_move(p)]] if turn == player else steps
            waiting += [(q, total + Fraction(reward), (*path, p)) for q, _, reward in steps]
    return side * min(worst)


@EVERY_KIND
@EVERY_STEPPER
@pytest.mark.parametrize("cls", [Scoring, Hooked])
def test_each_value_is_what_both_strategies_guarantee(cls, stepper, kind):
    solution = zermelo.solve(game := cls(SEEDS, kind), _plan=Plan(stepper))
    assert solution.engine == stepper
    for p, value in rewards.values(game).items():
        assert solution.value(p) == value
        assert solution.distance(p) is None
        assert [paid_by_following(game, solution, p, player) for player in (0, 1)] == [value] * 2
    assert solution.longest is None
    zermelo.verify(solution)
    zermelo.verify(solution, interpreted=True)


@EVERY_KIND
def test_the_score_may_as_well_be_in_the_position(kind):
    game = Scoring(SEEDS, kind, cycles=False)
    ours, theirs = zermelo.solve(game), zermelo.solve(rewards.ScoreInPosition(game))
    for p in game.positions():
        assert [(m.move, m.value) for m in sorted(ours.moves(p))] == [
            (m.move, m.value) for m in sorted(theirs.moves((p, 0)))
        ]
        assert all(
            m.value == Fraction(m.reward) + Fraction(ours.value(m.position)) for m in ours.moves(p)
        )


@EVERY_KIND
@pytest.mark.parametrize("cls", [WithChance, HookedWithChance])
@pytest.mark.parametrize("method", ["exact", "interpreted", "compiled"])
def test_with_chance(cls, method, kind):
    game = cls(SEEDS, kind, luck=0.4)
    how = {"exact": True} if method == "exact" else {"_plan": IN_FLOATS._replace(stepper=method)}
    solution = zermelo.solve(game, **how)
    for p, value in rewards.values(game).items():
        lower, upper = solution.bounds(p)
        assert (
            lower
            <= value
            <= upper
            <= lower + (0 if method == "exact" else 1e-6 if kind == "floats" else 1e-9)
        )
    zermelo.verify(solution)
    zermelo.verify(solution, interpreted=True)


@EVERY_KIND
@pytest.mark.parametrize("cls", [Hooked, HookedWithChance])
def test_on_disk_and_in_a_file(cls, kind, tmp_path):
    game = cls(range(20), kind, luck=0.4 * (cls is HookedWithChance))
    zermelo.solve(game, workdir=tmp_path / "work", _plan=IN_FLOATS).save(tmp_path / "game.zs")
    resumed = zermelo.solve(game, workdir=tmp_path / "work", _plan=IN_FLOATS)
    for solution in (resumed, zermelo.load(tmp_path / "game.zs", game)):
        zermelo.verify(solution)
        for p, value in rewards.values(game).items():
            assert solution.bounds(p)[0] <= value <= solution.bounds(p)[1]


@EVERY_KIND
@pytest.mark.parametrize("interpreted", [False, True])
def test_any_false_value_or_distance_is_caught(kind, interpreted):
    solution = zermelo.solve(Scoring(range(2), kind))
    for column in solution.core.table.tiers[0].columns.values():
        for row in range(len(column)):
            column[row] += 1
            with pytest.raises(zermelo.VerificationError):
                zermelo.verify(solution, interpreted=interpreted)
            column[row] -= 1


class Ring(zermelo.Game):
    def __init__(self, size=3, scores_at=1):
        self.size, self.scores_at = size, scores_at

    def start(self):
        return 0

    def turn(self, p):
        return p % 2

    def payoff(self, p):
        return 0 if p < 0 else None

    def moves(self, p):
        yield "on", (p + 1) % self.size, int(p == self.scores_at)
        yield "stop", -1


class LuckyRing(Ring):
    def outcomes(self, p):
        return [("slip", 0, 1), ("stop", -1, 1)] if p == 2 else []


@pytest.mark.parametrize(
    "plan", [Plan(), Plan("compiled"), IN_FLOATS, IN_FLOATS._replace(stepper="compiled")]
)
@pytest.mark.parametrize(("cls", "last"), [(Ring, "on"), (LuckyRing, "slip")])
def test_a_cycle_that_scores_is_refused_and_shown(cls, last, plan):
    with pytest.raises(zermelo.VerificationError) as caught:
        zermelo.solve(cls(), _plan=plan)
    assert str(caught.value).splitlines()[1:4] == [
        "  at 1, the move on, which pays 1",
        f"  at 2, the move {last}",
        "  at 0, the move on",
    ]


def test_a_symmetry_that_forgets_the_sign_of_a_reward_is_refused():
    class Wrong(zermelo.Game):
        def start(self):
            return 3, 0

        def turn(self, p):
            return p[1]

        def payoff(self, p):
            return None if p[0] else 0

        def moves(self, p):
            return [("take", (p[0] - 1, 1 - p[1]), 1)]

        def canonical(self, p):
            return p[0], 0

    with pytest.raises(zermelo.VerificationError, match="canonical"):
        zermelo.solve(Wrong())


@pytest.mark.parametrize("reward", [None, "one", True, float("nan")])
def test_a_reward_must_be_a_number(reward):
    class Bad(Ring):
        def moves(self, p):
            return [("stop", -1, reward)]

    with pytest.raises(zermelo.ZermeloError, match="may come a reward: a finite number"):
        zermelo.solve(Bad())


@pytest.mark.parametrize("luck", [0, 0.4])
def test_a_report_and_a_grade_count_the_whole_score(luck):
    plain, scoring = (
        (rewards.ScoreInPositionWithChance, HookedWithChance)
        if luck
        else (rewards.ScoreInPosition, Hooked)
    )
    for seed in range(12):
        game = scoring([seed], "fractions", luck, cycles=False)
        both = game, plain(game)
        ours, theirs = (zermelo.report(one, error_rates=[1]).odds[0] for one in both)
        assert ours == theirs
        for agent in ("uniform", lambda game, p: 0):
            ours, theirs = (zermelo.grade(one, agent) for one in both)
            assert (ours.as_first, ours.as_second) == (theirs.as_first, theirs.as_second)


def test_endless_play_keeps_what_it_has_been_paid(tmp_path):
    (path := tmp_path / "game.csv").write_text(
        "source,target,player,payoff,reward\na,b,first,,2.5\na,end,first,1,\nb,b,second,,\n"
    )
    solution = zermelo.solve(path)
    assert (solution.value(), solution.best_move()) == (2.5, "b")
    (odds,) = zermelo.report(solution, error_rates=[1]).odds
    assert (odds.endless, odds.payoff) == (Fraction(1, 2), Fraction(7, 4))
    solution.save(tmp_path / "game.zs")
    solution.write_dot(tmp_path / "game.dot")
    copies = (
        zermelo.load(tmp_path / "game.zs"),
        zermelo.solve(tmp_path / "game.dot"),
        zermelo.solve(solution.to_networkx()),
    )
    assert [copy.value() for copy in copies] == [2.5] * 3
