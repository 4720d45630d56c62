"""How hard each position's choice is, for a batch of positions at a time."""

from typing import NamedTuple

import numpy as np

from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array, kernel
from zermelo.store.appraisal import Appraisal
from zermelo.store.table import Table


class Grades(NamedTuple):
    """All are 0 at an end, and where chance moves."""

    best: Array  # for each arc: whether it is a best move
    keeping: Array  # for each position: how many moves keep the value
    worth: Array  # for each position: its value to the mover, or a bound, or if plies count, a code
    next_best: Array  # the same for the best move that gives up value, if there is one
    depth: Array  # plies to the win; with no win, to the slowest defeat after giving up value


def grade(table: Table, arcs: Appraisal) -> Grades:
    batch, size = arcs.batch, len(arcs.batch.turn)
    best = arcs.keeps if table.has_chance else arcs.best  # with chance there is no distance
    keeping, depth = np.zeros((2, size), np.int64)
    worth, next_best = np.zeros((2, size))
    grades = Grades(best.view(np.uint8), keeping, worth, next_best, depth)
    distances = arcs.distances if table.has_distances else np.zeros_like(arcs.distances)
    bounds = arcs.lower, arcs.upper
    if table.is_exact and not table.has_distances:
        bounds = (table.values.floats(*bounds),) * 2
    _grade(batch.turn, batch.first, *bounds, distances, arcs.keeps, grades)
    return grades


@kernel
def _grade(
    turn: Array, first: Array, lower: Array, upper: Array, plies: Array, keeps: Array, out: Grades
) -> None:
    for i in range(len(turn)):
        if turn[i] == CHANCE or first[i] == first[i + 1]:
            continue
        worth, next_best, victory, defeat = -np.inf, -np.inf, 0, 0
        for arc in range(first[i], first[i + 1]):
            worth = max(worth, lower[arc])
            if out.best[arc]:
                victory = plies[arc]
            if keeps[arc]:
                out.keeping[i] += 1
            else:
                next_best, defeat = max(next_best, upper[arc]), max(defeat, plies[arc])
        out.worth[i], out.next_best[i] = worth, next_best
        out.depth[i] = 1 + (victory if worth > 0 else defeat)
