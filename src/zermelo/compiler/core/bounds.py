"""How small and how large the result of each operation on integers can be.

These are the bounds of the exact result. If its type cannot hold them it may wrap, to anything.
"""

import operator
from collections.abc import Callable

from zermelo.compiler.core.ir import Bounds, Scalar


def of_either(*scalars: Scalar) -> Bounds:
    return min(scalar.low for scalar in scalars), max(scalar.high for scalar in scalars)


def of_sum(a: Scalar, b: Scalar) -> Bounds:
    return a.low + b.low, a.high + b.high


def of_difference(a: Scalar, b: Scalar) -> Bounds:
    return a.low - b.high, a.high - b.low


def of_product(a: Scalar, b: Scalar) -> Bounds:
    return _of_corners(operator.mul, a, b)


def of_left_shift(a: Scalar, count: Scalar) -> Bounds | None:
    return _of_corners(operator.lshift, a, count) if _is_count(count) else None


def of_right_shift(a: Scalar, count: Scalar) -> Bounds | None:
    return _of_corners(operator.rshift, a, count) if _is_count(count) else None


def of_unsigned_right_shift(a: Scalar, count: Scalar) -> Bounds | None:
    if a.low >= 0 or not _is_count(count):
        return of_right_shift(a, count)
    return 0, (1 << a.type.width) - 1 >> count.low


def of_and(a: Scalar, b: Scalar) -> Bounds:
    if a.known is not None and b.known is not None:
        return (a.known & b.known,) * 2
    masks = [scalar.high for scalar in (a, b) if scalar.low >= 0]
    return (0, min(masks)) if masks else _of_same_width(a, b)


def of_or(a: Scalar, b: Scalar) -> Bounds:
    if a.known is not None and b.known is not None:
        return (a.known | b.known,) * 2
    low, high = _of_same_width(a, b)
    return (max(a.low, b.low), min(high, a.high + b.high)) if low == 0 else (low, high)


def of_xor(a: Scalar, b: Scalar) -> Bounds:
    if a.known is not None and b.known is not None:
        return (a.known ^ b.known,) * 2
    return _of_same_width(a, b)


def of_comparison(symbol: str, a: Scalar, b: Scalar) -> Bounds:
    """Whether it must hold, and whether it may."""
    if symbol in (">", ">="):
        a, b = b, a
    if symbol in ("<", ">"):
        return int(a.high < b.low), int(a.low < b.high)
    if symbol in ("<=", ">="):
        return int(a.high <= b.low), int(a.low <= b.high)
    must, may = a.low == a.high == b.low == b.high, a.low <= b.high and b.low <= a.high
    return (int(must), int(may)) if symbol == "==" else (int(not may), int(not must))


def _of_corners(op: Callable[[int, int], int], a: Scalar, b: Scalar) -> Bounds:
    corners = op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)
    return min(corners), max(corners)


def _is_count(count: Scalar) -> bool:
    return count.low >= 0 and count.high < count.type.width


def _of_same_width(a: Scalar, b: Scalar) -> Bounds:
    """Of any integer that takes no more bits than these."""
    low, high = min(a.low, b.low), max(a.high, b.high)
    limit = 1 << max(high, ~low).bit_length()
    return 0 if low >= 0 else -limit, limit - 1
