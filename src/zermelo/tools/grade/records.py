"""What grading gives."""

from fractions import Fraction
from typing import NamedTuple

from zermelo.model.types import Move, Payoff, Position


class Mistake(NamedTuple):
    """A position where the agent gives value away, and the move that gives away the most."""

    position: Position
    line: tuple[Move, ...]  # from the start; the agent may play each of its own moves in it
    player: int
    cost: float  # the value that it is expected to give away here, over all its moves
    move: Move
    probability: float  # that it plays that move
    value: Payoff
    value_after: Payoff
    best_move: Move


class Grade(NamedTuple):
    """Values are from the first player's side, whichever side the agent takes."""

    value: Payoff  # of the game
    as_first: Fraction | float
    as_second: Fraction | float
    positions: int  # where it may have to move
    keeps_value: float | None  # the mean chance, over those, that its move keeps the value
    mistakes: list[Mistake]
    symmetry: bool  # whether equivalent positions counted as one
    note: str | None


class Conduct(NamedTuple):
    """How the agent fares move by move."""

    positions: int
    kept: float  # the sum of its chances of keeping the value
    mistakes: list[Mistake]
