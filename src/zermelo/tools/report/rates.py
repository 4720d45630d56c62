"""Rates of error, as people write them."""

import numbers
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from zermelo.model.errors import ZermeloError
from zermelo.tools.report.records import Rates

RANDOM: Rates = (Fraction(1), Fraction(1))
USUAL = ("0", "5%", "10%", "25%", "50%", "1", "0,1", "1,0")
_MOST = 100
_NUMBER = re.compile(r"[\d./]{1,40}(e-?\d{1,3})?")


def read_rates(given: object) -> list[Rates]:
    """Each item is one rate for both players, or a pair: a tuple, or text with a comma."""
    if given is None:
        given = USUAL
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    pairs = list(dict.fromkeys(map(_pair, given)))
    if len(pairs) > _MOST:
        raise ZermeloError(f"A report takes at most {_MOST} error rates, not {len(pairs):,}.")
    return pairs


def _pair(item: object) -> Rates:
    parts = item.split(",") if isinstance(item, str) else item
    rates = list(map(read_rate, parts if isinstance(parts, tuple | list) else [parts]))
    if len(rates) not in (1, 2):
        raise ZermeloError(
            f"Cannot read {item!r:.100} as error rates. Give one rate for both players, or two: "
            "the first player's and the second's, as in 0.1,0.3."
        )
    return rates[0], rates[-1]


def read_rate(item: object) -> Fraction:
    """A float is read as it is written, so 0.1 is a tenth."""
    text = str(item).strip() if isinstance(item, str | numbers.Real | Decimal) else ""
    with suppress(ValueError, ZeroDivisionError):
        if _NUMBER.fullmatch(number := text.removesuffix("%").lower()):
            rate = Fraction(number) / (100 if text.endswith("%") else 1)
            if rate <= 1:
                return rate
    raise ZermeloError(
        f"An error rate must be from 0 to 1, written as 0.1, 1/10 or 10%, not {item!r:.100}."
    )
