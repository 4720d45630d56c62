"""What only large games with chance meet: policy iteration, folding, and linear equations."""

import csv
from fractions import Fraction

import numpy as np
import pytest

import zermelo
from tests.support import chance
from zermelo.games import Pig, Ur
from zermelo.solvers.methods.chance import value_iteration
from zermelo.solvers.plan import IN_FLOATS

COMPILED = IN_FLOATS._replace(stepper="compiled")


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(value_iteration, "FEWEST_TO_FOLD", 0)
    monkeypatch.setattr(value_iteration, "LARGE", 1)


def stored(solution):
    return sum(len(tier.columns["lower"]) for tier in solution.core.table.tiers)


@pytest.mark.parametrize("tiered", [False, True])
def test_random_games_get_bounds_on_their_exact_values(as_if_large, tiered):
    """Many have endless play, where the guess must fail and the slower method take over."""
    for seed in range(150):
        game = chance.game_of(graph := chance.small_graph(seed, tiered))
        solution, truth = zermelo.solve(game, _plan=IN_FLOATS), zermelo.solve(game, exact=True)
        zermelo.verify(solution)
        for p in range(len(graph)):
            lower, upper = solution.bounds(p)
            assert lower <= truth.value(p) <= upper <= lower + 1e-9


def test_folded_positions_are_counted_looked_up_and_proved(as_if_large, tmp_path):
    solution = zermelo.solve(game := Pig(15), _plan=COMPILED)
    assert stored(solution) < 0.7 * len(solution)
    solution.save(tmp_path / "game.zs")
    zermelo.solve(game, workdir=tmp_path / "work")
    resumed, loaded = (
        zermelo.solve(game, workdir=tmp_path / "work"),
        zermelo.load(tmp_path / "game.zs"),
    )
    positions, graph = chance.graph_of(game)
    assert len(solution) == len({game.canonical(p) for p in positions})
    for p, value in list(zip(positions, chance.by_iteration(graph)))[::7]:
        assert solution.value(p) == pytest.approx(value, abs=1e-9)
        assert loaded.bounds(p) == solution.bounds(p)
        assert resumed.value(p) == pytest.approx(value, abs=1e-9)
    assert resumed.core.table.is_folded
    zermelo.verify(resumed)
    zermelo.verify(loaded)


def test_a_table_of_a_folded_game_has_every_position(as_if_large, tmp_path):
    solution = zermelo.solve(game := Pig(12), _plan=COMPILED)
    solution.write_table(tmp_path / "table.csv")
    with open(tmp_path / "table.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(solution) > stored(solution)
    for row in rows:
        bounds = solution.bounds(game.parse(row["position"]))
        assert (float(row["lower"]), float(row["upper"])) == bounds
    assert sorted(solution.to_arrays()["value"]) == sorted(float(row["value"]) for row in rows)
    zermelo.verify(solution, interpreted=True)
    assert zermelo.report(solution).positions == len(solution)


def test_a_false_bound_in_a_folded_game_is_caught(as_if_large):
    solution = zermelo.solve(Pig(12), _plan=COMPILED)
    solution.core.table.tiers[0].columns["lower"][3] += 1e-6
    with pytest.raises(zermelo.VerificationError):
        zermelo.verify(solution)


def test_the_bounds_do_not_depend_on_the_threads():
    one, three = (zermelo.solve(Ur(3), threads=threads).core.table for threads in (1, 3))
    for a, b in zip(one.tiers, three.tiers, strict=True):
        assert all(np.array_equal(a.columns[name], b.columns[name]) for name in a.columns)


class Walk(zermelo.Game):
    """The gambler's ruin."""

    def __init__(self, n, up=1, down=1):
        self.n, self.up, self.down = n, up, down

    def start(self):
        return self.n // 2

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 0 if p == 0 else 1 if p == self.n else None

    def outcomes(self, p):
        return [("down", p - 1, self.down), ("up", p + 1, self.up)]


def test_a_long_fair_walk_is_solved_exactly():
    solution = zermelo.solve(Walk(8192))
    assert (solution.bounds(), solution.bounds(1024), solution.note) == (
        (0.5, 0.5),
        (0.125, 0.125),
        None,
    )


def test_a_slow_walk_whose_fractions_are_too_long_is_solved_by_its_equations():
    solution = zermelo.solve(Walk(600, 1001, 1000), _plan=IN_FLOATS)
    zermelo.verify(solution)
    ratio = Fraction(1000, 1001)
    for p in (1, 300, 599):
        lower, upper = solution.bounds(p)
        assert lower <= (1 - ratio**p) / (1 - ratio**600) <= upper <= lower + 2e-9


class Ring(zermelo.Game):
    """One large component. A player may always pass, and the one who is behind does."""

    def start(self):
        return 0, 0

    def turn(self, p):
        return p[0] % 2

    def payoff(self, p):
        return p[0] % 3 - 1 if p[1] == 2 else None

    def outcomes(self, p):
        if p[1] == 1:
            yield 0, ((p[0] + 1) % 40_002, 0), 1
            yield 1, (p[0] * 7 % 40_002, 0), 1
            yield 2, (p[0], 2), 1

    def moves(self, p):
        return [("pass", p), ("roll", (p[0], 1))]


def test_a_large_component_with_endless_play_is_raised_on_every_thread():
    """Only a place's remainder by 6 matters, so six places of the game give the values."""
    one, two = (zermelo.solve(Ring(), threads=threads) for threads in (1, 2))
    zermelo.verify(two)
    values = [0.0] * 6
    for _ in range(200):
        means = [(values[(x + 1) % 6] + values[x * 7 % 6] + x % 3 - 1) / 3 for x in range(6)]
        values = [(min if x % 2 else max)(mean, 0) for x, mean in enumerate(means)]
    for x in range(0, 40_002, 1001):
        assert one.bounds((x, 0)) == two.bounds((x, 0))
        assert two.value((x, 0)) == pytest.approx(values[x % 6], abs=1e-9)
    assert two.note is None
