"""Users' values and names as text."""

import math
from decimal import Decimal
from fractions import Fraction

from zermelo.model.types import Payoff

# What a terminal would obey: control codes, line separators, and changes of writing direction.
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}
_NOT_XML = dict.fromkeys((*range(0xD800, 0xE000), 0xFFFE, 0xFFFF), "\ufffd")


def printable(text: str) -> str:
    """The text on one line, with its control characters written as Python would write them."""
    return text.translate(_ESCAPES)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def xml_text(text: str) -> str:
    """Anyone's words, safe in a picture."""
    from html import escape

    return escape(printable(text).translate(_NOT_XML))


def value_text(value: Payoff) -> str:
    """The value exactly, such as 3, 0.25 or -1/3."""
    if isinstance(value, int | Fraction):
        # Through Decimal, because Python refuses to write a very long int.
        whole = str(Decimal(value.numerator))
        return whole if value.denominator == 1 else f"{whole}/{Decimal(value.denominator)}"
    return str(value)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeioAEIO' else 'a'} {noun}"


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def bounds_text(bounds: tuple[Payoff, Payoff]) -> str:
    lower, upper = map(value_text, bounds)
    if bounds == (-math.inf, math.inf):
        return "No bound on the value is proved."
    return f"The value is proved to lie between {lower} and {upper}."
