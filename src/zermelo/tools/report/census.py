"""Counts over every position, and the hardest ones, gathered batch by batch."""

import threading
from collections import Counter
from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import to_ints
from zermelo.model.types import CHANCE, FIRST
from zermelo.runtime.jit import Array
from zermelo.steppers.batch import Batch
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.tools.report.grading import Grades
from zermelo.tools.report.records import Choices

_MISJUDGED = 0.02


class Candidate(NamedTuple):
    """A position with one right move. The least is the hardest."""

    ease: tuple[float, ...]
    key: int
    depth: int


class Census:
    def __init__(self, table: Table, puzzles: int) -> None:
        self._table, self._puzzles, self._lock = table, puzzles, threading.Lock()
        self.ends = 0
        self.branching: Counter[int] = Counter()
        self.distances: dict[str, Counter[int]] = {"won": Counter(), "lost": Counter()}
        self.choices = Choices(0, 0, 0)
        self.hardest: list[Candidate] = []

    def add(self, tier: Tier, rows: slice, batch: Batch, grades: Grades) -> None:
        rows = slice(rows.start, min(rows.stop, self._table.listed_in(tier)))
        if (size := rows.stop - rows.start) <= 0:
            return
        turn, degrees = batch.turn[:size], np.diff(batch.first[: size + 1])
        moves, keeping = np.where(turn == CHANCE, 0, degrees), grades.keeping[:size]
        kinds = (moves > 1, keeping < moves, only_move := (moves > 1) & (keeping == 1))
        counts = [int(np.count_nonzero(kind)) for kind in kinds]
        branching, distances = _histogram(moves[moves > 0]), {}
        if self._table.has_distances:
            worth = np.sign(tier.codes[rows]) * np.where(turn == FIRST, 1, -1)
            plies = tier.distances[rows]
            distances = {"won": _histogram(plies[worth > 0]), "lost": _histogram(plies[worth < 0])}
        hardest = self._hardest(tier, rows, np.flatnonzero(only_move), moves, grades)
        with self._lock:
            self.ends += int(np.count_nonzero(degrees == 0))
            self.choices = Choices(*map(sum, zip(self.choices, counts)))
            self.branching.update(branching)
            for kind, histogram in distances.items():
                self.distances[kind].update(histogram)
            self.hardest = sorted(self.hardest + hardest)[: self._puzzles]

    def _hardest(
        self, tier: Tier, rows: slice, places: Array, moves: Array, grades: Grades
    ) -> list[Candidate]:
        worth, depth = grades.worth[places], grades.depth[places]
        if self._table.has_chance:
            hardness = [self._expected_losses(worth, worth - grades.next_best[places])]
        elif not self._table.has_distances:
            hardness = [worth - grades.next_best[places], moves[places]]
        else:
            hardness = [np.sign(worth), depth, moves[places]]
        ease = -np.array(hardness, float)
        chosen = np.lexsort(ease[::-1])[: self._puzzles]
        keys = to_ints(tier.index.read(rows)[places[chosen]]) if len(chosen) else []
        return list(map(Candidate, map(tuple, ease.T[chosen]), keys, depth[chosen].tolist()))

    def _expected_losses(self, worth: Array, costs: Array) -> Array:
        """Those of a player who misjudges values by a little of what is still at stake.

        A choice that is obvious costs that player nothing, and nor does one that hardly matters.
        """
        stakes = float(self._table.values.ascending[-1]) - np.abs(worth) * (
            not self._table.has_rewards
        )
        blur = np.maximum(_MISJUDGED * stakes, np.finfo(float).tiny)
        with np.errstate(over="ignore"):
            losses: Array = costs / (1 + np.exp(costs / blur))
        return losses


def _histogram(numbers: Array) -> dict[int, int]:
    counts = np.bincount(numbers.astype(np.int64))
    met = np.flatnonzero(counts)
    return dict(zip(met.tolist(), counts[met].tolist()))
