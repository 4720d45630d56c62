"""The exact value of a game with chance. In place of a distance it has a rank, against cycles."""

from fractions import Fraction

from zermelo.model.types import CHANCE, FIRST
from zermelo.store.values.base import Values


class Fractions(Values):
    """Its codes are not known until every value is, so it backs up one position at a time."""

    has_chance = True

    @staticmethod
    def backed_up(turn: int, chances: list[Fraction], values: list[Fraction]) -> Fraction:
        if turn == CHANCE:
            return sum(map(Fraction.__mul__, chances, values), Fraction())
        return max(values) if turn == FIRST else min(values)
