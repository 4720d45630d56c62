"""The bounds of a position that is *folded*: a player moves there, and nothing is stored of it.

In a large game with dice, most positions come just after a roll. All that they lead to is stored,
so their bounds are one step away. They are worked out when they are asked for.
"""

from typing import Any

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.model.errors import VerificationError
from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.store.tier import Columns
from zermelo.store.values.intervals import as_columns, backed_up


def unfolded(turn: Array, first: Array, at_arcs: Array) -> Columns:
    """From the pair of bounds at each arc."""
    if (turn == CHANCE).any() or not np.diff(first).all():
        raise not_foldable()
    pairs, arcs = np.empty((len(turn), 2)), np.arange(0, at_arcs.size, 2)
    _back_up(CSRGraph(turn, first, arcs, np.zeros(0)), at_arcs.reshape(-1), pairs)
    return as_columns(pairs)


def unfolded_one(turn: int, at_arcs: list[tuple[float, float]]) -> Columns:
    """The same for one position, with no machine code."""
    if turn == CHANCE or not at_arcs:
        raise not_foldable()
    graph: Any = ((turn,), (0, len(at_arcs)), range(0, 2 * len(at_arcs), 2), ())
    bounds: Any = [bound for pair in at_arcs for bound in pair]
    return as_columns(np.array([backed_up(CSRGraph(*graph), bounds, 0)]))


def not_foldable() -> VerificationError:
    return VerificationError(
        "A position's value was left to be worked out from its moves, but these rules do not give "
        "the moves that it had when the game was solved."
    )


@kernel
def _back_up(graph: CSRGraph, at_arcs: Array, pairs: Array) -> None:
    graph, at_arcs = unwrapped(graph), unwrapped(at_arcs)
    for node in range(len(graph.turn)):
        pairs[node, 0], pairs[node, 1] = backed_up(graph, at_arcs, node)
