"""A tier's scores while it is being solved, each in as few bytes as its distances allow.

A narrow score is a score with fewer bits for the distance. Its type says how many.
"""

from typing import Any, NamedTuple

import numpy as np

from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.store.values.scores import UNKNOWN, narrow_distance

_LEAST_BITS = 5  # for a distance
_PIECE = 1 << 20


class Scale(NamedTuple):
    bits: int  # of a distance
    unknown: int  # the least number of the type


_FULL = Scale(32, UNKNOWN)


class NarrowScores:
    """They begin unknown. There is room for any distance up to `longest` + 1."""

    def __init__(self, size: int, greatest_code: int, longest: int, work: Work) -> None:
        self._code_bits, self._work = greatest_code.bit_length() + 1, work
        bits = self._code_bits + max(_LEAST_BITS, min((longest + 3).bit_length(), 32))
        width = next(width for width in (1, 2, 4, 8) if 8 * width >= bits)
        work.require(size * width)
        self.array = np.empty(size, f"i{width}")
        work.map(lambda at: self.array[at].fill(self.scale.unknown), pieces(size, 16 * _PIECE))

    @property
    def width(self) -> int:
        return self.array.itemsize

    @property
    def scale(self) -> Scale:
        return self._scale(self.width)

    def narrow(self, full: Array) -> Array:
        return _rescaled(full, _FULL, self.scale, self.array.dtype)

    def full(self, narrow: Array) -> Array:
        return _rescaled(narrow, self._scale(narrow.itemsize), _FULL, np.dtype(np.int64))

    def up_to_date(self, narrow: Array) -> Array:
        """Scores from before a widening."""
        return narrow if narrow.itemsize == self.width else self.narrow(self.full(narrow))

    def widen(self, width: int) -> None:
        """No view of the array may be held. The old one shrinks as the new one fills."""
        if width > self.width:
            self._work.require(len(old := self.array) * (width - self.width))
            self.array = np.empty(len(old), f"i{width}")
            for at in reversed(pieces(len(old), _PIECE)):
                self.array[at] = self.up_to_date(old[at])
                old.resize(at.start, refcheck=False)

    def make_room(self, longest: int) -> None:
        while longest + 1 >= 1 << self.scale.bits:
            self.widen(2 * self.width)

    def columns(self, types: tuple[np.dtype[Any], ...]) -> list["_Column"]:
        """The codes and the distances, which are worked out as they are read. Unknown is 0."""
        return [_Column(self, which, kind) for which, kind in enumerate(types)]

    def _scale(self, width: int) -> Scale:
        return Scale(min(8 * width - self._code_bits, 32), -(1 << 8 * width - 1))


class _Column:
    def __init__(self, scores: NarrowScores, is_distances: int, dtype: np.dtype[Any]) -> None:
        self.scores, self.is_distances, self.dtype = scores, is_distances, dtype

    def __len__(self) -> int:
        return len(self.scores.array)

    def __getitem__(self, at: Any) -> Array:
        narrow = self.scores.array[at]
        items = np.empty(len(narrow), self.dtype)
        _split(narrow, self.scores.scale, self.is_distances, items)
        return items


def _rescaled(scores: Array, old: Scale, new: Scale, kind: np.dtype[Any]) -> Array:
    rescaled = np.empty(len(scores), kind)
    _rescale(scores, old, new, rescaled)
    return rescaled


@kernel
def _rescale(scores: Array, old: Scale, new: Scale, rescaled: Array) -> None:
    for i in range(len(scores)):
        score = int(np.int64(scores[i]))
        known = 0 if score == old.unknown else score
        distance = narrow_distance(known, old.bits)
        size = (abs(known) + distance >> old.bits << new.bits) - distance
        rescaled[i] = new.unknown if score == old.unknown else size if known > 0 else -size


@kernel
def _split(scores: Array, scale: Scale, is_distances: int, items: Array) -> None:
    for i in range(len(scores)):
        score = 0 if scores[i] == scale.unknown else int(np.int64(scores[i]))
        distance = narrow_distance(score, scale.bits)
        code = abs(score) + distance >> scale.bits
        items[i] = distance if is_distances else code if score > 0 else -code
