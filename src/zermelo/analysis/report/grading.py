"""Which moves keep the value, and which are best, for a batch of positions at a time."""

from typing import NamedTuple

import numpy as np

from zermelo.model.errors import rules_changed
from zermelo.model.types import CHANCE, FIRST
from zermelo.runtime.jit import Array, kernel
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.table import Table

NO_REPORT = "There is no report"


class Grades(NamedTuple):
    """All are 0 at an end, and where chance moves."""

    best: Array  # for each arc: whether it is a best move
    keeping: Array  # for each position: how many moves keep the value
    worth: Array  # for each position: its value to the mover, as a code or a lower bound
    next_best: Array  # the same for the best move that gives up value, if there is one
    depth: Array  # plies to the win; with no win, to the slowest defeat after giving up value


def grade(table: Table, batch: Batch, founds: list[Found]) -> Grades:
    size, arcs = len(batch.turn), len(batch.keys)
    lower, distances = np.empty(arcs), np.zeros(arcs, np.int64)
    upper = lower if table.is_exact else np.empty(arcs)
    for found in founds:
        if (found.slots < 0).any():
            raise rules_changed(NO_REPORT)
        if table.is_exact:
            lower[found.places] = found.column("codes")
        else:
            lower[found.places], upper[found.places] = map(found.column, ("lower", "upper"))
        if not table.has_chance:
            distances[found.places] = found.column("distances")
    keeping, depth = np.zeros((2, size), np.int64)
    worth, next_best = np.zeros((2, size))
    grades = Grades(np.zeros(arcs, np.uint8), keeping, worth, next_best, depth)
    _grade(batch.turn, batch.first, batch.sign, lower, upper, distances, grades)
    return grades


@kernel
def _grade(
    turn: Array, first: Array, sign: Array, lower: Array, upper: Array, plies: Array, out: Grades
) -> None:
    """A move keeps the value unless another is proved better. The best also hurry, or stall."""
    for i in range(len(turn)):
        if turn[i] == CHANCE or first[i] == first[i + 1]:
            continue
        side, worth = (1 if turn[i] == FIRST else -1), -np.inf
        for arc in range(first[i], first[i + 1]):
            worth = max(worth, lower[arc] if side * sign[arc] > 0 else -upper[arc])
        haste = 1 if worth > 0 else -1 if worth < 0 else 0
        soonest, next_best, defeat = 1 << 62, -np.inf, 0
        for arc in range(first[i], first[i + 1]):
            hope = upper[arc] if side * sign[arc] > 0 else -lower[arc]
            if hope >= worth:
                out.best[arc] = 1
                out.keeping[i] += 1
                soonest = min(soonest, haste * plies[arc])
            else:
                next_best, defeat = max(next_best, hope), max(defeat, plies[arc])
        for arc in range(first[i], first[i + 1]):
            if haste * plies[arc] != soonest:
                out.best[arc] = 0
        out.worth[i], out.next_best[i] = worth, next_best
        out.depth[i] = 1 + (soonest if worth > 0 else defeat)
