"""What `match` returns. The fields' names are the keys of its JSON."""

from dataclasses import dataclass, field
from typing import NamedTuple

from zermelo.tools.matches.plan import Outcome, Probability


class StageOdds(NamedTuple):
    """The chances that a stage is played, and that it is played and ends each way."""

    name: str
    reached: Probability
    win: Probability
    tie: Probability
    loss: Probability


class GameChances(NamedTuple):
    win: Probability
    draw: Probability
    loss: Probability


class AfterGame(NamedTuple):
    """The odds once a game was over. Game 0 is the start, and has no colour or result."""

    game: int
    colour: str | None
    result: str | None
    score: tuple[float, float]
    win: Probability
    tie: Probability
    loss: Probability
    retain: Probability


class FinalScore(NamedTuple):
    score: tuple[float, float]
    probability: Probability


class Length(NamedTuple):
    games: int
    probability: Probability


class Worth(NamedTuple):
    """What each privilege adds to the champion's chance of the title."""

    draw_odds: Probability  # against a coin toss after a tie
    white_first: Probability  # in the next game, against having every colour the other way round


class GamesNeeded(NamedTuple):
    target: float
    better: str | None  # None if the players are equal
    games: int | None  # the shortest match that reaches the target; None if past the limit
    steady: int | None  # every length from here to the limit reaches it
    limit: int


class Advice(NamedTuple):
    """The best styles at one score, before a game. A player without a choice has None."""

    stage: int  # 0 for the regular games, then each tiebreak
    score: tuple[float, float]
    colour: str
    champion: str | None
    challenger: str | None
    replies: dict[str, str]  # the second chooser's best answer to each style of the first
    retain: Probability


class Solved(NamedTuple):
    outcomes: list[Outcome]  # from each of the plan's scores
    stages: list[StageOdds] | None = None
    advice: list[Advice] | None = None


@dataclass(frozen=True)
class MatchOdds:
    """The champion's chances. `win`, `tie` and `loss` are after any tiebreaks."""

    win: Probability
    tie: Probability
    loss: Probability
    retain: Probability
    score: tuple[float, float]
    next_colour: str | None
    white: GameChances | None = field(default=None, repr=False)
    black: GameChances | None = field(default=None, repr=False)
    stages: list[StageOdds] | None = field(default=None, repr=False)
    players: tuple[str, str] | None = field(default=None, repr=False)
    history: list[AfterGame] | None = field(default=None, repr=False)
    scores: list[FinalScore] | None = field(default=None, repr=False)
    lengths: list[Length] | None = field(default=None, repr=False)
    longer: float | None = field(default=None, repr=False)
    worth: Worth | None = field(default=None, repr=False)
    needed: GamesNeeded | None = field(default=None, repr=False)
    styles: list[Advice] | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list, repr=False)
