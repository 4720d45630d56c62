"""Sets of keys, held as sorted runs. Merging runs keeps to the cache, where hashing would not."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys, is_less, lower_bound
from zermelo.keys.widening import Rekey
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work
from zermelo.store.found import groups

_PIECE = 1 << 17  # keys merged at a time
_SAMPLE_STEP = 1 << 9
_LOOSE_KEYS = 1 << 23  # how many may pile up before repeats are squeezed out


def union(runs: Sequence[Keys], work: Work, without: Sequence[Keys] = ()) -> Keys:
    """The keys that are in any of `runs` and none of `without`, as one run."""
    if len(runs) == 1 and not without:
        return runs[0]
    edges = _cuts(runs)

    def merge(piece: int) -> Keys:
        work.advance()
        starts, stops = edges[:, piece].tolist(), edges[:, piece + 1].tolist()
        parts = [run[start:stop] for run, start, stop in zip(runs, starts, stops) if start < stop]
        keys = arrays.sorted_distinct(np.concatenate([runs[0][:0], *parts]))
        for other in without:
            keys = keys[: _remove(keys, other)]
        return keys.copy() if without else keys

    if edges.shape[1] == 2:
        return merge(0)
    # Pages are only used as they are written, and the unused end is cut off.
    merged = np.empty((sum(map(len, runs)), runs[0].shape[1]), np.uint64)
    size, wave = 0, 16 * work.threads
    for start in range(0, edges.shape[1] - 1, wave):
        work.require(3 * min(wave * _PIECE, len(merged)) * merged[0].nbytes)
        parts = work.map(merge, range(start, min(start + wave, edges.shape[1] - 1)))
        ends = np.cumsum([size, *map(len, parts)]).tolist()
        work.map(lambda job: np.copyto(*job), zip(np.split(merged, ends)[1:], parts))
        size = ends[-1]
    merged.resize((size, merged.shape[1]), refcheck=False)
    return merged


def _cuts(runs: Sequence[Keys]) -> Array:
    """Where to cut each run, so that the pieces are ranges of keys of about one size."""
    lengths = [len(run) for run in runs]
    if sum(lengths) <= _PIECE:
        return np.array([[0, length] for length in lengths])
    sample = arrays.sorted_distinct(np.concatenate([run[::_SAMPLE_STEP] for run in runs]))
    step = max(len(sample) * _PIECE // sum(lengths), 1)
    splitters = arrays.comparable(sample[step::step].copy())
    inner = np.array([arrays.comparable(run).searchsorted(splitters) for run in runs])
    return np.column_stack([np.zeros(len(runs), np.int64), inner, lengths])


@kernel
def _remove(keys: Keys, other: Keys) -> int:
    """Move the keys that are not in `other` to the front, and count them. Both are sorted."""
    kept = place = 0
    for i in range(len(keys)):
        stride = 1
        while place + stride <= len(other) and is_less(other, place + stride - 1, keys, i):
            place += stride
            stride *= 2
        place = lower_bound(other, place, min(place + stride - 1, len(other)), keys, i)
        if place == len(other) or is_less(keys, i, other, place):
            for word in range(keys.shape[1]):
                keys[kept, word] = keys[i, word]
            kept += 1
    return kept


class Pile:
    """Keys on their way to being one run. Its runs may overlap."""

    def __init__(self) -> None:
        self.runs: list[Keys] = []
        self._loose = 0

    def add(self, run: Keys, work: Work) -> None:
        self.runs.append(run)
        self._loose += len(run)
        if self._loose > max(_LOOSE_KEYS, 4 * len(self.runs[0])):
            self.runs, self._loose = [union(self.runs, work)], 0

    def rekey(self, translate: Rekey) -> None:
        self.runs = [translate(run) for run in self.runs]


Piles = defaultdict[int, Pile]  # by tier


def pile_by_tier(piles: Piles, keys: Keys, tiers: Array, work: Work) -> None:
    for tier, places in groups(tiers):
        piles[tier].add(arrays.sorted_distinct(keys[places]), work)


class Seen:
    """Keys found so far, in disjoint runs that shrink fast enough for there to be few."""

    MOST_RUNS = 24

    def __init__(self) -> None:
        self.runs: list[Keys] = []

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def add(self, run: Keys, work: Work) -> None:
        merging = [run]
        while self.runs and len(self.runs[-1]) <= 2 * sum(map(len, merging)):
            merging.append(self.runs.pop())
        self.runs.append(union(merging, work))

    def rekey(self, translate: Rekey) -> None:
        self.runs = [translate(run) for run in self.runs]
