"""Minimax over the moves that leave a tier. Where no move stays, that solves it."""

from zermelo.model.types import FIRST
from zermelo.runtime.jit import Array, kernel, prefetch, unwrapped
from zermelo.solvers.scores import UNKNOWN, code_of, distance_of, one_ply_earlier, score_of
from zermelo.steppers.batch import Batch

_AHEAD = 24


@kernel
def read_scores(codes: Array, distances: Array, slots: Array, scores: Array) -> None:
    codes, distances, slots, scores = unwrapped((codes, distances, slots, scores))
    for i in range(len(slots)):
        later = slots[min(i + _AHEAD, len(slots) - 1)]
        prefetch(codes, later)
        prefetch(distances, later)
        scores[i] = score_of(codes[slots[i]], distances[slots[i]])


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


@kernel
def write_scores(scores: Array, codes: Array, distances: Array) -> None:
    for i in range(len(scores)):
        codes[i] = code_of(scores[i])
        distances[i] = distance_of(scores[i])


@kernel
def longest(scores: Array) -> int:
    greatest = 0
    for score in scores:
        greatest = max(greatest, distance_of(score))
    return greatest
