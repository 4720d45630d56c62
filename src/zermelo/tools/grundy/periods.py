"""The period of a game on one heap, and the theorem of Guy and Smith, which may prove it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Options = Callable[[int], set[tuple[int, ...]] | None]  # a heap's moves, as the heaps they leave

_LEAST_TAIL, _MOST_CHECKED = 6, 1500


class Period(NamedTuple):
    length: int
    start: int  # the least heap from which the values repeat
    proved: bool
    code: str | None  # of the octal game that the rules are, such as 0.77
    needed: int | None  # for that game: the heap up to which the values must repeat, for a proof


def period_of(values: Sequence[int], options: Options) -> Period | None:
    """The one that explains the longest tail. It must be seen twice, in a quarter of the values."""
    repeats = _common_prefixes(values[::-1])
    tails = [(count + p, -p) for p, count in enumerate(repeats) if 0 < p <= count]
    if not tails or (best := max(tails))[0] < max(len(values) // 4, _LEAST_TAIL):
        return None
    length, start, last = -best[1], len(values) - best[0], len(values) - 1
    if (digits := _octal_digits(options, last)) is None:
        return Period(length, start, False, None, None)
    if any(digit & 4 for digit in digits):
        needed = 2 * max(start, 1) + 2 * length + len(digits) - 1
    else:  # a value depends only on the last few, once the heap is too large to take whole
        needed = max(start, 1) + length + len(digits) - 1
    return Period(length, start, needed <= last, "0." + "".join(map(str, digits)), needed)


def _common_prefixes(items: Sequence[int]) -> list[int]:
    """The Z-algorithm: how far the items from each place on agree with those from the first."""
    lengths, left, right = [0] * len(items), 0, 0
    for place in range(1, len(items)):
        length = min(right - place, lengths[place - left]) if place < right else 0
        while place + length < len(items) and items[length] == items[place + length]:
            length += 1
        lengths[place] = length
        if place + length > right:
            left, right = place, place + length
    return lengths


def _octal_digits(options: Options, last: int) -> list[int] | None:
    """Digit k has the bit 2**n if k counters may be taken so as to leave n heaps."""
    digits: dict[int, int] = {}
    heaps = {*range(min(last, _MOST_CHECKED)), *range(last, 0, -(last // 100 + 1))}
    for heap in sorted(heaps):
        if (found := options(heap)) is None or any(len(left) > 2 for left in found):
            return None
        for left in found:
            if not 0 < (taken := heap - sum(left)) <= last // 2:
                return None
            digits[taken] = digits.get(taken, 0) | 1 << len(left)
    if any(options(heap) != _octal_options(digits, heap) for heap in heaps):
        return None
    return [digits.get(taken, 0) for taken in range(1, max(digits, default=1) + 1)]


def _octal_options(digits: dict[int, int], heap: int) -> set[tuple[int, ...]]:
    found: set[tuple[int, ...]] = set()
    for taken, digit in digits.items():
        left = heap - taken
        found |= {()} if digit & 1 and not left else set()
        found |= {(left,)} if digit & 2 and left > 0 else set()
        found |= {(a, left - a) for a in range(1, left // 2 + 1)} if digit & 4 else set()
    return found
