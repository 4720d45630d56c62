"""Merging and comparing arrays of sorted, distinct keys."""

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys, is_less, lower_bound
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import count_less, unwrapped

_MOST_IN_PAIRS = 12  # arrays of one-word keys; with more, sorting them all is quicker
_FEW_KEYS = 1 << 12
_NODE = 16


def merged(parts: list[Keys]) -> Keys:
    """The keys that are in any part. With one part, it is that very array."""
    words, is_long = parts[0].shape[1], sum(map(len, parts)) > _FEW_KEYS
    if len(parts) > 1 and (len(parts) > _MOST_IN_PAIRS**words or not is_long):
        return arrays.sorted_distinct(np.concatenate(parts))
    while len(parts) > 1:
        a, b, *parts = sorted(parts, key=len)
        both = np.empty((len(a) + len(b), words), np.uint64)
        parts.append(both[: _merge(a.reshape(-1), b.reshape(-1), (0,) * words, both.reshape(-1))])
    return parts[0]


@kernel
def _merge(a: Array, b: Array, width: tuple[int, ...], both: Array) -> int:
    """Of flat keys, with no branch to mispredict. Returns how many there are."""
    a, b, both = unwrapped((a, b, both))
    words, i, j, at = len(width), 0, 0, 0
    while i < len(a) and j < len(b):
        takes_a = takes_b = True
        for word in range(words - 1, -1, -1):
            x, y = a[i + word], b[j + word]
            takes_a, takes_b = (x < y) | (x == y) & takes_a, (y < x) | (x == y) & takes_b
        for word in range(words):
            x, y = a[i + word], b[j + word]
            both[at + word] = x if takes_a else y
        i, j, at = i + words * takes_a, j + words * takes_b, at + words
    for rest in range(i, len(a)):
        both[at + rest - i] = a[rest]
    for rest in range(j, len(b)):
        both[at + rest - j] = b[rest]
    return (at + len(a) - i + len(b) - j) // words


def mark_common(keys: Keys, other: Keys, marks: Array) -> None:
    """Set the mark of each key that is in `other` too."""
    _mark_common(keys, other, keys.reshape(-1), other.reshape(-1), (0,) * keys.shape[1], marks)


@kernel
def _mark_common(
    keys: Keys, other: Keys, flat: Array, flat_other: Array, width: tuple[int, ...], marks: Array
) -> None:
    """It gallops to the node of 16 where a key belongs, and compares the key with them all."""
    keys, other, flat, flat_other, marks = unwrapped((keys, other, flat, flat_other, marks))
    words, node, nodes = len(width), 0, len(other) // _NODE
    for i in range(len(keys)):
        stride = 1
        while node < nodes and is_less(other, node * _NODE + _NODE - 1, keys, i):
            far = node + 4 * stride
            leaps = far < nodes and is_less(other, far * _NODE - 1, keys, i)
            node, stride = (far, 4 * stride) if leaps else (node + 1, max(stride >> 2, 1))
        place = node * _NODE
        if node < nodes:
            place += count_less(flat_other, place * words, flat, i * words, width)
        else:
            place = lower_bound(other, place, len(other), keys, i)
        marks[i] |= place < len(other) and not is_less(keys, i, other, place)
