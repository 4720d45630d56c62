"""Games that are very deep, very wide, or have very long positions."""

import pytest

import zermelo
from tests.support.graphs import graph_of
from tests.support.oracles import by_thresholds
from tests.support.tables import entries
from zermelo.solvers.plan import Plan


class Corridor(zermelo.Game):
    """The players walk to the far end, where the first player wins."""

    def __init__(self, length):
        self.length = length

    def start(self):
        return 0

    def turn(self, p):
        return p % 2

    def payoff(self, p):
        return 1 if p == self.length else None

    def moves(self, p):
        yield "on", p + 1


class TieredCorridor(Corridor):
    def tier(self, p):
        return p


class CorridorWithWayBack(Corridor):
    def moves(self, p):
        if p % 2 == 0:
            yield "back", p // 2
        yield "on", p + 1


@pytest.mark.parametrize("cls", [Corridor, TieredCorridor, CorridorWithWayBack])
def test_a_game_a_million_plies_deep_is_solved(cls):
    solution = zermelo.solve(cls(10**6))
    assert (solution.engine, len(solution)) == ("compiled", 10**6 + 1)
    assert (solution.value(), solution.distance(), solution.best_move()) == (1, 10**6, "on")
    for p in (1, 255, 256, 65_535, 65_536, 999_999):
        assert solution.distance(10**6 - p) == p
    zermelo.verify(solution)


def test_a_game_deeper_than_the_stack_is_solved(solve):
    solution = solve(CorridorWithWayBack(5000))
    assert len(list(solution.best_line())) == solution.distance() == 5000
    assert len(solution.strategy(0)) == 2500


class Fan(Corridor):
    """One position has a great many moves, and only the last one escapes a loss."""

    def payoff(self, p):
        return None if p == 0 else 0.5 if p == self.length else -p

    def moves(self, p):
        for q in range(1, self.length + 1):
            yield q, q


@pytest.mark.parametrize("length", [256, 70_000])
def test_a_position_may_have_a_great_many_moves(solve, length, monkeypatch):
    monkeypatch.setattr("zermelo.solvers.forecast.FIRST_SECONDS", 0)  # as on a slow machine
    solution = solve(Fan(length))
    assert (solution.value(), solution.distance(), len(solution)) == (0.5, 1, length + 1)
    assert solution.value(length - 1) == 1 - length


class Rings(zermelo.Game):
    """Turn one of several dials. Each dial's reading is spread over 55 bits or more."""

    def __init__(self, dials, notch=2**53 + 12_345):
        self.dials, self.notch = dials, notch

    def start(self):
        return (0,) * self.dials, 0

    def turn(self, p):
        return p[1]

    def payoff(self, p):
        total = sum(reading // self.notch * (i + 2) for i, reading in enumerate(p[0]))
        return total % 5 - 2 if total % 7 == 6 else None

    def moves(self, p):
        readings, turn = p
        for i, reading in enumerate(readings):
            turned = (reading + self.notch) % (5 * self.notch)
            yield i, (readings[:i] + (turned,) + readings[i + 1 :], 1 - turn)


def truth_of(game):
    positions, graph = graph_of(game)
    return dict(zip(positions, by_thresholds(graph)))


@pytest.mark.parametrize("engine", ["compiled"], indirect=True)
class TestPackedKeys:
    @pytest.mark.parametrize("words", [2, 3, 4])
    def test_a_key_may_take_several_words(self, solve, words):
        solution = solve(Rings(words))
        assert solution.core.table.codec.words == words
        assert entries(solution) == truth_of(Rings(words))
        zermelo.verify(solution)

    @pytest.mark.parametrize("late", [300, -5, 2**62, 2**100, -(2**150)])
    @pytest.mark.parametrize("tiered", [False, True])
    def test_a_field_may_outgrow_its_width_late(self, solve, late, tiered):
        game = (TieredSurprise if tiered else Surprise)(late)
        solution = solve(game)
        assert entries(solution) == truth_of(game)
        zermelo.verify(solution)

    def test_a_position_of_over_256_bits_is_interpreted_with_a_note(self, engine):
        game = Rings(2, notch=2**130 + 1)
        solution = zermelo.solve(game, _plan=Plan(engine))
        assert solution.engine == "interpreted"
        assert "256 bits" in solution.note
        assert entries(solution) == truth_of(game)

    def test_so_is_one_that_passes_256_bits_late(self, engine):
        solution = zermelo.solve(Surprise(2**300), _plan=Plan(engine))
        assert solution.engine == "interpreted"
        assert "256 bits" in solution.note
        assert entries(solution) == truth_of(Surprise(2**300))
        zermelo.verify(solution)


class Surprise(zermelo.Game):
    """The first field is 0 or 1 until step 1,500, which is further than random play goes."""

    def __init__(self, late):
        self.late = late

    def start(self):
        return 0, 0

    def turn(self, p):
        return p[1] // 3 % 2

    def payoff(self, p):
        return None if p[1] < 1510 else 2 if p[0] == self.late else -p[0]

    def moves(self, p):
        mark, step = p
        yield "keep", (mark, step + 1)
        if step == 1500:
            yield "grow", (self.late, step + 1)
        elif step % 5 == 0 and step < 1500:
            yield "flip", (1 - mark, step + 2)


class TieredSurprise(Surprise):
    def tier(self, p):
        return p[1]
