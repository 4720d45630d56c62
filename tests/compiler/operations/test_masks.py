"""Sets of small things, which are held as bit masks until a member does not fit."""

import enum

import pytest
from tests.compiler.harness import ROWS, check


class Suit(enum.Enum):
    CLUBS, DIAMONDS, HEARTS, SPADES = range(4)


SUITS = list(Suit)
MEMBERS = {
    "ints": lambda n: n,
    "negative": lambda n: n - 2,
    "far apart": lambda n: n * 1000,
    "squares": lambda n: (n // 2, n % 2),
    "letters": lambda n: "abcd"[n],
    "enums": lambda n: SUITS[n],
}


@pytest.mark.parametrize("member", MEMBERS.values(), ids=MEMBERS)
def test_the_algebra_of_sets(member):
    def each(row, other):
        a, b = {member(n) for n in row}, frozenset(member(n) for n in other)
        made = a | b, a & b, a - b, a ^ b
        rows = [[member(n) in one for n in range(4)] for one in made]
        return rows, len(a), bool(b), a == b, a <= b, a > b, a.isdisjoint(b)

    check(each, ROWS, ROWS)


@pytest.mark.parametrize("member", MEMBERS.values(), ids=MEMBERS)
def test_changing_a_set_changes_its_aliases_and_not_its_copies(member):
    def each(row, n):
        a = {member(one) for one in row}
        same, other = a, a.copy()
        a.add(member(n))
        a.discard(member(1))
        other.remove(member(n))
        return [[member(k) in one for k in range(4)] for one in (a, same, other)]

    check(each, ROWS, range(4))


def test_a_square_off_the_board_is_no_member():
    def each(row, x, y):
        return (x, y) in {(n // 2, n % 2) for n in row}

    check(each, ROWS, range(-2, 5), range(-2, 10))


def test_a_frozenset_is_a_key():
    lines = {frozenset({0, 1}): "top", frozenset({1, 3}): "right", frozenset(): "none"}
    check(lambda row: lines.get(frozenset(row)), ROWS)
