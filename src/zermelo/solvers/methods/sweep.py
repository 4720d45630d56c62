"""Minimax over the moves that leave a tier. Where no move stays, that solves it."""

from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.solvers.methods.scores import UNKNOWN, one_ply_earlier
from zermelo.steppers.batch import Batch


@kernel
def best_exits(batch: Batch, arc_scores: Array, best: Array) -> None:
    """Give each position that has moves the score of its best one that is known, or UNKNOWN."""
    batch, arc_scores, best = unwrapped((batch, arc_scores, best))
    for i in range(len(best)):
        if batch.first[i] < batch.first[i + 1]:
            side = 1 if batch.turn[i] == FIRST else -1
            top = UNKNOWN
            for arc in range(batch.first[i], batch.first[i + 1]):
                score = arc_scores[arc]
                top = max(top, score if score == UNKNOWN else score * batch.sign[arc] * side)
            best[i] = top if top == UNKNOWN else one_ply_earlier(top * side)
