"""Subclasses of Python's own classes. An override is compiled or refused, and never passed over."""

import copy
import enum
import functools
from collections import Counter, namedtuple
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from tests.compiler.harness import SMALL, check, check_bails_out

Pair = namedtuple("Pair", "x y")


class Falsy(Pair):
    def __bool__(self):
        return self.x != 0 or self.y != 0


class Short(Pair):
    def __len__(self):
        return 1


class Swapped(Pair):
    def __iter__(self):
        yield self.y
        yield self.x


class Shifted(Pair):
    def __getitem__(self, index):
        return self.x + index


class Roomy(Pair):
    def __contains__(self, item):
        return self.x <= item <= self.y


class Ring(tuple):
    def __getitem__(self, index):
        return (7, 8, 9)[index % 3]


class Generous(Counter):
    def __missing__(self, key):
        return 10 * key


class Doubled(dict):
    def __getitem__(self, key):
        return 2 * dict.get(self, key, 1)


class Hour(int):
    def __add__(self, other):
        return (int(self) + other) % 12


def test_a_false_record_has_its_fields():
    nowhere, table = Falsy(0, 0), [Falsy(0, 0), Falsy(0, 1)]
    check(lambda a, b: (Falsy(a, b) == nowhere, not Falsy(a, b), table[a % 2].y), SMALL, SMALL)
    check(lambda a: {Falsy(0, 0): 1, (): 2}.get(Falsy(a, 0)), SMALL)


def test_len_is_overridden_for_len_and_truth_alone():
    check(lambda a: (len(Short(a, 5)), [*Short(a, 5)], Short(a, 5)[-1], Short(a, 5) > (a,)), SMALL)


def test_list_asks_for_the_length_which_may_raise():
    class Sized(Pair):
        def __len__(self):
            return self.x

    check(lambda a: list(Sized(a, 5)), SMALL)


def test_iter_is_overridden_for_loops_and_unpacking_alone():
    def uses(a):
        x, y = pair = Swapped(a, 9)
        return x, y, list(pair), pair[0], pair == (a, 9), pair + (1,), list(zip((1, 2), pair))

    check(uses, SMALL)


def test_getitem_is_overridden_for_indexes_alone():
    ring = Ring((1, 2))
    check(lambda a: (Shifted(a, 9)[1], list(Shifted(a, 9)), Shifted(a, 9).y), SMALL)
    check(lambda a: (ring[a], a in ring, sum(ring) + a), SMALL)


def test_reversed_goes_by_len_and_getitem():
    check(lambda a: (list(reversed(Short(a, 9))), list(reversed(Shifted(a, 9)))), SMALL)


def test_contains():
    check(lambda a: (a in Roomy(0, 3), 2 in Roomy(a, 4)), SMALL)


def test_a_sequence_pattern_is_not_matched_past_an_override():
    def matched(a):
        match Short(a, 9):
            case [_, y]:
                return y
        return -1

    check_bails_out(matched, SMALL, saying="pattern")


def test_missing():
    counts = Generous({1: 5})
    check(lambda a: (counts[a], counts.get(a), a in counts), SMALL)


def test_a_dicts_other_methods_ignore_its_getitem():
    table = Doubled({1: 5})
    check(lambda a: (table[1] + a, table.get(a)), SMALL)


def test_a_proxy_does_not_hide_an_override():
    table = MappingProxyType(Doubled({1: 5, 2: 6}))
    check_bails_out(lambda a: table[a], SMALL, saying="proxy")


def test_a_subclass_of_int_keeps_the_operators_that_it_inherits():
    hours = [Hour(3), Hour(11)]
    check(lambda a: (hours[a % 2] + a, a + hours[a % 2], hours[a % 2] * a), SMALL)


def test_an_enum_with_a_truth_of_its_own():
    class Cell(enum.IntEnum):
        EMPTY, WALL, MAN = range(3)

        def __bool__(self):
            return self is Cell.MAN

    check(lambda a: (bool(Cell(a % 3)), any([Cell(a % 3)]), Cell(a % 3) + a), SMALL)


def test_a_property_hides_a_field():
    class Clamped(Pair):
        @property
        def x(self):
            return max(self[0], 0)

    check(lambda a: (Clamped(a, 1).x, Clamped(a, 1)[0]), SMALL)


def test_replace_and_copy_may_be_overridden():
    class Stubborn(Pair):
        def _replace(self, **changes):
            return self

        def __copy__(self):
            return 0

    check(lambda a: Stubborn(a, 1)._replace(), SMALL)
    check(lambda a: copy.copy(Stubborn(a, 1)), SMALL)


def test_an_override_that_is_no_plain_function_is_refused():
    class Long(Pair):
        __len__ = functools.partialmethod(lambda self, extra: 2 + extra, 3)

    check_bails_out(lambda a: len(Long(a, 1)), SMALL, saying="len() of a Long")


def test_an_operation_that_is_forbidden_is_left_to_python():
    class Sealed(Pair):
        __iter__ = None

    check(lambda a: list(Sealed(a, 1)) if a else 0, SMALL)


def test_a_metaclass_decides_what_a_call_gives():
    class Interning(type):
        def __call__(cls, size):
            return size + 1

    @dataclass(frozen=True)
    class Box(metaclass=Interning):
        size: int

    check(lambda a: Box(a), SMALL)


def test_a_subclass_of_an_array_is_not_indexed_as_one():
    masked = np.ma.array([1, 2, 3], mask=[0, 1, 0])
    check_bails_out(lambda a: masked[a % 3] is np.ma.masked, SMALL, saying="MaskedArray")
