"""Making records."""

import copy
import dataclasses
import operator
import random
from collections import namedtuple
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from tests.compiler.harness import ROWS, SMALL, check, check_bails_out

Old = namedtuple("Old", "a b", defaults=[7])


class Pair(NamedTuple):
    left: int
    right: tuple = ()


@dataclass(frozen=True, slots=True)
class Box:
    size: int
    label: str = "box"
    contents: tuple = field(default_factory=tuple, kw_only=True)

    def __post_init__(self):
        if self.size < 0:
            raise ValueError("negative")


class Sorted(namedtuple("Sorted", "low high")):
    def __new__(cls, a, b):
        return super().__new__(cls, min(a, b), max(a, b))


def test_named_tuples():
    check(
        lambda n: (Pair(n), Pair(right=(n,), left=1), Old(n), Old._make([n, 2]), Old(*Pair(n))),
        SMALL,
    )


def test_replace_on_a_named_tuple():
    start = Pair(0)
    check(lambda n, row: (Pair(n)._replace(right=row), start._replace(left=n)), SMALL, ROWS)


def test_a_dataclass_runs_its_checks():
    check(lambda n: (Box(n), Box(2, contents=(n,))), SMALL)
    check(lambda n: dataclasses.replace(Box(1), size=n, label="new"), SMALL)


def test_a_wrong_field_is_left_to_python():
    check(lambda n: Pair(n)._replace(wrong=1) if n > 0 else Pair() if n else 0, SMALL)


def test_a_constructor_of_its_own_is_left_to_python():
    check_bails_out(lambda n: Sorted(n, 1).low, SMALL, saying="a constructor of its own")


def test_getters():
    turn, size = operator.itemgetter(1, 0), operator.attrgetter("size")
    check(lambda n: (turn((n, 2)), size(Box(n))), SMALL)


def test_a_shallow_copy():
    def copied(row):
        items = list(row)
        kept = copy.copy(items)
        items.append(1)
        return kept, copy.copy(row)

    check(copied, ROWS)


def test_a_library_call_is_refused_with_advice():
    check_bails_out(lambda n: random.randint(n, n), SMALL, saying="depend on the position alone")


class Scale:
    def __init__(self, by):
        self.by = by

    def __call__(self, n, extra=0):
        return self.by * n + extra


@dataclass(frozen=True)
class Shift:
    by: int

    def __call__(self, n):
        return self.by + n


def test_an_object_that_can_be_called():
    triple = Scale(3)
    check(lambda n: (triple(n, extra=1), Shift(n)(2), Shift(1)(n)), SMALL)


def test_an_arrays_other_methods_are_left_to_python():
    grid = np.arange(6).reshape(2, 3)
    check_bails_out(lambda i: grid[i].cumsum()[0], range(2), saying="cumsum() is not compiled")
