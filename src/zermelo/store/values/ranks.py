"""The value of a game without chance: one of its payoffs, and a distance. Minimax gives it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.steppers.batch import Batch, Glance
from zermelo.store.found import Found
from zermelo.store.tier import Columns, MoverCounts, Tier
from zermelo.store.values.base import Values
from zermelo.store.values.ends import Ends
from zermelo.store.values.scores import (
    UNKNOWN,
    one_ply_earlier,
    read_scores,
    score_of,
    write_scores,
)


class Ranks(Values):
    def back_up(self, batch: Batch, founds: list[Found], ends: Ends, own: Columns) -> None:
        best = self.best(batch, arc_scores(founds, len(batch.keys)), ends)
        write_scores(best, own["codes"], own["distances"])

    def best(self, batch: Batch, scores: Array, ends: Ends) -> Array:
        """Each position's payoff, or the score of its best arc that has one, or UNKNOWN."""
        _minimax(batch, scores, best := self.of_ends(batch, ends))
        return best

    def of_ends(self, batch: Batch, ends: Ends) -> Array:
        """Each position's payoff as a score, or UNKNOWN."""
        self.score_ends(batch, ends, scores := np.full(len(batch.turn), UNKNOWN))
        return scores

    def score_ends(self, batch: Batch | Glance, ends: Ends, scores: Array) -> None:
        at, places = ends.find(batch)
        scores[at] = self._end_scores[places]

    @cached_property
    def _end_scores(self) -> Array:
        return np.array([score_of(self.code(paid) or 0, 0) for paid in self._payoffs], np.int64)

    def counts(self, columns: Columns, turns: Array) -> MoverCounts:
        return MoverCounts.of(columns["codes"], turns)

    def fill(self, tier: Tier, columns: Columns, counts: Iterable[MoverCounts] = ()) -> None:
        super().fill(tier, columns)
        tier.counts = MoverCounts(*map(sum, zip(*counts)))
        tier.longest = int(columns["distances"].max())


def arc_scores(founds: list[Found], arcs: int, unsolved: Tier | None = None) -> Array:
    """The score of the position that each arc leads to. It overwrites the rows in `founds`."""
    scores = np.empty(arcs, np.int64)
    for found in founds:
        if found.tier is unsolved:
            scores[found.places] = UNKNOWN
            continue
        read_scores(found.columns["codes"], found.columns["distances"], found.rows, found.rows)
        if len(found.rows) == arcs and isinstance(found.places, slice):
            return found.rows
        scores[found.places] = found.rows
    return scores


@kernel
def _minimax(batch: Batch, scores: Array, best: Array) -> None:
    """Give each position that has moves the score of its best one that is known, or UNKNOWN."""
    batch, scores, best = unwrapped((batch, scores, best))
    for i in range(len(best)):
        if batch.first[i] < batch.first[i + 1]:
            side = 1 if batch.turn[i] == FIRST else -1
            top = UNKNOWN
            for arc in range(batch.first[i], batch.first[i + 1]):
                score = scores[arc]
                top = max(top, score if score == UNKNOWN else score * batch.sign[arc] * side)
            best[i] = top if top == UNKNOWN else one_ply_earlier(top * side)
