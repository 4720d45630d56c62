import random

import pytest

from zermelo.keys.arrays import from_ints
from zermelo.store.fingerprints import Fingerprints
from zermelo.store.index import SortedKeys
from zermelo.store.search_tree import ABSENT


@pytest.mark.parametrize("words", [1, 3])
@pytest.mark.parametrize("count", [1, 14, 15, 16, 3000])
def test_it_finds_each_key_and_few_others(kernels, work, words, count):
    rng = random.Random(count)
    pool = [0, 2 ** (64 * words) - 1, *range(5, 900)]
    pool += [rng.getrandbits(64 * words) for _ in range(4000)]
    keys = sorted(rng.sample(pool, count))
    finder = Fingerprints(SortedKeys.of(from_ints(keys, words), work), work)
    assert finder.rows(from_ints(keys, words)).tolist() == list(range(count))
    others = finder.rows(from_ints(sorted(set(pool) - set(keys)), words))
    assert others.max() < count
    assert (others == ABSENT).mean() > 0.9
