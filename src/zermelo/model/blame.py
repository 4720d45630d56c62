"""A user's exceptions and values in our messages: their own lines, and nothing too long."""

import traceback
from pathlib import Path
from typing import Any

from zermelo.model import notation, records
from zermelo.model.errors import ZermeloError
from zermelo.model.types import Move, Payoff

_OWN_FOLDERS = [str(p) for p in Path(__file__).parents[1].iterdir() if p.name != "games"]


def explain(error: BaseException) -> str:
    """An exception and the last few lines of the user's code that led to it."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((*_OWN_FOLDERS, "<frozen"))
    ]
    lines = [f"{type(error).__name__}: {error}".removesuffix(": ")]
    for frame in frames[-4:]:
        lines.append(f"  {frame.filename}:{frame.lineno}, in {frame.name}")
        if frame.line:
            lines.append(f"    {frame.line}")
    return "\n".join(lines)


def move_text(move: Move) -> str:
    try:
        cls: Any = type(move)
        if cls.__str__ is object.__str__ and cls.__repr__ is object.__repr__:  # only an address
            parts = (f"{name}={move_text(part)}" for name, part in records.attributes(move).items())
            return f"{cls.__name__}({', '.join(parts)})"
        return str(move)
    except Exception as error:
        raise ZermeloError(
            f"A move of the class {type(move).__name__} has no text: str() raised {explain(error)}"
        ) from error


def payoff_text(payoff: Payoff | None) -> str:
    return notation.show(payoff) if isinstance(payoff, int) else str(payoff)


def brief(value: Any) -> str:
    return clipped(notation.show(value) if isinstance(value, int) else repr(value))


def clipped(text: str) -> str:
    return text if len(text) <= 300 else text[:297] + "..."
