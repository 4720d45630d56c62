import numpy as np
import pytest

from zermelo.store.index import BLOCK, SortedKeys
from zermelo.store.search_tree import ABSENT
from zermelo.store.trie import Trie


def crowded(bits, count):
    """Sorted keys, in clumps."""
    rng = np.random.default_rng(bits)
    clumps = rng.integers(0, 2**bits - 200, count // 50, np.uint64)
    return np.unique(clumps.repeat(50) + rng.integers(0, 200, count // 50 * 50, np.uint64))


@pytest.mark.parametrize("bits", [19, 22, 28, 33])
def test_a_trie_finds_what_a_binary_search_does(work, bits):
    keys = crowded(bits, 14 * BLOCK)
    trie = Trie.of(SortedKeys.of(keys.reshape(-1, 1), work), work)
    far = [keys[:99] + np.uint64(2**shift) for shift in range(bits - 2, 64)]
    asked = np.concatenate([keys, keys + 1, keys ^ 32, keys ^ 1024, *far, ~keys[:9]])
    truth = np.where(np.isin(asked, keys), keys.searchsorted(asked), ABSENT)
    assert np.array_equal(trie.rows(asked.reshape(-1, 1)), truth)
    assert np.array_equal(trie.keys_at(np.arange(len(keys)))[:, 0], keys)


@pytest.mark.parametrize(
    "keys", [crowded(60, 4 * BLOCK), np.arange(0, 640 * BLOCK, 320, np.uint64), crowded(18, 500)]
)
def test_there_is_none_for_keys_that_are_wide_or_sparse_or_few(work, keys):
    assert Trie.of(SortedKeys.of(keys.reshape(-1, 1), work), work) is None
