"""Whose method an operator runs."""

from collections import namedtuple
from dataclasses import dataclass, field

from tests.compiler.harness import SMALL, check

Pair = namedtuple("Pair", "x y")


@dataclass(frozen=True, order=True)
class Card:
    rank: int


@dataclass(frozen=True)
class Suited(Card):
    suit: int


@dataclass(frozen=True, eq=False)
class Marked(Card):
    mark: int


@dataclass(frozen=True, order=True)
class Noted:
    note: int = field(compare=False)
    rank: int


class ByY(Pair):
    def __lt__(self, other):
        return self.y < other[1]


@dataclass(frozen=True)
class Height:
    metres: int

    def __lt__(self, other):
        return self.metres < other.metres


def test_an_inherited_comparison_looks_at_the_fields_of_the_class_that_made_it():
    check(lambda a, b: (Suited(5, a) < Suited(5, b), Suited(5, a) == Suited(5, b)), SMALL, SMALL)
    check(lambda a, b: (Marked(5, a) == Marked(5, b), Marked(a, 0) >= Marked(b, 1)), SMALL, SMALL)


def test_a_field_may_be_left_out_of_comparisons():
    check(lambda a, b: (Noted(a, 1) == Noted(b, 1), Noted(a, b) < Noted(b, a)), SMALL, SMALL)


def test_dataclasses_of_two_classes_are_unequal_and_have_no_order():
    check(lambda a: Card(a) == Suited(a, 0) if a else Card(a) < Suited(a, 0), SMALL)


def test_max_with_only_lt_asks_the_other_operand():
    check(lambda a, b: (max(Height(a), Height(b)), min([Height(a), Height(b)])), SMALL, SMALL)


def test_max_of_a_tuple_with_only_lt_uses_the_tuples_own_gt():
    def extremes(a, b):
        items = [ByY(a, b), ByY(b, a), ByY(1, 1)]
        return max(items), min(items), sorted(items)

    check(extremes, SMALL, SMALL)


def test_a_subclass_on_the_right_goes_first():
    class Vector(Pair):
        def __radd__(self, other):
            return self.x + other[0]

    check(lambda a, b: ((a, 1) + Vector(b, 2), Vector(b, 2) + (a, 1)), SMALL, SMALL)
    check(lambda a, b: ((a, b) > ByY(b, a), (a, b) < ByY(b, a)), SMALL, SMALL)


def test_a_tuple_with_its_own_eq_keeps_the_tuples_ne():
    class Loose(Pair):
        def __eq__(self, other):
            return self.x == other.x

    check(lambda a: (Loose(1, a) == Loose(1, 0), Loose(1, a) != Loose(1, 0)), SMALL)
