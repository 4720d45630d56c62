import random

import numpy as np
import pytest

from zermelo.keys.arrays import from_ints, to_ints
from zermelo.store.index import BLOCK, Block, Consecutive, SortedKeys
from zermelo.store.search_tree import ABSENT


def random_keys(count, words, gap_bits):
    """Sorted keys with mostly narrow gaps and a few huge ones."""
    rng, keys = random.Random(count), set()
    while len(keys) < count:
        key = rng.getrandbits(64 * words)
        for _ in range(min(rng.randint(1, 200), count - len(keys))):
            key = (key + rng.randint(1, 2**gap_bits)) % 2 ** (64 * words)
            keys.add(key)
    return sorted(keys)


@pytest.mark.parametrize("words", [1, 2, 4])
@pytest.mark.parametrize("gap_bits", [1, 8, 16, 32, 63])
def test_a_block_gives_back_its_keys(kernels, words, gap_bits):
    keys = random_keys(1000, words, gap_bits)
    assert to_ints(Block.of(from_ints(keys, words)).keys()) == keys


@pytest.mark.parametrize("width", [1, 2, 4])
def test_a_gap_that_equals_the_escape_survives(kernels, width):
    escape = 256**width - 1
    keys = np.cumsum([escape - 1] * 200 + [escape, escape + 1, escape]).tolist()
    block = Block.of(from_ints(keys, 1))
    assert (block.gaps.itemsize, to_ints(block.keys())) == (width, keys)


def test_close_keys_take_about_a_byte_each():
    block = Block.of(from_ints(random_keys(10_000, 1, 6), 1))
    assert block.gaps.nbytes + block.wide_gaps.nbytes < 12_000


@pytest.mark.parametrize("words", [1, 2, 3, 4])
@pytest.mark.parametrize("count", [1, 15, 16, 17, 255, 256, 257, 4096, BLOCK + 1])
def test_an_index_finds_what_a_dict_does(work, kernels, words, count):
    keys, top = random_keys(count, words, 3), 2 ** (64 * words) - 1
    if count % 2:  # the greatest key is also the search tree's padding
        keys[-1] = top
    rows = {key: row for row, key in enumerate(keys)}
    near = [keys[0], keys[-1], *keys[BLOCK - 1 :], *random.Random(0).choices(keys, k=60)]
    asked = [0, top, *(key ^ flip for key in near for flip in (0, 1, 1 << 64 * words - 1))]
    truth = [rows.get(key, ABSENT) for key in asked]
    index = SortedKeys.of(from_ints(keys, words), work)
    finder = index.open(work)
    assert finder.rows(from_ints(asked, words)).tolist() == truth
    assert [index.row(key) for key in asked] == truth
    assert to_ints(finder.keys_at(np.array([rows[key] for key in near]))) == near


def test_any_stretch_of_rows_can_be_read(work):
    keys = random_keys(2 * BLOCK + 5, 1, 9)
    index = SortedKeys.of(from_ints(keys, 1), work)
    assert len(index) == len(keys)
    for start, stop in [(0, len(keys)), (3, 9), (BLOCK - 1, BLOCK + 1), (BLOCK, 2 * BLOCK)]:
        assert to_ints(index.read(slice(start, stop))) == keys[start:stop]


def test_consecutive_keys_are_their_own_rows(work):
    index, asked = Consecutive(5), [4, 0, 5, 2**64 - 1]
    assert index.open(work).rows(from_ints(asked, 1)).tolist() == [4, 0, ABSENT, ABSENT]
    assert [index.row(key) for key in asked] == [4, 0, ABSENT, ABSENT]
    assert to_ints(index.read(slice(1, 4))) == [1, 2, 3]
