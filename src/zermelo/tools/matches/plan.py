"""A match as its regulations describe it. Everything is from the champion's side."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

Probability = Any  # a float, or a Fraction when the odds are exact
WHITE, BLACK = "white", "black"
CHAMPION, CHALLENGER = "champion", "challenger"
OTHER = {WHITE: BLACK, BLACK: WHITE}


class Chances(NamedTuple):
    """How one game may end."""

    win: Fraction
    draw: Fraction
    loss: Fraction


ByColour = Mapping[str, Chances]


class Outcome(NamedTuple):
    """How a match, or one stage of it, may end."""

    win: Probability
    tie: Probability
    loss: Probability

    @property
    def retain(self) -> Probability:
        return capped(self.win + self.tie)

    def then(self, tiebreak: "Outcome") -> "Outcome":
        """The outcome when a tie goes to the tiebreak."""
        win, tie, loss = (self.tie * chance for chance in tiebreak)
        return Outcome(capped(self.win + win), tie, capped(self.loss + loss))


def capped(chance: Probability) -> Probability:
    """Rounding must not carry a sum past 1."""
    return 1.0 if chance > 1 else chance


class Score(NamedTuple):
    """The games played so far. Where only the lead matters, a win and a loss may stand as draws."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def played(self) -> int:
        return sum(self)

    @property
    def lead(self) -> int:
        return self.wins - self.losses

    def after(self, gain: int) -> "Score":
        return Score(self.wins + (gain > 0), self.draws + (gain == 0), self.losses + (gain < 0))


def points(played: int, lead: int) -> tuple[float, float]:
    return (played + lead) / 2, (played - lead) / 2


@dataclass(frozen=True)
class Order:
    """The champion's colours: those on record, and then a pattern that repeats from game 0."""

    pattern: tuple[str, ...] = (WHITE, BLACK)
    recorded: tuple[str, ...] = ()

    def colour(self, game: int) -> str:
        if game < len(self.recorded):
            return self.recorded[game]
        return self.pattern[game % len(self.pattern)]

    def cycle_from(self, game: int) -> list[str]:
        """The colours that were expected to repeat, before that game."""
        if game < len(self.recorded):
            return [self.recorded[game], OTHER[self.recorded[game]]]
        return [self.colour(game + ahead) for ahead in range(len(self.pattern))]

    def swapped(self) -> "Order":
        return Order(tuple(OTHER[c] for c in self.pattern), tuple(OTHER[c] for c in self.recorded))


@dataclass(frozen=True)
class Stage:
    """The regular games, or one tiebreak. Sudden death is a race to one win."""

    name: str
    kind: Literal["games", "race", "armageddon"]
    size: int  # the games to play, or the wins to reach
    chances: ByColour | None  # None where the players choose styles
    orders: tuple[Order, ...]  # one is drawn by lot

    def ends_at(self, score: Score) -> bool:
        return self.size == (max(score.wins, score.losses) if self.kind == "race" else score.played)

    def points(self, score: Score) -> tuple[float, float]:
        if self.kind == "race":
            return score.wins, score.losses
        return points(score.played, score.lead)


@dataclass(frozen=True)
class Styles:
    """The chances for each pair of styles. A player without a choice has the one style ""."""

    champion: tuple[str, ...]
    challenger: tuple[str, ...]
    chances: Mapping[tuple[str, str], ByColour]
    chooses_first: str


@dataclass(frozen=True)
class Plan:
    regular: Stage
    tiebreaks: tuple[Stage, ...] = ()
    styles: Styles | None = None
    scores: tuple[Score, ...] = (Score(),)  # to give odds at; the last is the present
    exact: bool = False

    @property
    def order(self) -> Order:
        return self.regular.orders[0]

    @property
    def score(self) -> Score:
        return self.scores[-1]

    def swapped(self) -> "Plan":
        """The match from now on, with the colours of the regular games the other way round."""
        regular = replace(self.regular, orders=(self.order.swapped(),))
        return replace(self, regular=regular, scores=(self.score,))
