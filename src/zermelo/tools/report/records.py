"""What a report holds. docs/reference/analysis.md defines each measure."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from zermelo.model.types import Payoff
from zermelo.store.tier import MoverCounts

Rates = tuple[Fraction, Fraction]  # how often the first player errs, and the second


class Opening(NamedTuple):
    move: str
    value: Payoff
    distance: int | None
    probability: Payoff | None  # where chance moves first


class Lengths(NamedTuple):
    """In plies from the start."""

    shortest: int | None  # None if no end can be reached
    longest: int | None  # None if play can go on for ever


class Choices(NamedTuple):
    """Positions where a player has two moves or more."""

    positions: int
    critical: int  # some move gives up value
    only_move: int  # all but one do


class Puzzle(NamedTuple):
    position: str
    board: list[str]
    player: str
    moves: int
    answer: str
    value: Payoff
    next_best: Payoff  # the value after the best of the other moves
    depth: int | None
    svg: str | None = None  # the game's picture of it


class Odds(NamedTuple):
    """From the first player's side. In fractions the errors are 0."""

    error_rates: Rates
    win: Payoff
    draw: Payoff
    loss: Payoff
    endless: Payoff
    payoff: Payoff
    plies: Payoff | None
    error: float = 0  # of each of the four chances, at most
    payoff_error: Payoff = 0
    games: int | None = None  # if they were sampled. Each error then holds with 95% confidence


class Measures(NamedTuple):
    """The fields of a Report, which its text, its JSON and its page are made from."""

    game: str
    value: Payoff
    bounds: tuple[Payoff, Payoff]
    distance: int | None
    chance: bool
    scored: bool | None  # whether a win can pay anything but 1; None with chance
    openings: list[Opening]
    positions: int
    symmetry: bool
    ends: int
    mover_counts: MoverCounts | None
    distances: dict[str, dict[int, int]] | None
    lengths: Lengths | None
    branching: dict[int, int]
    mean_branching: float | None
    choices: Choices
    puzzles: list[Puzzle]
    odds: list[Odds]
    notes: list[str]
    convention: str | None = None  # these two are for a graph
    unreachable: int = 0
    start: str = ""
    board: Sequence[str] = ()  # of the start
    svg: str | None = None
    sides: tuple[str, str] | None = None  # if the game names them
    wins: bool = False  # with chance: whether the game is simply won, lost or drawn


class Variant(NamedTuple):
    """One row of a comparison. It has a report, or else an error."""

    parameters: list[str]
    label: str  # the parameters that vary
    report: Measures | None
    error: str | None
