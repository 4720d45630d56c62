import random

import pytest

from zermelo.keys.arrays import from_ints, to_ints
from zermelo.store import runs


@pytest.fixture(params=[1, 3])
def words(request):
    return request.param


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch, kernels):
    monkeypatch.setattr(runs, "_PIECE", 64)
    monkeypatch.setattr(runs, "_SAMPLE_STEP", 4)
    monkeypatch.setattr(runs, "_LOOSE_KEYS", 100)


def random_sets(seed, words, count):
    rng = random.Random(seed)
    pool = [
        0,
        2 ** (64 * words) - 1,
        *range(50),
        *(rng.getrandbits(64 * words) for _ in range(900)),
    ]
    return [set(rng.sample(pool, rng.choice([0, 1, 10, 400]))) for _ in range(count)]


def run_of(keys, words):
    return from_ints(sorted(keys), words)


def test_a_union_holds_what_sets_do(work, words):
    for seed in range(25):
        sets = random_sets(seed, words, 6)
        wanted, unwanted = sets[: 1 + seed % 4], sets[4 : 4 + seed % 3]
        inputs = [run_of(keys, words) for keys in wanted]
        merged = runs.union(inputs, work, [run_of(keys, words) for keys in unwanted])
        assert to_ints(merged) == sorted(set().union(*wanted).difference(*unwanted))
        assert [to_ints(run) for run in inputs] == [sorted(keys) for keys in wanted]


def test_a_pile_squeezes_out_repeats_and_loses_nothing(work, words):
    pile, sets = runs.Pile(), random_sets(0, words, 60)
    for keys in sets:
        pile.add(run_of(keys, words), work)
    assert len(pile.runs) < 30
    assert to_ints(runs.union(pile.runs, work)) == sorted(set().union(*sets))


def test_seen_keys_stay_in_few_runs(work, words):
    seen, keys = runs.Seen(), random.Random(0).sample(range(10**6), 1000)
    for key in keys:
        seen.add(run_of([key], words), work)
        assert len(seen.runs) <= len(seen).bit_length()
    assert to_ints(runs.union(seen.runs, work)) == sorted(keys)
