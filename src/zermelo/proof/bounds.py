"""The check of a game with chance. L is a lower bound on the value if, at every position:

1. L is at most the payoff of an end, or else the best, the worst or the mean of the successors' L;
2. where L > 0, play makes progress: (L, -rank) is greater at some successor if the first player or
   chance moves, and at every successor if the second player does.

A move's reward is added to its successor's L, and the rank counts only if that keeps its sign.
An upper bound is a lower bound of the game with the players exchanged and the payoffs negated. An
exact value must pass as both. Bounds in floats have no ranks: there L itself must rise.
docs/internals/theory.md has the proof, and the bound on rounding.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

import numpy as np

from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array, kernel
from zermelo.steppers.batch import Batch, scoring_arcs
from zermelo.store.tier import Columns
from zermelo.store.values.base import Values

_ROUNDING = 2.0**-53
_UNDERFLOW = 1e-300


def unproved_bounds(batch: Batch, own: Columns, theirs: Columns, boxes: Boxes) -> Array:
    """Which positions fail. `theirs` has the columns of each arc's target."""
    swapped, failed = batch.sign < 0, np.zeros(len(batch.turn), np.uint8)
    # Outside this range a share might underflow, so such a weight makes its position fail.
    weights = _floats(batch.weight, boxes, lambda weight: 1e-101 < weight < 1e101)
    lower = np.where(swapped, -theirs["upper"], theirs["lower"])
    upper = np.where(swapped, -theirs["lower"], theirs["upper"])
    if len(batch.reward):
        arcs = scoring_arcs(batch, boxes)
        paid = _floats(batch.reward[arcs], boxes, lambda reward: abs(reward) < 1e101)
        for bounds, outwards in ((lower, -1), (upper, 1)):
            error = 6 * _ROUNDING * (abs(bounds[arcs]) + abs(paid)) + _UNDERFLOW
            bounds[arcs] = bounds[arcs] + paid + outwards * error
        failed[batch.first.searchsorted(arcs[np.isnan(paid)], "right") - 1] = True
    _check_side(batch, weights, 0, np.ascontiguousarray(own["lower"]), lower, failed)
    _check_side(batch, weights, 1, -own["upper"], -upper, failed)
    ends = np.flatnonzero(batch.payoff != GOES_ON)
    claims = zip(
        batch.payoff[ends].tolist(), own["lower"][ends].tolist(), own["upper"][ends].tolist()
    )
    verdicts: dict[tuple[int, float, float], bool] = {}
    for end, claim in zip(ends.tolist(), claims):
        if claim not in verdicts:  # Python compares a float with a fraction exactly
            verdicts[claim] = claim[1] <= Fraction(boxes.payoff(claim[0])) <= claim[2]
        failed[end] = not verdicts[claim]
    failed |= ~(np.isfinite(own["lower"]) & np.isfinite(own["upper"]))
    return failed


def unproved_fractions(
    batch: Batch, own: Columns, theirs: Columns, boxes: Boxes, values: Values
) -> Array:
    failed = np.abs(own["codes"].astype(np.int64)) > values.greatest_code
    their_codes = np.clip(theirs["codes"], -values.greatest_code, values.greatest_code) * batch.sign
    successors = [Fraction(values.value(code)) for code in their_codes.tolist()]
    ranks = theirs["distances"].tolist()
    for arc in scoring_arcs(batch, boxes).tolist():
        total = successors[arc] + Fraction(boxes.payoff(int(batch.reward[arc])))
        successors[arc], ranks[arc] = total, ranks[arc] * (total * successors[arc] > 0)
    for i, (start, end) in enumerate(pairwise(batch.first.tolist())):
        if failed[i]:
            continue
        value, rank = Fraction(values.value(int(own["codes"][i]))), int(own["distances"][i])
        options, turn = successors[start:end], int(batch.turn[i])
        if not options:
            failed[i] = value != Fraction(boxes.payoff(int(batch.payoff[i])))
            continue
        if turn == CHANCE:
            weights = [Fraction(boxes.payoff(t)) for t in batch.weight[start:end].tolist()]
            backed_up = sum(w * v for w, v in zip(weights, options)) / Fraction(sum(weights))
        else:
            backed_up = min(options) if turn else max(options)
        side = 1 if value > 0 else -1
        rises = [(side * v, -r) > (side * value, -rank) for v, r in zip(options, ranks[start:end])]
        progress = all(rises) if turn == (value > 0) else any(rises)
        failed[i] = value != backed_up or (value != 0 and not progress)
    return failed


def _floats(column: Array, boxes: Boxes, is_allowed: Callable[[Fraction], bool]) -> Array:
    """Each box's nearest float, or NaN if that is not allowed. GOES_ON gives 0."""
    known = distinct_boxes(column)
    exact = [Fraction(boxes.payoff(box)) for box in known.tolist()]
    floats = np.array([float(n) if is_allowed(n) else np.nan for n in exact] + [0.0])
    return floats[np.where(column == GOES_ON, len(known), known.searchsorted(column))]


@kernel
def _check_side(
    batch: Batch, weights: Array, player: int, bounds: Array, arc_bounds: Array, failed: Array
) -> None:
    for i in range(len(bounds)):
        start, end = batch.first[i], batch.first[i + 1]
        if start == end:
            continue
        least = greatest = arc_bounds[start]
        total = 0.0
        for arc in range(start, end):
            least, greatest = min(least, arc_bounds[arc]), max(greatest, arc_bounds[arc])
            total += weights[arc]
        sure = greatest if batch.turn[i] == player else least
        holds = bounds[i] < sure or (bounds[i] == sure and sure <= 0)
        if batch.turn[i] == CHANCE and not holds:
            mean = size = 0.0
            for arc in range(start, end):
                term = weights[arc] / total * arc_bounds[arc]
                mean, size = mean + term, size + abs(term)
            error = (3 * (end - start) + 10) * _ROUNDING * size
            error += _UNDERFLOW
            holds = bounds[i] < mean - error
        failed[i] |= not holds
