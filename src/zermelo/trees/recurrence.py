"""The chance that a node of the random tree is worth 1, level by level from the leaves."""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from typing import TypeVar

MAX_EXACT_BITS = 3000  # of a denominator, whose length grows b-fold with each level

Chance = TypeVar("Chance", float, Fraction, Decimal)


def level_up(x: Chance, branching: int, height: int) -> Chance:
    """The chance at this height, from that of the level below. Max moves last, at height 1."""
    return 1 - (1 - x) ** branching if height % 2 else x**branching


def threshold(branching: int) -> float:
    """The one solution of P = (1 - P)^b between 0 and 1, by bisection."""
    low, high = Decimal(0), Decimal(1)
    with localcontext(Context(prec=40)):
        for _ in range(100):
            middle = (low + high) / 2
            low, high = (low, middle) if is_above_threshold(middle, branching) else (middle, high)
    return float(low)


def is_above_threshold(p: Chance, branching: int) -> bool:
    return p > (1 - p) ** branching


def exact_chances(p: Fraction, branching: int, depth: int) -> Iterator[Fraction]:
    """As many levels as have fractions of a readable length."""
    yield p
    for height in range(1, depth + 1):
        if (p.denominator - 1).bit_length() * branching > MAX_EXACT_BITS:
            return
        yield (p := level_up(p, branching, height))


def chances(p: Fraction, branching: int, depth: int) -> list[float]:
    """Every level, to a float's precision.

    Floats themselves would not do: the threshold repels, so near it their errors grow with each
    level, and 1 - (1 - x)^b loses a small x. 400 digits reach below the least float.
    """
    with localcontext(Context(prec=400 + p.denominator.bit_length())):
        x = Decimal(p.numerator) / p.denominator
        levels = [float(x)]
        for height in range(1, depth + 1):
            levels.append(float(x := level_up(x, branching, height)))
    return levels
