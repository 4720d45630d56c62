"""The exact value of a game with chance. In place of a distance it has a rank, against cycles."""

from fractions import Fraction

from zermelo.keys.boxing import Boxes
from zermelo.model.errors import rules_changed
from zermelo.model.types import CHANCE, FIRST
from zermelo.steppers.batch import Batch, scoring_arcs
from zermelo.store.tier import Columns
from zermelo.store.values.base import Values


class Fractions(Values):
    """Its codes are not known until every value is, so it backs up one position at a time."""

    has_chance = True

    def across(self, batch: Batch, theirs: Columns, boxes: Boxes) -> Columns:
        """What each scoring arc is worth is among the values too."""
        codes, ranks = theirs["codes"] * batch.sign, theirs["distances"].copy()
        for arc in scoring_arcs(batch, boxes).tolist():
            worth = self.entry(codes[arc], ranks[arc], 1)
            worth = worth.after_paying(boxes.payoff(int(batch.reward[arc])))
            if (code := self.code(worth.lower)) is None:
                raise rules_changed()
            codes[arc], ranks[arc] = code, worth.distance
        return {"codes": codes, "distances": ranks}

    @staticmethod
    def backed_up(turn: int, chances: list[Fraction], values: list[Fraction]) -> Fraction:
        if turn == CHANCE:
            return sum(map(Fraction.__mul__, chances, values), Fraction())
        return max(values) if turn == FIRST else min(values)
