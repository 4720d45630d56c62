"""The numbers that rules give, as Python's own."""

import math
import numbers
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from zermelo.model.types import Payoff


def as_payoff(given: Any) -> Payoff | None:
    """What `payoff` gave, as a plain number or None. Raises ValueError if it is neither."""
    if given is None or type(given) is int:
        return given
    payoff = plain_number(given)
    if isinstance(payoff, int | Fraction) and not isinstance(payoff, bool):
        return payoff
    if isinstance(payoff, float) and math.isfinite(payoff):
        return payoff
    if isinstance(payoff, Decimal) and payoff.is_finite():
        return payoff
    raise ValueError(given)


def as_weight(given: Any) -> Payoff:
    if (weight := as_payoff(given)) is None:
        raise ValueError(given)
    return weight


def probabilities(weights: tuple[Payoff, ...]) -> list[Fraction]:
    exact = [Fraction(weight) for weight in weights]
    total = sum(exact)
    return [weight / total for weight in exact]


def plain_number(value: Any) -> Any:
    """NumPy's scalars and other kinds of integer as Python's own."""
    if type(value) is int:
        return value
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        return value.item()
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    return value


def plus(a: Payoff, b: Payoff) -> Payoff:
    """The exact sum. Either may be infinite."""
    if not (a and b):
        return a or b
    if type(a) is type(b) is int:
        return a + b
    if infinite := [n for n in (a, b) if isinstance(n, float) and math.isinf(n)]:
        return infinite[0]
    return in_kind(Fraction(a) + Fraction(b), {type(a), type(b)})


def in_kind(total: Fraction, kinds: Collection[type]) -> Payoff:
    """A sum of numbers of these classes, in their class if that holds it exactly."""
    if Fraction not in kinds and Decimal in kinds and float not in kinds:
        digits = total.denominator.bit_length()
        places = next(n for n in range(digits) if 10**n % total.denominator == 0)
        sign, figures, _ = Decimal(int(total * 10**places)).as_tuple()
        return Decimal((sign, figures, -places))
    if Fraction not in kinds and float in kinds:
        with suppress(OverflowError):
            if float(total) == total:
                return float(total)
    return total if Fraction in kinds or total.denominator > 1 else int(total)
