"""The hash table against a dict."""

import random
from contextlib import suppress

import numpy as np
import pytest

from zermelo.keys import arrays
from zermelo.solvers.enumerate import hash_index
from zermelo.solvers.enumerate.hash_index import FullError, HashIndex


def awkward_keys(rng, words, count):
    """Keys that differ in one bit only, wherever it is, and keys that are small."""
    base = rng.getrandbits(64 * words)
    near = [base ^ 1 << bit for bit in range(64 * words)]
    return [0, 2 ** (64 * words) - 1, *near, *(rng.randrange(count) for _ in range(count))]


@pytest.mark.parametrize("words", [1, 2])
def test_keys_are_numbered_as_they_come(kernels, monkeypatch, work, words):
    monkeypatch.setattr(hash_index, "_FIRST_CAPACITY", 8)
    rng, table, expected = random.Random(words), HashIndex(words, work), {}
    pool = awkward_keys(rng, words, 1500)
    for size in (0, 1, 5, 40, 300, 300, 900, 900):
        keys = rng.choices(pool, k=size)
        try:
            numbers = table.numbers(arrays.from_ints(keys, words))
        except FullError as error:
            assert len(table) == len(expected)
            table.grow(len(table) + error.args[0])
            numbers = table.numbers(arrays.from_ints(keys, words))
        assert all(expected.setdefault(key, n) == n for key, n in zip(keys, numbers.tolist()))
        assert arrays.to_ints(table.keys) == sorted(expected, key=expected.get)
        assert sorted(expected.values()) == list(range(len(table)))


def test_keys_with_one_tag_are_told_apart(work):
    """As in the largest tables, which have no bits to spare for tags."""
    table = HashIndex(1, work)
    table._table = table._table._replace(tag_mask=0)
    keys = np.random.default_rng(1).integers(0, 60_000, (45_000, 1), np.uint64)
    numbers = np.concatenate([table.numbers(part) for part in np.split(keys, 9)])
    assert np.array_equal(table.keys[numbers], keys)
    assert len(table) == len(np.unique(keys))


def test_threads_agree_on_each_keys_number(work):
    rng, table = np.random.default_rng(2), HashIndex(1, work)
    batches = [rng.integers(0, 3000 * n + 1, (20_000, 1), np.uint64) << 20 for n in range(100)]
    numbered = {}

    def number(place):
        with suppress(FullError):
            numbered[place] = table.numbers(batches[place])

    while left := [place for place in range(len(batches)) if place not in numbered]:
        table.grow(2 * len(table) + 50_000)
        work.map(number, left)
    assert len(table) == len(np.unique(np.concatenate(batches)))
    assert all(np.array_equal(table.keys[numbered[n]], keys) for n, keys in enumerate(batches))
