"""Scores: a value and a distance in one integer, greater when the first player likes it better.

    score = code * 2**32 - distance    if the value is positive: a win is better sooner
    score = code * 2**32 + distance    if it is negative: a loss is better later
    score = 0                          if it is 0

Swapping the sides negates a score, and one more ply moves it one step towards 0.
"""

from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch, unwrapped

UNKNOWN = -(2**63)  # the score of an arc that stays in the tier being solved
_AHEAD = 24


@inline
def score_of(code: int, distance: int) -> int:
    return (code << 32) - ((code > 0) - (code < 0)) * distance


@inline
def one_ply_earlier(score: int) -> int:
    return score - (score > 0) + (score < 0)


@inline
def code_of(score: int) -> int:
    return ((score > 0) - (score < 0)) * ((abs(score) + 0xFFFFFFFF) >> 32)


@inline
def distance_of(score: int) -> int:
    return narrow_distance(score, 32)


@inline
def narrow_distance(score: int, bits: int) -> int:
    return -abs(score) & (1 << bits) - 1


@kernel
def read_scores(codes: Array, distances: Array, rows: Array, scores: Array) -> None:
    codes, distances, rows, scores = unwrapped((codes, distances, rows, scores))
    for i in range(len(rows)):
        later = rows[min(i + _AHEAD, len(rows) - 1)]
        prefetch(codes, later)
        prefetch(distances, later)
        scores[i] = score_of(codes[rows[i]], distances[rows[i]])


@kernel
def write_scores(scores: Array, codes: Array, distances: Array) -> None:
    for i in range(len(scores)):
        codes[i] = code_of(scores[i])
        distances[i] = distance_of(scores[i])


@kernel
def longest_of(scores: Array) -> int:
    greatest = 0
    for score in scores:
        greatest = max(greatest, distance_of(score))
    return greatest
