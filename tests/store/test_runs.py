import random

import pytest

from zermelo.keys.arrays import from_ints, to_ints
from zermelo.store import index, runs
from zermelo.store.workspace import Workspace


@pytest.fixture(params=[1, 3])
def words(request):
    return request.param


@pytest.fixture(params=["plain", "packed"])
def space(request, monkeypatch, kernels, work):
    monkeypatch.setattr(runs, "_PIECE", 64)
    monkeypatch.setattr(runs, "_SAMPLE_STEP", 4)
    monkeypatch.setattr(runs, "_LOOSE_BYTES", 800)
    if request.param == "packed":
        monkeypatch.setattr(runs, "MOST_PLAIN", 30)
        for module in (runs, index):
            monkeypatch.setattr(module, "BLOCK", 40)
    return Workspace(None, work)


def random_sets(seed, words, count):
    rng = random.Random(seed)
    pool = [
        0,
        2 ** (64 * words) - 1,
        *range(50),
        *(rng.getrandbits(64 * words) for _ in range(900)),
    ]
    return [set(rng.sample(pool, rng.choice([0, 1, 10, 400]))) for _ in range(count)]


def run_of(keys, words, space):
    """A union of two is packed, if it is long."""
    return runs.union([from_ints(sorted(keys), words)] * 2, space)


def ints(run):
    return [key for keys in map(runs.opened, runs.stretches(run)) for key in to_ints(keys)]


def test_a_union_holds_what_sets_do(space, words):
    for seed in range(25):
        sets = random_sets(seed, words, 6)
        wanted, unwanted = sets[: 1 + seed % 4], sets[4 : 4 + seed % 3]
        inputs = [run_of(keys, words, space) for keys in wanted]
        merged = runs.union(inputs, space, [run_of(keys, words, space) for keys in unwanted])
        assert ints(merged) == sorted(set().union(*wanted).difference(*unwanted))
        assert list(map(ints, inputs)) == [sorted(keys) for keys in wanted]


def test_a_union_may_be_of_one_range(space, words):
    for seed in range(10):
        sets = random_sets(seed, words, 3)
        low, high = random.Random(seed).choice([0, 20]), 2 ** (64 * words - 1 - seed % 3)
        merged = runs.union([run_of(keys, words, space) for keys in sets], space, (), low, high)
        assert ints(merged) == sorted(key for key in set().union(*sets) if low <= key < high)


@pytest.mark.parametrize("fewest", [0, 10**9])
def test_the_index_of_some_runs_has_all_their_keys(space, words, fewest, monkeypatch):
    monkeypatch.setattr(index, "FEWEST_TO_SQUEEZE", fewest)
    for seed in range(10):
        sets = [{7}, *random_sets(seed, words, 3)]
        keys = sorted(set().union(*sets))
        found = runs.index_of([run_of(some, words, space) for some in sets], space)
        assert to_ints(found.read(slice(0, len(found)))) == keys
        assert [found.row(key) for key in keys] == list(range(len(keys)))


def test_a_pile_squeezes_out_repeats_and_loses_nothing(space, words):
    pile, sets = runs.Pile(), random_sets(0, words, 60)
    for keys in sets:
        pile.add(run_of(keys, words, space), space)
    assert len(pile.runs) < 50
    assert ints(runs.union(pile.runs, space)) == sorted(set().union(*sets))


def test_seen_keys_stay_in_few_runs(space, words):
    seen, keys = runs.Seen(), random.Random(0).sample(range(10**6), 500)
    for key in keys:
        seen.add(from_ints([key], words), space)
        assert len(seen.runs) <= len(seen).bit_length()
    assert ints(runs.union(seen.runs, space)) == sorted(keys)
