"""Telling apart moves that have one label, but lead to different positions."""

from collections.abc import Iterable
from itertools import count

from zermelo.model.blame import move_text
from zermelo.model.text import printable
from zermelo.model.types import Move, Position


def label_of(move: Move) -> str:
    return printable(move_text(move))


def duplicate_labels(moves: Iterable[tuple[Move, Position]]) -> dict[str, dict[Position, str]]:
    """For each shared label, what to write after it for each successor: " (1)", " (2)" and so on.

    They are numbered in the rules' order, which gives no hint.
    """
    successors: dict[str, dict[Position, None]] = {}
    for move, successor in moves:
        successors.setdefault(label_of(move), {})[successor] = None
    suffixes = {}
    for label, ends in successors.items():
        if len(ends) > 1:
            free = (f" ({n})" for n in count(1) if f"{label} ({n})" not in successors)
            suffixes[label] = dict(zip(ends, free))
    return suffixes
