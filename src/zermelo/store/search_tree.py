"""Finding many keys in a sorted array.

Above the keys stand levels that hold every 16th key of the level below. A search counts, in one
node of each level, the keys less than its own: vector instructions do that with no branch. Keys go
down a level together, so their cache misses overlap, and keys that are close share their nodes.
"""

from collections.abc import Callable

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.runtime import memory
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import count_less, prefetch, unwrapped
from zermelo.runtime.work import Work

ABSENT = -1
_NODE = 16
_TOGETHER = 256


class SearchTree:
    def __init__(
        self, count: int, words: int, read: Callable[[slice], Keys], pieces: list[slice], work: Work
    ) -> None:
        # Every level ends in padding that no key exceeds, so a search never leaves it.
        sizes = [(count // _NODE + 1) * _NODE]
        while sizes[0] > _NODE:
            sizes.insert(0, -(-sizes[0] // _NODE**2) * _NODE)
        self._starts = np.cumsum([0, *sizes[:-1]])
        work.require(sum(sizes) * words * 8)
        self._tree = memory.aligned_zeros(sum(sizes) * words, np.uint64)
        levels = np.split(self._tree.reshape(-1, words), self._starts[1:].tolist())
        self._keys = levels[-1][:count]
        work.map(lambda piece: np.copyto(self._keys[piece], read(piece)), pieces)
        levels[-1][count:] = ~np.uint64(0)
        for below, level in zip(levels[::-1], levels[-2::-1]):
            level[: len(below) // _NODE] = below[_NODE - 1 :: _NODE]
            level[len(below) // _NODE :] = ~np.uint64(0)

    def rows(self, keys: Keys) -> Array:
        return self._search(keys, exactly=True)

    def ranks(self, keys: Keys) -> Array:
        """How many of its own keys are less than each."""
        return self._search(keys, exactly=False)

    def _search(self, keys: Keys, exactly: bool) -> Array:
        rows, width = np.empty(len(keys), np.int64), (0,) * keys.shape[1]
        _descend(self._tree, self._starts, len(self._keys), keys.reshape(-1), width, rows, exactly)
        return rows

    def keys_at(self, rows: Array) -> Keys:
        return self._keys.take(rows, axis=0)


@kernel
def _descend(
    tree: Array,
    starts: Array,
    count: int,
    keys: Array,
    width: tuple[int, ...],
    rows: Array,
    exactly: bool,
) -> None:
    """Keys and tree are flat. The words in a key are `len(width)`, which compiles to a constant."""
    tree, keys = unwrapped((tree, keys))
    words, bottom = len(width), len(starts) - 1
    for begin in range(0, len(rows), _TOGETHER):
        group = unwrapped(rows[begin : begin + _TOGETHER])
        for level in range(len(starts)):
            start, below = starts[level], starts[min(level + 1, bottom)]
            for i in range(len(group)):
                node = group[i] * _NODE if level else 0
                rank = count_less(tree, (start + node) * words, keys, (begin + i) * words, width)
                group[i] = node + rank
                if bottom - 2 <= level < bottom:
                    for line in range(0, _NODE * words, 8):
                        prefetch(tree, (below + group[i] * _NODE) * words + line)
        for i in range(len(group) * exactly):
            found = group[i] < count
            for word in range(words):
                theirs = tree[(starts[bottom] + group[i]) * words + word]
                found &= theirs == keys[(begin + i) * words + word]
            group[i] = group[i] if found else ABSENT
