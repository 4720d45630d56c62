"""The numbers that rules give, as Python's own."""

import math
import numbers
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
