"""The numbers that options take, as people type them or pass them from Python."""

import numbers
import re
from fractions import Fraction

from zermelo.formats import reading
from zermelo.model.errors import ZermeloError, quoted
from zermelo.model.text import value_text
from zermelo.model.types import Payoff


def count(given: object, option: str, least: int, most: int, advice: str = "") -> int:
    """`advice` is for a count that is too great."""
    if isinstance(given, str) and re.fullmatch(r"[0-9]{1,20}", given):
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, numbers.Integral):
        raise ZermeloError(f"{option} must be a whole number, not {quoted(_text(given))}.")
    if not least <= (found := int(given)) <= most:
        advice = f" {advice}" if advice and found > most else ""
        shown = f", not {found}" if abs(found) < 10**30 else ""
        raise ZermeloError(f"{option} must be from {least} to {most:,}{shown}.{advice}")
    return found


def number(given: object, option: str) -> Payoff:
    """The number as it is written, so that the float 0.3 is three tenths."""
    text = _text(given)
    try:
        return reading.number(text)
    except ValueError as error:
        raise ZermeloError(f"{option} {quoted(text)} {error}. Write it like 0.4 or 2/5.") from None


def fraction(given: object, option: str) -> Fraction:
    return Fraction(number(given, option))


def _text(given: object) -> str:
    return value_text(given) if type(given) is int or type(given) is Fraction else str(given)
