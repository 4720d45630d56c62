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
from zermelo.keys.boxing import Boxes, distinct_boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE, LARGEST_WITH_CHANCE, Payoff
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.steppers.batch import Batch, scoring_arcs
from zermelo.store.found import Found
from zermelo.store.tier import Columns, Tier
from zermelo.store.values.base import Entry, Values
from zermelo.store.values.ends import Ends

_LEAST_WEIGHT, _GREATEST_WEIGHT = 1 / LARGEST_WITH_CHANCE, float(LARGEST_WITH_CHANCE)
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

    def across(self, batch: Batch, theirs: Columns, boxes: Boxes) -> Columns:
        if not len(batch.reward):
            return self.signed(theirs, batch.sign)
        pairs, arcs = np.empty((len(batch.sign), 2)), np.arange(len(batch.sign))
        _scatter(theirs["lower"], theirs["upper"], arcs, batch.sign, pairs)
        _add_rewards(batch, boxes, pairs)
        return as_columns(pairs)

    def floats(self, lower: Array, upper: Array) -> Array:
        middles: Array = (lower + upper) / 2
        return middles

    def column_types(self, longest: int) -> tuple[np.dtype[Any], ...]:
        return (np.dtype(float),) * 2

    def back_up(self, batch: Batch, founds: list[Found], ends: Ends, own: Columns) -> None:
        size, at_arcs = len(batch.turn), arc_bounds(batch, founds, ends.boxes)
        bounds = np.concatenate([np.empty((size, 2)), at_arcs])
        at, places = ends.find(batch)
        bounds[at] = self.end_bounds[places]
        arcs = np.arange(2 * size, 2 * len(bounds), 2)
        graph = CSRGraph(batch.turn, batch.first, arcs, chances(batch, ends.boxes))
        _back_up_all(graph, bounds.reshape(-1))
        own["lower"][:], own["upper"][:] = as_columns(bounds[:size]).values()

    @cached_property
    def end_bounds(self) -> Array:
        """A pair for each of the payoffs that it was made from."""
        return pairs_of(self._payoffs)


def pairs_of(numbers: list[Payoff]) -> Array:
    return np.array([(_below(n), _below(-Fraction(n))) for n in numbers]).reshape(-1, 2)


def as_columns(pairs: Array) -> Columns:
    return {"lower": pairs[:, 0] + 0.0, "upper": 0.0 - pairs[:, 1]}  # never -0.0


def arc_bounds(
    batch: Batch, founds: list[Found], boxes: Boxes, unsolved: Tier | None = None
) -> Array:
    """The pair of bounds on each arc's worth. If it stays in the unsolved tier, on its reward."""
    pairs = (np.zeros if len(batch.reward) else np.empty)((len(batch.keys), 2))
    for found in founds:
        if found.tier is not unsolved:
            places = found.places
            arcs = np.arange(len(pairs)) if isinstance(places, slice) else places
            _scatter(found.column("lower"), found.column("upper"), arcs, batch.sign, pairs)
    _add_rewards(batch, boxes, pairs)
    return pairs


def _add_rewards(batch: Batch, boxes: Boxes, pairs: Array) -> None:
    if len(batch.reward) and len(arcs := scoring_arcs(batch, boxes)):
        distinct = distinct_boxes(batch.reward[arcs])
        paid = pairs_of([*map(boxes.payoff, distinct.tolist())])
        _add_up(pairs.reshape(-1), arcs, paid[distinct.searchsorted(batch.reward[arcs])])


@kernel
def _add_up(bounds: Array, arcs: Array, paid: Array) -> None:
    for i in range(len(arcs)):
        for side in range(2):
            bounds[2 * arcs[i] + side] = sum_below(bounds[2 * arcs[i] + side], paid[i, side])


@inline
def sum_below(bound: float, paid: float) -> float:
    """Less than their sum, by several roundings of the greater."""
    return bound + paid - (abs(bound) + abs(paid)) * 2.0**-49 - _TINY


def chances(batch: Batch, boxes: Boxes) -> Array:
    """Each arc's share of its position's weight; 0 where a player moves."""
    if not _share_out(batch.turn, batch.first, shares := boxes.floats(batch.weight)):
        raise ZermeloError("A weight must be from 1e-100 to 1e100, unless it is 0.")
    return shares


def _below(payoff: Payoff) -> float:
    """The greatest float that is not more than the payoff."""
    if abs(exact := Fraction(payoff)) > LARGEST_WITH_CHANCE:
        raise ZermeloError(
            "In a game with chance, a payoff or a reward must be from -1e100 to 1e100."
        )
    return float(exact) if float(exact) <= exact else math.nextafter(float(exact), -math.inf)


@kernel
def _scatter(lower: Array, upper: Array, arcs: Array, sign: Array, pairs: Array) -> None:
    for i in range(len(arcs)):
        swaps = int(sign[arcs[i]] < 0)
        pairs[arcs[i], swaps], pairs[arcs[i], 1 - swaps] = lower[i], -upper[i]


@kernel
def _share_out(turn: Array, first: Array, weights: Array) -> bool:
    """Says whether every weight is in range."""
    turn, first, weights = unwrapped((turn, first, weights))
    in_range = True
    for i in range(len(turn)):
        if turn[i] == CHANCE:
            total = 0.0
            for arc in range(first[i], first[i + 1]):
                in_range &= _LEAST_WEIGHT <= weights[arc] <= _GREATEST_WEIGHT
                total += weights[arc]
            for arc in range(first[i], first[i + 1] if total else 0):
                weights[arc] /= total
    return in_range


@kernel
def _back_up_all(graph: CSRGraph, bounds: Array) -> None:
    for node in range(len(graph.turn)):
        if graph.first[node] < graph.first[node + 1]:
            start_low(graph, bounds, node, node + 1)
            back_up_node(graph, bounds, node)


@inline
def start_low(graph: CSRGraph, bounds: Array, low: int, high: int) -> None:
    """Give some nodes bounds that need no proof: 0, or the worst of any exit to either player."""
    least = 0.0
    for at in range(graph.first[low], graph.first[high]):
        arc = graph.arcs[at]
        if not low <= arc >> 1 < high:
            least = min(least, min(bounds[arc], bounds[arc ^ 1]))
    for node in range(low, high):
        bounds[2 * node] = bounds[2 * node + 1] = least


@inline
def back_up_node(graph: CSRGraph, bounds: Array, node: int) -> bool:
    """Says whether either bound rose."""
    ours, theirs = backed_up(graph, bounds, node)
    rose = (ours > bounds[2 * node]) | (theirs > bounds[2 * node + 1])
    bounds[2 * node] = max(bounds[2 * node], ours)
    bounds[2 * node + 1] = max(bounds[2 * node + 1], theirs)
    return bool(rose)


@inline
def backed_up(graph: CSRGraph, bounds: Array, node: int) -> tuple[float, float]:
    """The bounds that a node's arcs prove. It must have some."""
    start, end, turn = graph.first[node], graph.first[node + 1], graph.turn[node]
    if turn == CHANCE:
        ours = theirs = our_size = their_size = 0.0
        for arc in range(start, end):
            one = graph.weights[arc] * bounds[graph.arcs[arc]]
            other = graph.weights[arc] * bounds[graph.arcs[arc] ^ 1]
            ours, our_size = ours + one, our_size + abs(one)
            theirs, their_size = theirs + other, their_size + abs(other)
        share = toll(end - start)
        return ours - share * our_size - _TINY, theirs - share * their_size - _TINY
    movers, others = -math.inf, math.inf
    for arc in range(start, end):
        movers = max(movers, bounds[graph.arcs[arc] ^ turn])
        others = min(others, bounds[graph.arcs[arc] ^ turn ^ 1])
    movers, others = just_below(movers), just_below(others)
    return (others, movers) if turn else (movers, others)


@inline
def toll(outcomes: int) -> float:
    """As a share of the mean size of the outcomes' bounds: eight roundings for each, and more."""
    return (outcomes + 4) * 2.0**-50


@inline
def just_below(bound: float) -> float:
    return min(bound, max(bound * (1 - 2.0**-52) - _TINY, 0.0))
