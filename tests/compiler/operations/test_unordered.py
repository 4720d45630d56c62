"""Loops over sets compile where the order cannot matter, and are handed back where it can."""

from types import SimpleNamespace

import pytest
import zermelo
from tests.compiler.harness import ROWS, check, check_bails_out, check_game
from tests.rules.styles import Frozensets, Sets
from zermelo.solvers.plan import Plan


def spread(row):
    """Python goes through {8, 0} in the order that they were added."""
    return {8 * n for n in row}


def adds_up(row):
    total = highest = 0
    for n in spread(row):
        total += n
        highest = max(highest, n)
    return total, highest


def finds_one(row):
    for n in spread(row):  # noqa: SIM110
        if n > 8:
            return True
    return False


def fills_a_board(row):
    board = [0] * 32
    for n in spread(row):
        board[n] = n + 1
    return board


def makes_and_unmakes(row):
    board, total = [1, 2, 3], 0
    for n in spread(row):
        board[0] += n
        total += sum(board)
        board[0] -= n
    return total, board


def sorts_what_it_lists(row):
    return sorted([n + 1 for n in spread(row)]), len(list(spread(row)))


def replaces_the_set(row):
    holder = SimpleNamespace(members=spread(row))
    holder.members = {n + 1 for n in holder.members if n}
    return sorted(holder.members)


def takes_the_first(row):
    for n in spread(row):
        return n


def takes_the_last(row):
    last = None
    for n in spread(row):
        last = n
    return last


def indexes_a_list_of_it(row):
    return [*spread(row), 5][0]


def weighs_by_place(row):
    return sum(place * n for place, n in enumerate(spread(row)))


def breaks_a_tie(row):
    return max(spread(row), key=lambda n: n % 8, default=None)


def writes_one_cell_twice(row):
    board = [0]
    for n in spread(row):
        board[0] = n
    return board


def adds_floats(row):
    return sum(n * 0.1 + 0.1 for n in spread(row))


@pytest.mark.parametrize(
    "function",
    [adds_up, finds_one, fills_a_board, makes_and_unmakes, sorts_what_it_lists, replaces_the_set],
)
def test_where_the_order_cannot_matter(function):
    check(function, ROWS)


@pytest.mark.parametrize(
    "function",
    [
        takes_the_first,
        takes_the_last,
        indexes_a_list_of_it,
        weighs_by_place,
        breaks_a_tie,
        writes_one_cell_twice,
        adds_floats,
    ],
)
def test_where_it_can(function):
    check_bails_out(function, ROWS, saying="order of a set")


@pytest.mark.parametrize("style", [Sets, Frozensets])
def test_moves_in_the_order_of_a_set(style):
    check_game(style())


def test_rules_that_take_only_the_first_of_a_set_keep_pythons_value():
    class FirstOnly(zermelo.Game):
        def start(self):
            return 0

        def turn(self, p):
            return 0

        def payoff(self, p):
            return p or None

        def moves(self, p):
            for n in {p + 8, p + 1, p + 16}:
                yield n, n
                break

    expected = next(iter(FirstOnly().moves(0)))[1]
    assert zermelo.solve(FirstOnly(), _plan=Plan("compiled")).value() == expected != 1
