"""Arrays of keys: one row a key, in one to four 64-bit words, the most significant first."""

from collections.abc import Sequence

import numpy as np

from zermelo.runtime.jit import Array, inline, kernel

Keys = Array


def from_ints(keys: Sequence[int], words: int) -> Keys:
    if words == 1:
        return np.array(keys, np.uint64).reshape(-1, 1)
    data = b"".join(key.to_bytes(8 * words) for key in keys)
    return np.frombuffer(data, ">u8").astype(np.uint64).reshape(-1, words)


def to_ints(keys: Keys) -> list[int]:
    if keys.shape[1] == 1:
        return list(keys[:, 0].tolist())
    return [int.from_bytes(row.tobytes()) for row in keys.astype(">u8")]


def comparable(keys: Keys) -> Array:
    """A flat view that NumPy can compare and search."""
    if keys.shape[1] == 1:
        return keys.reshape(-1)
    return keys.view([(f"w{word}", np.uint64) for word in range(keys.shape[1])]).reshape(-1)


def select(keys: Keys, mask: Array) -> Keys:
    return keys.take(np.flatnonzero(mask), axis=0)


def sorted_distinct(keys: Keys) -> Keys:
    """The distinct keys in order. The argument is used as scratch space."""
    if len(keys) < 2:
        return keys.copy()
    if keys.shape[1] > 1:
        keys = keys.take(_radix_order(keys), axis=0)
        is_new = np.arange(len(keys)) == 0
        for word in range(keys.shape[1]):
            is_new[1:] |= keys[1:, word] != keys[:-1, word]
        return select(keys, is_new)
    words = keys.reshape(-1)
    if words.max() < 2**32:
        words = words.astype(np.uint32)  # which sorts twice as fast
    words.sort()
    return words[: _squeeze(words)].astype(keys.dtype).reshape(-1, 1)


@kernel
def _squeeze(words: Array) -> int:
    """Move the distinct words of a sorted array to its front, and count them."""
    kept, previous = 1, words[0]
    for i in range(1, len(words)):
        word = words[np.uint64(i)]
        words[np.uint64(kept)] = word
        kept += word != previous
        previous = word
    return kept


def order(keys: Keys) -> Array:
    """The rows from the least key to the greatest.

    NumPy sorts words several times faster than it finds their order. So it is given the highest
    bits of each key above its row's number, and that leaves few keys tied.
    """
    if len(keys) < 2:
        return np.arange(len(keys))
    row_bits, digits = len(keys).bit_length(), keys[:, 0] - keys[:, 0].min()
    dropped = max(int(digits.max()).bit_length() + row_bits - 64, 0)
    digits >>= dropped
    rows = _sort_rows(digits, row_bits)
    if dropped or keys.shape[1] > 1:
        is_tied = np.append(digits[1:] ^ digits[:-1] < 1 << row_bits, False)
        is_tied[1:] |= is_tied[:-1].copy()
        tied = rows.take(places := np.flatnonzero(is_tied))
        rows[places] = tied.take(_radix_order(keys.take(tied, axis=0)))
    return rows


def _sort_rows(digits: Array, row_bits: int) -> Array:
    """Sort the digits where they lie, each above its row's number, and give those numbers."""
    digits <<= row_bits
    digits |= np.arange(len(digits), dtype=np.uint64)
    digits.sort()
    return digits.view(np.int64) & (1 << row_bits) - 1


def _radix_order(keys: Keys) -> Array:
    """By every digit, from the lowest up."""
    row_bits, rows = len(keys).bit_length(), np.arange(len(keys))
    for word in reversed(range(keys.shape[1] if len(keys) else 0)):
        column = keys[:, word] - keys[:, word].min()
        for shift in range(0, int(column.max()).bit_length(), 64 - row_bits):
            rows = rows.take(_sort_rows(column.take(rows) >> shift, row_bits))
    return rows


@inline
def is_less(a: Keys, i: int, b: Keys, j: int) -> bool:
    for word in range(a.shape[1] - 1):
        if a[i, word] != b[j, word]:
            return bool(a[i, word] < b[j, word])
    return bool(a[i, a.shape[1] - 1] < b[j, a.shape[1] - 1])


@inline
def lower_bound(run: Keys, low: int, high: int, keys: Keys, i: int) -> int:
    """The first place in `run[low:high]` whose key is not less than `keys[i]`."""
    while low < high:
        middle = (low + high) >> 1
        if is_less(run, middle, keys, i):
            low = middle + 1
        else:
            high = middle
    return low
