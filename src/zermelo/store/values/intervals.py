"""The value of a game with chance, as proved bounds in floats.

While it is solved, position p has two lower bounds: `bounds[2p]` on its value, and `bounds[2p + 1]`
on minus its value, as the second player sees it. A move that swaps the sides exchanges them.

*Backing up* takes the best, the worst or the mean of the successors' bounds, less a toll. The toll
covers rounding. It also makes a positive bound smaller than the one that it rests on, so no circle
of moves can vouch for itself.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE, LARGEST_WITH_CHANCE, Payoff
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import Columns, Tier
from zermelo.store.values.base import Entry, Values
from zermelo.store.values.ends import Ends

_TOLL = 2.0**-50  # for each outcome, as a share of the mean size: eight times a rounding
_TINY = 1e-290  # more than any underflow


class Intervals(Values):
    has_chance, is_exact = True, False
    columns = bounds = ("lower", "upper")

    def entry(self, first: Any, second: Any, sign: int) -> Entry:
        lower, upper = (sign * float(bound) + 0.0 for bound in (first, second)[::sign])
        return Entry(lower, upper, 0)

    def signed(self, columns: Columns, sign: Array) -> Columns:
        lower, upper, swaps = columns["lower"], columns["upper"], sign < 0
        return {"lower": np.where(swaps, -upper, lower), "upper": np.where(swaps, -lower, upper)}

    def floats(self, lower: Array, upper: Array) -> Array:
        middles: Array = (lower + upper) / 2
        return middles

    def column_types(self, longest: int) -> tuple[np.dtype[Any], ...]:
        return (np.dtype(float),) * 2

    def back_up(self, batch: Batch, founds: list[Found], ends: Ends, own: Columns) -> None:
        graph, bounds = self.graph_of(batch, founds, ends)
        _back_up_all(graph, bounds)
        self.write(bounds, own)

    def graph_of(
        self, batch: Batch, founds: list[Found], ends: Ends, unsolved: Tier | None = None
    ) -> tuple[CSRGraph, Array]:
        """A batch's graph, and bounds: first its positions', then those of the arcs that leave.

        Such an arc's target is numbered after the rows of the unsolved tier, or else of the batch.
        """
        numbered = len(unsolved.index) if unsolved else len(batch.turn)
        targets, exits = np.empty(len(batch.keys), np.int64), []
        for found in founds:
            if found.tier is unsolved:
                targets[found.places] = found.rows
                continue
            targets[found.places] = np.arange(numbered, numbered + len(found.rows))
            exits.append(np.column_stack([found.column("lower"), -found.column("upper")]))
            numbered += len(found.rows)
        own = np.full((len(batch.turn), 2), self._end_bounds.min(initial=0))
        at, places = ends.find(batch)
        own[at] = self._end_bounds[places]
        arcs = (2 * targets + (batch.sign < 0)).astype(np.uint32)
        graph = CSRGraph(batch.turn.copy(), batch.first.copy(), arcs, _chances(batch, ends.boxes))
        return graph, np.concatenate([own, *exits]).reshape(-1)

    def write(self, bounds: Array, columns: Columns) -> None:
        own = bounds[: 2 * len(columns["lower"])]
        columns["lower"][:], columns["upper"][:] = own[::2] + 0.0, 0.0 - own[1::2]  # never -0.0

    @cached_property
    def _end_bounds(self) -> Array:
        rows = [(_below(payoff), _below(-Fraction(payoff))) for payoff in self._payoffs]
        return np.array(rows).reshape(-1, 2)


def _chances(batch: Batch, boxes: Boxes) -> Array:
    """Each arc's share of its position's weight; 0 where a player moves."""
    distinct = distinct_boxes(batch.weight)
    weights = [boxes.payoff(box) for box in distinct.tolist()]
    if not all(Fraction(1, LARGEST_WITH_CHANCE) <= w <= LARGEST_WITH_CHANCE for w in weights):
        raise ZermeloError("A weight must be from 1e-100 to 1e100, unless it is 0.")
    chances, arcs = np.zeros(len(batch.weight)), np.flatnonzero(batch.weight != GOES_ON)
    chances[arcs] = np.array(weights, float)[distinct.searchsorted(batch.weight[arcs])]
    owners = np.arange(len(batch.turn)).repeat(np.diff(batch.first))[arcs]
    chances[arcs] /= np.bincount(owners, chances[arcs])[owners]
    return chances


def _below(payoff: Payoff) -> float:
    """The greatest float that is not more than the payoff."""
    if abs(exact := Fraction(payoff)) > LARGEST_WITH_CHANCE:
        raise ZermeloError("In a game with chance, a payoff must be from -1e100 to 1e100.")
    return float(exact) if float(exact) <= exact else math.nextafter(float(exact), -math.inf)


@kernel
def _back_up_all(graph: CSRGraph, bounds: Array) -> None:
    for node in range(len(graph.turn)):
        back_up_node(graph, bounds, node)


@inline
def back_up_node(graph: CSRGraph, bounds: Array, node: int) -> bool:
    """Says whether either bound rose."""
    start, end, turn = graph.first[node], graph.first[node + 1], graph.turn[node]
    if start == end:
        return False
    ours, theirs = bounds[graph.arcs[start]], bounds[graph.arcs[start] ^ 1]
    if turn == CHANCE:
        ours = theirs = our_size = their_size = 0.0
        for arc in range(start, end):
            one = graph.weights[arc] * bounds[graph.arcs[arc]]
            other = graph.weights[arc] * bounds[graph.arcs[arc] ^ 1]
            ours, our_size = ours + one, our_size + abs(one)
            theirs, their_size = theirs + other, their_size + abs(other)
        toll = (end - start + 4) * _TOLL
        ours, theirs = ours - toll * our_size - _TINY, theirs - toll * their_size - _TINY
    else:
        for arc in range(start + 1, end):
            one, other = bounds[graph.arcs[arc]], bounds[graph.arcs[arc] ^ 1]
            ours = min(ours, one) if turn else max(ours, one)
            theirs = max(theirs, other) if turn else min(theirs, other)
        ours, theirs = _just_below(ours), _just_below(theirs)
    rose = (ours > bounds[2 * node]) | (theirs > bounds[2 * node + 1])
    bounds[2 * node] = max(bounds[2 * node], ours)
    bounds[2 * node + 1] = max(bounds[2 * node + 1], theirs)
    return bool(rose)


@inline
def _just_below(bound: float) -> float:
    return min(bound, max(bound * (1 - 2.0**-52) - _TINY, 0.0))
