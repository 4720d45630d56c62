"""The order of a position's moves: the one that made a cut here before, then by the game's
priority, then by how often the same move has made a cut elsewhere. Ties keep the rules' order."""

from zermelo.compiler.scan import SIGNATURE_BITS
from zermelo.runtime.jit import Array, inline

SIGNATURES = 1 << SIGNATURE_BITS
FIRST_OF_ALL, PUT_OFF = 1 << 62, -(1 << 62)
_CREDIT_BITS = 14


@inline
def place_in_history(weight: int, side: int) -> int:
    return 2 * (weight & SIGNATURES - 1) + (side < 0)


@inline
def rank(history: Array, weight: int, side: int) -> int:
    credit: int = history[place_in_history(weight, side)]
    return (weight >> SIGNATURE_BITS << _CREDIT_BITS + 2) + credit


@inline
def learn(history: Array, place: int, reward: int) -> None:
    """Old credit fades as new comes in, so it stays within its bits."""
    history[place] += reward - (history[place] * abs(reward) >> _CREDIT_BITS)
