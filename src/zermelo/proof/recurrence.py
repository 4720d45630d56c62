"""Whether each position of a batch has the value that its moves give it."""

import numpy as np

from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.model.errors import VerificationError
from zermelo.model.types import FIRST
from zermelo.proof.bounds import unproved_bounds, unproved_fractions
from zermelo.runtime.jit import Array, kernel
from zermelo.steppers.batch import Batch
from zermelo.store.table import Table
from zermelo.store.tier import Columns
from zermelo.store.values.base import Values
from zermelo.store.values.sums import Sums

_NOT_A_VALUE, _ROOMY = 2**62, 2**61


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
    size, arc_codes, arc_distances = len(batch.payoff), theirs["codes"], theirs["distances"]
    ends, payoffs = _codes(batch.payoff, values, boxes)
    paying, rewards = _codes(batch.reward, values, boxes)
    sign, kind = batch.sign, np.result_type(arc_codes, payoffs, rewards)
    if isinstance(values, Sums):
        if np.abs(arc_codes).max(initial=0) >= _ROOMY or arc_codes.min(initial=0) <= -_ROOMY:
            kind = np.dtype(object)
        before = arc_codes.astype(kind) * sign
        arc_codes, sign = before.copy(), np.ones_like(sign)
        arc_codes[paying] += rewards
        arc_distances = arc_distances * (np.sign(arc_codes) == np.sign(before))
    elif rewards.any():
        raise VerificationError("The rules have rewards, but the solution was made without them.")
    codes, distances = np.zeros(size, kind), np.zeros(size, np.int64)
    codes[ends] = payoffs
    _back_up.exactly(batch._replace(sign=sign), arc_codes, arc_distances, codes, distances)
    return codes, distances


def _codes(column: Array, values: Values, boxes: Boxes) -> tuple[Array, Array]:
    """Which items of a column are boxes, and the codes of their numbers."""
    places, distinct = np.flatnonzero(column != GOES_ON), distinct_boxes(column)
    known = [values.code(boxes.payoff(box)) for box in distinct.tolist()]
    if None in known and isinstance(values, Sums):
        raise VerificationError("The rules pay a number that the solution was not made for.")
    codes = [_NOT_A_VALUE if code is None else code for code in known]
    is_small = all(abs(code or 0) < _ROOMY for code in known)
    by_box = np.array(codes, np.int64 if is_small else object)
    return places, by_box[distinct.searchsorted(column[places])]


@kernel
def _back_up(
    batch: Batch, arc_codes: Array, arc_distances: Array, codes: Array, distances: Array
) -> None:
    """The value and the distance that each position's moves give it. Ends are left as they are."""
    for i in range(len(codes)):
        if batch.first[i] == batch.first[i + 1]:
            continue
        side = 1 if batch.turn[i] == FIRST else -1
        best = side * batch.sign[batch.first[i]] * arc_codes[batch.first[i]]
        for arc in range(batch.first[i], batch.first[i + 1]):
            best = max(best, side * batch.sign[arc] * arc_codes[arc])
        nearest, farthest = _NOT_A_VALUE, 0
        for arc in range(batch.first[i], batch.first[i + 1]):
            keeps = side * batch.sign[arc] * arc_codes[arc] == best
            nearest = min(nearest, arc_distances[arc] if keeps else _NOT_A_VALUE)
            farthest = max(farthest, arc_distances[arc] if keeps else 0)
        codes[i] = side * best
        distances[i] = 0 if best == 0 else 1 + (nearest if best > 0 else farthest)
