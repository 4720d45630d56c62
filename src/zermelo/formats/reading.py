"""What every reader of people's files shares: text, numbers and players, as people write them."""

import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from pathlib import Path

from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE, FIRST, SECOND, Payoff

MAX_FILE_BYTES = 4 << 30
MAX_DIGITS = 1000  # of a number, and of its exponent's size

MISSING = frozenset(("", "NA", "<NA>", "NaN", "nan", "N/A", "#N/A"))  # R's, pandas' and Excel's
PLAYERS = {
    **dict.fromkeys(("first", "max", "red", "white"), FIRST),
    **dict.fromkeys(("second", "min", "black"), SECOND),
    "chance": CHANCE,
}

_BLANK = tuple("".encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"))
_ANY_BYTES = "latin-1"  # it never fails, so no statistical guess is ever made
_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d{1,9}))?", re.ASCII)
_FRACTION = re.compile(r"([+-]?\d+) ?/ ?(\d+)", re.ASCII)
_SIGNS = str.maketrans("\u2212\u2013\u2044", "--/")


@contextmanager
def reading_errors(source: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ZermeloError(f"Cannot read {source}. {error.strerror}.") from None


def check_readable(path: Path) -> None:
    """Fail before any work, and take nothing from a pipe."""
    with reading_errors(path):
        if not path.is_fifo():
            path.open("rb").close()


def read_bytes(path: Path) -> bytes:
    with reading_errors(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ZermeloError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 30} GiB.")
        return path.read_bytes()


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)


def decoded(data: bytes, path: Path) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark; or else Windows-1252.

    The first that fits is taken. Detectors that go by statistics misread short UTF-8 files.
    """
    from bs4.dammit import UnicodeDammit  # slow to load, and most commands read no text

    if data in _BLANK:  # which it would warn of
        return ""
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", _ANY_BYTES])
    if found.original_encoding == _ANY_BYTES or "\0" in (text := found.unicode_markup or ""):
        raise ZermeloError(
            f"{path} is not text. Save it as UTF-8 text, or from a spreadsheet as CSV."
        )
    return text


def number(text: str) -> Payoff:
    """Exactly the number that is written: 3, +3, 2.5, 1e3, 1/4 or 25%. Raises ValueError."""
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()
    if len(plain) > MAX_DIGITS:
        raise ValueError(f"is longer than the limit of {MAX_DIGITS:,} digits")
    value: Decimal | Fraction
    if match := _DECIMAL.fullmatch(digits := plain.removesuffix("%").rstrip()):
        if abs(int(match[1] or 0)) > MAX_DIGITS:
            raise ValueError(f"has an exponent beyond the limit of {MAX_DIGITS:,}")
        sign, figures, exponent = Decimal(digits).as_tuple()
        value = Decimal((sign, figures, int(exponent) - 2 * plain.endswith("%")))
    elif (match := _FRACTION.fullmatch(plain)) and int(match[2]):
        value = Fraction(int(match[1]), int(match[2]))
    else:
        raise ValueError("is not a number")
    return int(value) if value == int(value) else value


def finite(value: object) -> Payoff:
    """Text is read exactly, and a number keeps its kind. Raises ValueError."""
    if isinstance(value, str):
        return number(value)
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ValueError("is not a number")
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Rational):
        return Fraction(value)
    if not (value.is_finite() if isinstance(value, Decimal) else math.isfinite(value)):
        raise ValueError("is not a finite number")
    return value if isinstance(value, Decimal) else float(value)


def player(text: str) -> int:
    """FIRST, SECOND or CHANCE. Raises ValueError."""
    if (owner := PLAYERS.get(text.strip().lower())) is None:
        raise ValueError("is not a player. Write first, second or chance")
    return owner


def heading(cell: str) -> str:
    """Without its letter case, the spaces round it, or a unit such as (points)."""
    word = unicodedata.normalize("NFKC", cell).casefold().strip(' \t\r\n"#\ufeff\u200b')
    return word.partition("(")[0].strip() if word.endswith(")") else word


def read_lines(name: str) -> Iterator[tuple[int, str]]:
    """The lines of a list that are not blank, with their numbers. The name - is standard input."""
    path = Path(name)
    text = decoded(_standard_input(), path) if name == "-" else read_text(path)
    lines = enumerate((line[1] for line in re.finditer(r"([^\r\n]*)(?:\r\n|\r|\n|$)", text)), 1)
    return ((number, line) for number, line in lines if line.strip())


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise ZermeloError("Cannot read standard input: it is closed. Give a file's name for -.")
    with reading_errors("standard input"):
        return sys.stdin.buffer.read()
