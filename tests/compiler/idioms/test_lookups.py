"""Constant dicts and sets."""

import enum
from collections import Counter, defaultdict
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
import pytest
from tests.compiler.harness import ROWS, SMALL, check, check_bails_out


class Side(enum.Enum):
    WHITE = 0
    BLACK = 1


@dataclass(frozen=True)
class Square:
    file: int
    side: Side


KEYS = {
    "close ints": ([0, 1, 3, -2], SMALL),
    "scattered ints": ([0, -(2**62), 10**12], [0, 1, 10**12, -(2**62)]),
    "vast ints": ([2**70, 2**70 + 1], [0, 1]),
    "ints among other numbers": ([True, 2.0, np.int8(3), 0.5], SMALL),
    "bools for ints": ([1, 5], [False, True]),
    "pairs": ([(0, 1), (1, 0), (2, (3, 4))], [(0, 1), (1, 1), (1, 0)]),
    "rows": ([(), (1, 0), (3, 3, 1), None], ROWS),
    "strings": (["a", "ab", ""], ["a", "b", "ab", ""]),
    "enums": ([Side.BLACK, None], [None, *Side]),
    "records": ([Square(1, Side.BLACK)], [Square(n, side) for n in (0, 1) for side in Side]),
    "none at all": ([], SMALL),
}


@pytest.mark.parametrize(("keys", "asked"), KEYS.values(), ids=KEYS)
def test_a_key_is_found_if_an_equal_one_is_there(keys, asked):
    table, members = {key: (place, "x") for place, key in enumerate(keys)}, frozenset(keys)

    def look(key):
        return key in table, key in members, table.get(key), table[key] if key in table else 0

    check(look, asked)


def test_a_missing_key_is_left_to_python():
    table = MappingProxyType({1: "one", 2: [2]})
    check(lambda n: table[n], SMALL)


def test_a_string_made_at_run_time_is_a_key():
    table = {"ab": 1, "b": 2, "bca": 3}
    check(lambda i, j: table.get("abca"[i:j]), range(4), range(5))


def test_large_dicts_and_sets():
    table = {(n, n * n % 97): n for n in range(30_000)}
    members = {n**3 for n in range(30_000)}
    check(lambda a, b: (table.get((a, b), -1), a in members), [0, 5, 27, 29_999], range(97))


def test_a_graph_as_a_dict_of_lists_and_of_sets():
    lists = {0: [1, 2], 1: [], 2: [0]}
    sets = {n: set(row) for n, row in lists.items()}

    def near(a, b):
        return [x + b for x in lists[a]], b in sets[a], len(sets[a]), [x for x in sets[a]]

    check(near, SMALL, SMALL)


def test_dicts_within_a_list():
    tables = [{"a": 1}, {"a": 2, "b": (3,)}, {}]
    check(lambda i, key: (tables[i].get(key), list(tables[i].items())), range(3), "abc")


def test_a_dict_is_walked_in_order():
    table = {3: "c", 1: "a"}

    def walk(n):
        views = [*table, *table.keys(), *table.values(), *table.items(), *reversed(table)]
        return views[n], len(table), "ab"[n % 2] in table.values(), min(table, key=table.get)

    check(walk, range(10))


def test_a_counter_gives_0_and_a_defaultdict_is_not_changed():
    counts, lists = Counter([1, 1, 3]), defaultdict(list, {1: [5]})
    check(lambda n: (counts[n], lists.get(n), lists[1]), SMALL)
    check_bails_out(lambda n: lists[n], [1, 2], saying="Use .get(key, default)")
