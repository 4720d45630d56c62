"""A game's own methods, as the native step calls them."""

import enum
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property

import numpy as np
import pytest
import zermelo
from tests.compiler.harness import check_game, game_bailouts
from tests.rules.chopsticks import Chopsticks
from tests.rules.lines import Lines
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.program import Program
from zermelo.compiler.step import emit_step
from zermelo.keys import arrays
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules


class Heap(zermelo.Game):
    takes = (1, 2)

    def start(self):
        return 12, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def after(self, p, take):
        return p[0] - take, 1 - p[1]

    def moves(self, p):
        for take in self.takes:
            if take <= p[0]:
                yield take, self.after(p, take)


@pytest.mark.parametrize("game", [Lines(3), Lines(4), Chopsticks()], ids=["3", "4", "chopsticks"])
def test_rules_as_users_write_them(game):
    check_game(game)


def test_inherited_methods_and_super():
    class Passing:
        def moves(self, p):
            yield from super().moves(p)
            if p[0] == 7:
                yield "pass", Heap.after(self, p, 0)

    class Heir(Passing, Heap):
        takes = (1, 4)

        def after(self, p, take):
            heap, turn = super(Heir, self).after(p, take)  # noqa: UP008
            return heap, turn if heap % 3 else p[1]

    check_game(Heir())


def test_properties_and_every_kind_of_method():
    class Varied(Heap):
        def __init__(self):
            self.__most = 3
            self.flip = lambda turn: 1 - turn

        @property
        def takes(self):
            yield from self.allowed

        @cached_property
        def allowed(self):
            return list(range(1, self.__most + 1))

        @staticmethod
        def less(a, b):
            return a - b

        @classmethod
        def fewer(cls, a, b):
            return cls.less(a, b)

        @cache  # noqa: B019
        def after(self, p, take):
            return self.fewer(p[0], min(take, self.__most)), self.flip(p[1])

    check_game(Varied())


def test_a_helper_object_and_a_recursive_method():
    class Geometry:
        step = 2

        def back(self, n, times):
            return self.back(n - self.step, times - 1) if times and n >= self.step else n

    class Helped(Heap):
        geometry = Geometry()

        def after(self, p, take):
            return self.geometry.back(p[0] - 1, take), 1 - p[1]

    check_game(Helped())


def test_moves_may_come_from_one_of_several_generators():
    class Phased(Heap):
        def moves(self, p):
            if p[0] == 0:
                return []
            if p[0] % 2:
                return super().moves(p)
            return ([take, self.after(p, take)] for take in (1, p[0] // 2))

    check_game(Phased())


SCORES = np.array([1.5, 2, 3, 4])
PAYOFFS = {
    "floats": lambda n: n / 4,
    "ints and floats": lambda n: n if n % 2 else 0.5,
    "fractions": lambda n: Fraction(n, 3),
    "a table": lambda n: [Decimal("0.1"), 2**70, Fraction(1, 3), -0.0][n],
    "numpy's": lambda n: SCORES[n] if n % 2 else np.int8(n),
}


@pytest.mark.parametrize("pay", PAYOFFS.values(), ids=PAYOFFS)
def test_a_payoff_of_any_kind(pay):
    class Paid(Heap):
        def payoff(self, p):
            return pay(p[0]) if p[0] < 4 else None

    check_game(Paid())


def test_tiers_a_turn_that_is_a_bool_and_a_symmetry_that_swaps_the_sides():
    class Full(Heap):
        def turn(self, p):
            return p[1] == 1

        def tier(self, p):
            return -p[0]

        def canonical(self, p):
            return p if p[0] % 2 else (p[0], 0)

    check_game(Full())


def test_a_move_is_indexed_as_the_interpreter_indexes_it():
    class Wordy(namedtuple("Wordy", "label after")):
        def __iter__(self):
            return iter((self.label, (0, 0)))

    class Masked(Wordy):
        def __getitem__(self, index):
            return (self.label, (0, 0))[index]

    class Wrapped(Heap):
        def __init__(self, pair):
            self.pair = pair

        def moves(self, p):
            for label, after in super().moves(p):
                yield self.pair(label, after)

    check_game(Wrapped(Wordy))
    assert "given as a Masked" in str(game_bailouts(Wrapped(Masked))[0])


def test_a_weight_counts_as_its_int_whatever_its_class_says():
    class Odds(enum.IntEnum):
        LOW, HIGH = 1, 2

        def __bool__(self):
            return self is Odds.HIGH

    class Rolled(Heap):
        def outcomes(self, p):
            return [(odds, (p[0] - odds, 0), odds) for odds in Odds] if p[0] > 5 else None

    check_game(Rolled())


FAULTS = {
    "turn": lambda self, p: p[0],
    "payoff": lambda self, p: p[0] * float("inf"),
    "moves": lambda self, p: [(p[0], p[1], p)],
    "tier": lambda self, p: p[0],
    "canonical": lambda self, p: p[p[0]],
}


@pytest.mark.parametrize("method", FAULTS)
def test_a_fault_in_the_rules_is_left_for_the_interpreter_to_report(method, work):
    rules = Rules(type("Faulty", (Heap,), {method: FAULTS[method]})())
    layout = Layout().holding([(12, 1)])
    program = Program(emit_step(rules, layout, Boxes(), Widths()), 1, work)
    output, bailed_out = program.run(arrays.from_ints([layout.key((12, 0))], 1))
    assert bailed_out == 1 and program.bailouts[output.bailout[0] - 1].remedy is Cause.RAISES


def test_the_buffers_grow_for_a_position_with_very_many_moves():
    class Wide(Heap):
        takes = range(1, 10_001)

        def start(self):
            return 10_000, 0

    check_game(Wide(), most=2)
