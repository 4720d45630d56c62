"""What `zermelo.check` measures."""

import time

import pytest

import zermelo
from tests.checks.test_examination import Take, Takes, take
from tests.rules.chopsticks import Chopsticks
from tests.rules.lines import Lines
from zermelo.checks import census, engines, full
from zermelo.games import ConnectFour, TicTacToe


@pytest.fixture
def no_clock(monkeypatch):
    """So that a busy machine changes nothing. The checks themselves are tested elsewhere."""
    monkeypatch.setattr(full, "_STEPS", 40_000)
    for module, name in [(full, "_SECONDS"), (census, "_MOST_SECONDS"), (census, "_RULES_SECONDS")]:
        monkeypatch.setattr(module, name, 1e6)


@pytest.mark.parametrize(
    ("game", "symmetry", "count"),
    [
        (TicTacToe(), True, 765),
        (TicTacToe(), False, 5478),
        (Chopsticks(), True, 191),
        (ConnectFour(4, 4), False, 161_029),
    ],
)
def test_a_small_game_compiles_and_is_counted_exactly(no_clock, game, symmetry, count):
    report = zermelo.check(game, symmetry=symmetry)
    assert (report.ok, report.compiles, report.note) == (True, True, None)
    assert report.size == (count, "exact")
    assert min(report.speed) > 0


@pytest.mark.parametrize(
    ("game", "count", "least"),
    [
        (Lines(4), 9_722_011, 0.9),
        (ConnectFour(5, 4), 3_945_711, 0.8),
        (ConnectFour(6, 4), 94_910_577, 0.6),
    ],
)
def test_an_estimate_is_near_the_published_count(no_clock, game, count, least):
    positions, kind = zermelo.check(game, symmetry=False).size
    assert kind == "estimate"
    assert least < positions / count < 1.1


class Torus(Take):
    """A million cells, each met at many depths."""

    def start(self):
        return 0

    def turn(self, p):
        return 0

    def moves(self, p):
        for k in range(1, 5):
            yield k, (p * (2 * k + 1) + k) % 1_000_003


def test_a_position_met_at_many_depths_is_counted_once(no_clock):
    assert 0.8 < zermelo.check(Torus()).size.positions / 1_000_003 < 1.2


def test_the_key_is_as_wide_as_the_position(no_clock):
    assert zermelo.check(Lines()).key_bits == 18


def test_a_position_that_cannot_be_packed_is_counted_interpreted(no_clock):
    game = take(start=lambda s: (9 + 2**300, 0), payoff=lambda s, p: 0 if p[0] <= 2**300 else None)
    report = zermelo.check(game)
    assert (report.compiles, report.key_bits, report.speed.compiled) == (False, None, None)
    assert "256 bits" in report.note
    assert report.size == (len(zermelo.solve(game)), "exact")


class Sleeps(Take):
    def payoff(self, p):
        time.sleep(0)


@pytest.mark.parametrize("slow", [0, 1e12], ids=["quick", "slow"])
@pytest.mark.parametrize("cls", [Take, Sleeps])
def test_quick_and_slow_rules_alike_are_compiled_or_get_a_note(monkeypatch, slow, cls):
    monkeypatch.setattr(engines, "_SLOW", slow)
    report = zermelo.check(cls())
    assert (report.compiles, report.size) == (cls is Take, (18, "exact"))
    assert report.note is None if cls is Take else "time.sleep(0)" in report.note


class Endless(Take):
    def moves(self, p):
        yield "up", (p[0] + 1, 1 - p[1])
        yield "double", (2 * p[0], 1 - p[1])


def test_an_endless_game_gets_a_floor():
    report = zermelo.check(Endless())
    assert (report.ok, report.complete, report.size.kind) == (True, False, "floor")


def test_moves_too_many_to_check_get_a_warning():
    report = zermelo.check(take(moves=lambda s, p: ((n, (n, 0)) for n in range(5_000_000))))
    assert [warning.check for warning in report.warnings] == ["unchecked"]


class FallsLate(Take):
    def start(self):
        return 0

    def turn(self, p):
        return 0

    def moves(self, p):
        return [(1, p + 1)] if p < 3100 else []

    def tier(self, p):
        return -1 if p == 3000 else 0


def test_a_tier_that_falls_only_while_counting_is_a_fault_too(no_clock):
    (fault,) = zermelo.check(FallsLate()).faults
    assert (fault.check, fault.line) == ("tier-falls", None)
    assert "position 2999" in fault.message


def test_rules_with_a_falling_tier_still_compile_but_have_no_size():
    report = zermelo.check(take(tier=lambda s, p: p[0]))
    assert (len(report.faults), report.compiles, report.size) == (1, True, None)


def test_rules_that_change_positions_are_not_measured():
    report = zermelo.check(Takes())
    assert (report.ok, report.compiles, report.size) == (False, False, None)


def test_rules_that_cannot_run_raise():
    with pytest.raises(zermelo.ZermeloError, match="no move and no payoff") as caught:
        zermelo.check(take(stuck=lambda s, p: None))
    assert caught.type is zermelo.ZermeloError
    with pytest.raises(zermelo.ZermeloError, match=r"check\(\) needs a game, not its class"):
        zermelo.check(Take)
