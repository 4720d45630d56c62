"""A solution speaks in the user's own positions, moves and payoffs."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import zermelo
from tests.rules.chopsticks import Chopsticks, Position
from tests.support.graphs import Graph, game_of
from tests.support.processes import run_python
from zermelo.games import TicTacToe


class Take(zermelo.Game):
    """Take one or two. Whoever cannot has lost, so the mover loses at multiples of three."""

    def __init__(self, heap):
        self.heap = heap

    def start(self):
        return self.heap, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        return [(n, (p[0] - n, 1 - p[1])) for n in (1, 2) if n <= p[0]]

    def canonical(self, p):
        return p[0], 0


def test_moves_come_best_first_with_the_users_own_positions(solve):
    solution = solve(Take(5))
    assert (len(solution), solution.value(), solution.distance()) == (6, 1, 3)
    assert solution.moves() == [(2, (3, 1), 1, 2, None), (1, (4, 1), -1, 3, None)]
    assert solution.moves((5, 1)) == [(2, (3, 0), -1, 2, None), (1, (4, 0), 1, 3, None)]
    assert [m.position for m in solution.best_line()] == [(3, 1), (2, 0), (0, 1)]


def test_an_end_has_no_moves_and_a_distance_of_0(solve):
    solution = solve(Take(0))
    assert (len(solution), solution.value(), solution.distance()) == (1, -1, 0)
    assert (solution.moves(), solution.best_move(), solution.longest) == ([], None, 0)
    assert dict(solution.strategy(0)) == {}
    zermelo.verify(solution)


def test_endless_play_pays_0_and_its_best_line_stops(solve):
    graph = Graph()
    graph.add(0, [2, 1])
    graph.add(1, [0])
    graph.add(0, payoff=0)
    solution = solve(game_of(graph))
    assert (solution.value(), solution.distance(), solution.distance(2)) == (0, None, None)
    assert (solution.longest, solution.mover_counts) == (None, (0, 3, 0))
    graph.payoffs[2] = -1
    assert [m.position for m in solve(game_of(graph)).best_line()] == [1, 0]


def test_a_strategy_lists_what_it_leads_to_and_answers_for_more(solve):
    strategy = solve(Take(5)).strategy(0)
    assert dict(strategy) == {(5, 0): 2, (2, 0): 2, (1, 0): 1}
    assert (len(strategy), strategy[4, 0]) == (3, 1)
    assert [p in strategy for p in [(4, 0), (4, 1), (0, 0), (9, 0)]] == [True, False, False, False]
    with pytest.raises(zermelo.ZermeloError, match=r"first player has no move .* \(4, 1\)"):
        strategy[4, 1]
    with pytest.raises(TypeError):
        strategy[5, 0] = 1


def test_a_player_is_0_or_1():
    with pytest.raises(zermelo.ZermeloError, match="A player is 0 or 1, not 2"):
        zermelo.solve(Take(1)).strategy(2)


def test_a_position_replaces_the_start(solve):
    solution = solve(Take(100), position=(4, 1))
    assert (solution.start, len(solution), solution.value()) == ((4, 1), 5, -1)
    zermelo.verify(solution)


def test_positions_keep_their_class(solve):
    assert {type(m.position) for m in solve(Chopsticks()).best_line()} == {Position}


@pytest.mark.parametrize(
    ("payoff", "value"),
    [(x, x) for x in (3, 0.1, 2.0, Fraction(1, 3), Decimal("0.10"), -(10**400))]
    + [(np.int8(-128), -128), (np.float32(0.5), 0.5)],
    ids=lambda x: type(x).__name__,
)
def test_a_value_is_the_payoff_as_the_rules_gave_it(solve, payoff, value):
    graph = Graph()
    graph.add(0, [1])
    graph.add(1, payoff=payoff)
    assert repr(solve(game_of(graph)).value()) == repr(value)


class TakeFromSet(Take):
    def start(self):
        return frozenset(n + 0.5j for n in range(self.heap)), 0

    def moves(self, p):
        return [(n, (p[0] - {n}, 1 - p[1])) for n in p[0]]


def test_any_hashable_position_works_and_only_a_large_game_gets_a_note():
    small, large = zermelo.solve(TakeFromSet(4)), zermelo.solve(TakeFromSet(13))
    assert (small.engine, small.value(), small.note) == ("interpreted", -1, None)
    assert (large.engine, large.value(), len(large)) == ("interpreted", 1, 2**13)
    assert "complex" in large.note


def test_progress_goes_to_the_function_given(solve):
    reports = []
    solution = solve(TicTacToe(), progress=reports.append)
    zermelo.verify(solution, trust=True, progress=reports.append)
    totals = {report.phase: report.total for report in reports}
    assert totals.items() >= {("finding positions", None), ("solving", 765), ("verifying", 765)}


def test_a_library_call_prints_nothing(solve, capfd, recwarn):
    zermelo.verify(solve(Take(77)))
    zermelo.solve(TakeFromSet(13))
    assert (*capfd.readouterr(), recwarn.list) == ("", "", [])


def test_a_small_game_does_not_wait_for_numba(tmp_path):
    script = """
        import sys, zermelo
        game = zermelo.games.TicTacToe()
        assert "numpy" not in sys.modules
        zermelo.verify(zermelo.solve(game, symmetry=False))
        assert "numba" not in sys.modules
    """
    done = run_python(tmp_path, script)
    assert (done.stdout, done.stderr) == ("", "")


def test_every_public_name_exists_and_late_imports_replace_none():
    assert all(callable(getattr(zermelo, name)) for name in zermelo.__all__)
    assert not hasattr(zermelo, "slove")


class Count(NamedTuple):
    left: int
    turn: int


class Countdown(zermelo.Game):
    def start(self):
        return Count(5, 0)

    def turn(self, p):
        return p.turn

    def moves(self, p):
        return [(n, Count(p.left - n, 1 - p.turn)) for n in (1, 2) if n <= p.left]

    def stuck(self, p):
        return self.loss(p)


def test_a_plain_tuple_stands_for_the_named_tuple_that_it_equals(solve):
    solution = solve(Countdown())
    assert (solution.value((4, 1)), solution.distance((4, 1))) == (-1, 3)
    assert solution.strategy(1)[4, 1] == 1
