"""What a search is asked, and what it answers."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from zermelo.model.types import Move, Payoff, Position
from zermelo.searchers.trace import Trace

LONGEST_DRAW = 1000  # plies of a drawn line that has not ended or repeated


class Limits(NamedTuple):
    """Where the search of each position stops short of the end of the game."""

    depth: int | None  # in plies. A chance outcome is a ply
    seconds: float | None
    stop: threading.Event  # once it is set, answer with what is known
    stepper: str = ""  # that of a plan that is given


class SearchResult(NamedTuple):
    """Made by `zermelo.search`. Values are from the first player's side."""

    position: Position
    value: Payoff  # an estimate within `bounds`, unless it is proved
    distance: int | None  # None unless it is proved
    best_move: Move | None
    proved: bool
    bounds: tuple[Payoff, Payoff]  # always proved; infinite where nothing is known
    nodes: int
    leaves: int  # the ends and the cut-off positions that were evaluated
    line: tuple[Move, ...]  # best play by both, from `best_move` on
    depth: int | None  # how many plies an estimate looked ahead
    algorithm: str
    note: str | None = None
    trace: Trace | None = None
    trusted: Sequence[str] = []  # the game's methods that the answer rests on without proof


def proved_result(
    position: Position,
    value: Payoff,
    distance: int | None,
    line: tuple[Move, ...],
    nodes: int,
    leaves: int,
) -> SearchResult:
    """The default search's proved answer."""
    return SearchResult(
        position=position,
        value=value,
        distance=distance if value else None,
        best_move=line[0] if line else None,
        proved=True,
        bounds=(value, value),
        nodes=nodes,
        leaves=leaves,
        line=line,
        depth=None,
        algorithm="table",
    )
