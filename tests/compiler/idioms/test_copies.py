"""`copy` and `deepcopy`."""

import enum
from copy import copy, deepcopy
from typing import NamedTuple

import pytest
from tests.compiler.harness import BOARDS, ROWS, SMALL, check, check_bails_out


class Colour(enum.Enum):
    RED = 1


class Point(NamedTuple):
    x: int
    y: int


class State:
    def __init__(self, cells, n):
        self.rows = [list(cells[:2]), list(cells[2:])]
        self.hands, self.seen = {"a": [n]}, {n}
        self.last = Point(n, 1), Colour.RED, [n]
        if n > 2:
            self.extra = n

    def change(self, n):
        self.rows[n % 2][0] += 5
        self.hands["a"].append(n)
        self.seen.add(9)
        self.last[2].append(n)
        self.last = None

    def parts(self):
        return self.rows, self.hands["a"], sorted(self.seen), self.last


START = State((1, 2, 3, 4), 1)
GRID = [[0, 1], [2, 3]]
SHARED = [[0, 1]] * 2


@pytest.mark.parametrize("how", [copy, deepcopy])
def test_a_copy_of_an_instance_shares_just_what_it_does_in_python(how):
    def each(cells, n):
        old = State(cells, n)
        new = how(old)
        new.change(n)
        return old.parts(), new.parts(), new is old, n > 2 and new.extra

    check(each, BOARDS, SMALL)


def test_constants_are_copied_and_left_as_they_were():
    def each(n):
        state, grid = deepcopy(START), deepcopy(GRID)
        state.change(n)
        grid[n % 2][0] = n
        return state.parts(), START.parts(), grid, GRID

    check(each, SMALL)


@pytest.mark.parametrize("rows", [BOARDS, ROWS])
def test_lists_and_tuples_are_copied_at_every_depth(rows):
    def each(row, n):
        old = [[cell, n] for cell in row], list(row)
        new, flat = deepcopy(old), deepcopy(list(row))
        new[1].append(n)
        flat.append(n)
        for pair in new[0]:
            pair[0] += 1
        return old, new, flat, deepcopy(row)

    check(each, rows, (0, 3))


def one_row_twice(n):
    new = deepcopy([[n, 0]] * 2)
    new[0][1] = 7
    return new


def a_constant_twice(n):
    new = deepcopy(SHARED)
    new[0][1] = n
    return new


def a_constant_in_two_places(n):
    new = deepcopy((GRID, [GRID[n % 2]]))
    new[1][0][0] = 7
    return new


def one_list_in_two_attributes(n):
    old = State((0, 0, 0, 0), n)
    old.row = old.rows[n % 2]
    new = deepcopy(old)
    new.row[0] = 7
    return new.rows


@pytest.mark.parametrize(
    "function",
    [one_row_twice, a_constant_twice, a_constant_in_two_places, one_list_in_two_attributes],
)
def test_an_object_that_is_reached_twice_is_copied_once(function):
    check(function, SMALL)


def test_one_that_is_twice_in_a_list_whose_length_varies_is_left_to_python():
    def each(n):
        row = [0]
        new = deepcopy([row for _ in range(n)])
        for one in new:
            one[0] += 1
        return new

    check_bails_out(each, SMALL, saying="held in two places")


class OwnCopies:
    def __init__(self, n):
        self.n = n

    def __copy__(self):
        return OwnCopies(self.n + 1)

    def __deepcopy__(self, memo):
        return OwnCopies(self.n + 2)


def test_a_class_may_have_its_own_way():
    check(lambda n: copy(OwnCopies(n)).n, SMALL)
    check(lambda n: deepcopy([OwnCopies(n)])[0].n, SMALL)
