"""The numbers that describe a tree, checked."""

import numbers
from fractions import Fraction

from zermelo.formats import reading
from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.types import Payoff

MAX_DEPTH = 10_000
MAX_BRANCHING = 1000
MAX_TRIALS = 10**9
MAX_SEED = 2**64 - 1


def count(value: object, option: str, least: int, most: int, advice: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise ZermeloError(f"{option} must be a whole number, not {value!r:.100}.")
    if not least <= int(value) <= most:
        advice = f" {advice}" if advice and int(value) > most else ""
        raise ZermeloError(f"{option} must be from {least} to {most:,}.{advice}")
    return int(value)


def depth(value: object, formula: str) -> int:
    """Past the limit, the formula's very numbers are too long, so it is given in letters."""
    return count(value, "--depth", 0, MAX_DEPTH, f"At any depth d, {formula}.")


def seed(value: object) -> int:
    return count(value, "--seed", 0, MAX_SEED)


def fraction(value: object, option: str) -> Fraction:
    return Fraction(number(value, option))


def number(value: object, option: str) -> Payoff:
    """The number as it is written, so that 0.3 is 3/10."""
    try:
        return reading.number(str(value))
    except ValueError as error:
        advice = "Write it like 0.4 or 2/5."
        raise ZermeloError(f"{option} {quoted(value)} {error}. {advice}") from None
