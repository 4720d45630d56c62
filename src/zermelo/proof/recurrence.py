"""Whether each position of a batch has the value that its moves give it."""

import numpy as np

from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.model.types import FIRST
from zermelo.proof.bounds import unproved_bounds, unproved_fractions
from zermelo.runtime.jit import Array, kernel
from zermelo.steppers.batch import Batch
from zermelo.store.table import Table
from zermelo.store.tier import Columns
from zermelo.store.values.base import Values

_NOT_A_VALUE = 2**62


def unproved(batch: Batch, own: Columns, theirs: Columns, table: Table, boxes: Boxes) -> Array:
    """Which positions fail. `theirs` has the columns of each arc's target."""
    if not table.is_exact:
        return unproved_bounds(batch, own, theirs, boxes)
    if table.has_chance:
        return unproved_fractions(batch, own, theirs, boxes, table.values)
    codes, distances = backed_up(batch, theirs, table.values, boxes)
    wrong: Array = (codes != own["codes"]) | (distances != own["distances"])
    return wrong


def backed_up(batch: Batch, theirs: Columns, values: Values, boxes: Boxes) -> tuple[Array, Array]:
    """Without chance: the code and the distance that each position must have."""
    codes, distances = np.zeros((2, len(batch.payoff)), np.int64)
    ends, paid = np.flatnonzero(batch.payoff != GOES_ON), distinct_boxes(batch.payoff)
    known = [values.code(boxes.payoff(box)) for box in paid.tolist()]
    by_box = np.array([_NOT_A_VALUE if code is None else code for code in known], np.int64)
    codes[ends] = by_box[paid.searchsorted(batch.payoff[ends])]
    _back_up(batch, theirs["codes"], theirs["distances"], codes, distances)
    return codes, distances


@kernel
def _back_up(
    batch: Batch, arc_codes: Array, arc_distances: Array, codes: Array, distances: Array
) -> None:
    """The value and the distance that each position's moves give it. Ends are left as they are."""
    for i in range(len(codes)):
        if batch.first[i] == batch.first[i + 1]:
            continue
        side = 1 if batch.turn[i] == FIRST else -1
        best = -_NOT_A_VALUE
        for arc in range(batch.first[i], batch.first[i + 1]):
            best = max(best, side * batch.sign[arc] * arc_codes[arc])
        nearest, farthest = _NOT_A_VALUE, 0
        for arc in range(batch.first[i], batch.first[i + 1]):
            keeps = side * batch.sign[arc] * arc_codes[arc] == best
            nearest = min(nearest, arc_distances[arc] if keeps else _NOT_A_VALUE)
            farthest = max(farthest, arc_distances[arc] if keeps else 0)
        codes[i] = side * best
        distances[i] = 0 if best == 0 else 1 + (nearest if best > 0 else farthest)
