"""How values are put to people, alike in the terminal, in a report and in the explorer."""

from zermelo.model.text import counted, value_text
from zermelo.model.types import PLAYER_NAMES, Payoff, negated

_CLOSE = 2e-9  # bounds further apart are shown as a range


def who_wins(value: Payoff, is_scored: bool, distance: int | None = None, name: str = "") -> str:
    """Such as "first player wins by 3 in 5 plies". The value is not 0."""
    margin = f" by {value_text(negated(value) if value < 0 else value)}" if is_scored else ""
    length = f" in {counted(distance, 'ply')}" if distance else ""
    return f"{name or f'{PLAYER_NAMES[value < 0]} player'} wins{margin}{length}"


def value_or_range(value: Payoff, lower: Payoff, upper: Payoff) -> list[Payoff]:
    """The value alone if its bounds are close, and else both of those."""
    return [value] if float(upper) - float(lower) <= _CLOSE else [lower, upper]


def decimal(value: Payoff) -> str:
    """To the accuracy that the values of a game with chance usually have."""
    return f"{round(float(value), 9) + 0.0:.10g}"
