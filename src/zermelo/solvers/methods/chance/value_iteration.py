"""Value iteration: proved bounds on the values of a tier with cycles, raised until they meet.

The bounds are those of `Intervals`. They start at the worst payoff, and two steps raise them. Each
step keeps them a valid certificate. One is backing up.

*Lifting* is for negative bounds, which backing up alone would leave too low where a player can make
the game last for ever. If a player can keep play in some set of positions until it leaves for a
bound of at least v, where v <= 0, then they can guarantee v.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from zermelo.graphs.components import Components, components
from zermelo.graphs.csr import CSRGraph
from zermelo.model.errors import ZermeloError
from zermelo.runtime import jit
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch
from zermelo.runtime.work import Work
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.tier_solver import Accuracy, TierSolver
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import Tier
from zermelo.store.values.intervals import Intervals, back_up_node

_HASTY, _PATIENT = 1e6, 5e10  # arcs to visit in one component; the latter is a minute or two
_SWEEPS_GUESSED = 32  # for a cycle, when work is shared out
_PIECE = 1 << 19  # arcs to visit, in a piece of work that is worth a thread
_FAIR_TRIAL = 3e7  # arcs to visit before judging whether a component will get there
_CACHED, _AHEAD = 1 << 15, 16  # in a component of more nodes, prefetch so many ahead
_COMPONENT, _SWEEPS, _EARLIER_WIDTH, _EARLIER_WIDEST = range(4)


class Goal(NamedTuple):
    share: float  # how much a component may add to the widest gap among its exits
    patience: float  # the most arcs worth visiting for one component


class ValueIteration(TierSolver):
    values_type = Intervals
    values: Intervals

    def __init__(self, backward: BackwardPass, accuracy: Accuracy) -> None:
        super().__init__(backward, accuracy)
        table = backward.table
        cyclic = sum(number in tier.leads_to for number, tier in enumerate(table.tiers))
        self._allowance = 0.5 * accuracy.tolerance / max(cyclic, 1)  # the rest is for the tolls
        is_small = accuracy.may_give_up and len(table) <= accuracy.most_in_fractions
        self._patience = _HASTY * len(table) ** 0.7 if is_small else _PATIENT

    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 95 * positions + 12 * arcs

    def solve(self, tier: Tier) -> None:
        work, columns = self.work, self.values.new_columns(len(tier.index), 0, self.work)

        def part(_: slice, batch: Batch, founds: list[Found]) -> tuple[CSRGraph, Array]:
            work.advance()
            return self.values.graph_of(batch, founds, self.backward.ends, tier)

        graph, bounds = _joined(self.backward.visit(tier, part), work)
        work.require(70 * len(tier.index) + sum(array.nbytes for array in (*graph, bounds)))
        _tighten(graph, bounds, self._allowance, self._patience, work)
        self.values.write(bounds, columns)
        self.values.fill(tier, columns)


def _joined(parts: list[tuple[CSRGraph, Array]], work: Work) -> tuple[CSRGraph, Array]:
    size = sum(len(graph.turn) for graph, _ in parts)
    if sum(len(bounds) for _, bounds in parts) >= 2**31:
        raise ZermeloError("A tier with chance and cycles may have at most 2**30 positions.")
    work.require(sum(array.nbytes for graph, bounds in parts for array in (*graph, bounds)))
    own, exits, numbered = [], [], 0
    for graph, bounds in parts:
        graph.arcs[graph.arcs >= 2 * size] += numbered
        own.append(bounds[: 2 * len(graph.turn)])
        exits.append(bounds[2 * len(graph.turn) :])
        numbered += len(exits[-1])
    return CSRGraph.joined([graph for graph, _ in parts]), np.concatenate(own + exits)


def _tighten(graph: CSRGraph, bounds: Array, allowance: float, patience: float, work: Work) -> None:
    """Raise the bounds until no gap is more than `allowance` wider than the widest exit's."""
    found, size = components(graph), len(graph.turn)
    goal = Goal(allowance / max(len(np.unique(found.levels[found.cycles == 1])), 1), patience)
    graph, _ = graph.renumbered(found.nodes)  # so that a sweep reads its arcs in order
    pairs = bounds.reshape(-1, 2)[:size]
    pairs[:] = pairs.take(found.nodes, axis=0)
    hopes = np.empty(2 * size)

    def settle(piece: Array) -> None:
        progress, budget = np.zeros(4), 1 << (24 if jit.is_compiling() else 16)
        while _settle(graph, bounds, found, piece, goal, hopes, progress, budget):
            work.advance()
        work.advance(int((found.starts[piece + 1] - found.starts[piece]).sum()))

    for stage in _stages(found):
        work.map(settle, stage)
    pairs[found.nodes] = pairs.copy()


def _stages(found: Components) -> Iterator[list[Array]]:
    """Lists of components. Those of one stage are independent, and each is to be taken in order."""
    order = found.levels.argsort(kind="stable")
    spent = np.cumsum(np.where(found.cycles, _SWEEPS_GUESSED, 1)[order] * found.arcs[order])
    ends = np.cumsum(np.bincount(found.levels))
    before = np.concatenate([[0], spent[ends[:-1] - 1]])
    done = 0
    for level in np.flatnonzero(spent[ends - 1] - before >= _PIECE // 4).tolist():
        start, end = (ends[level - 1] if level else 0), ends[level]
        yield [order[done:start]]
        count = max(4, (spent[end - 1] - before[level]) // _PIECE)
        marks = np.linspace(before[level], spent[end - 1], count + 1)[1:-1]
        cuts = [start, *(start + spent[start:end].searchsorted(marks)).tolist(), end]
        yield [order[low:high] for low, high in pairwise(cuts) if low < high]
        done = end
    yield [order[done:]]


@kernel
def _settle(
    graph: CSRGraph,
    bounds: Array,
    found: Components,
    piece: Array,
    goal: Goal,
    hopes: Array,
    progress: Array,
    budget: int,
) -> bool:
    """Sweep each component until it is done. Returns True if the budget of arcs ran out first."""
    place, sweeps = int(progress[_COMPONENT]), int(progress[_SWEEPS])
    while place < len(piece):
        own = piece[place]
        low, high = found.starts[own], found.starts[own + 1]
        wanted = _widest_exit(graph, bounds, low, high) if found.cycles[own] else 0.0
        while True:
            if budget <= 0:
                progress[_COMPONENT], progress[_SWEEPS] = place, sweeps
                return True
            budget -= found.arcs[own] + 1
            sweeps += 1
            moved, widest, width = False, 0.0, 0.0
            for node in range(low, high):
                if high - low > _CACHED:
                    _look_ahead(graph, bounds, min(node + _AHEAD, high - 1))
                moved |= back_up_node(graph, bounds, node)
                gap = -(bounds[2 * node] + bounds[2 * node + 1])
                widest, width = max(widest, gap), width + gap
            if not found.cycles[own] or widest <= wanted + goal.share:
                break
            # Lifting costs many sweeps, and most games never need it: only if progress is slow.
            if not moved or (sweeps & 15 == 0 and widest > 0.8 * progress[_EARLIER_WIDEST]):
                moved |= _lift(graph, bounds, low, high, hopes)
            if sweeps & 15 == 0 or sweeps == 1:
                progress[_EARLIER_WIDEST] = widest
            if not moved:
                break
            if sweeps & (sweeps - 1) == 0:
                visited, shrunk = sweeps * found.arcs[own], progress[_EARLIER_WIDTH] / width
                progress[_EARLIER_WIDTH] = width
                to_go = math.log(widest / (wanted + goal.share)) * visited / 2
                tried = sweeps >= 256 and visited > min(_FAIR_TRIAL, goal.patience)
                if tried and to_go > goal.patience * math.log(max(shrunk, 1.0)):
                    break
        place, sweeps = place + 1, 0
    return False


@inline
def _look_ahead(graph: CSRGraph, bounds: Array, node: int) -> None:
    for arc in range(graph.first[node], graph.first[node + 1]):
        prefetch(bounds, graph.arcs[arc])


@inline
def _widest_exit(graph: CSRGraph, bounds: Array, low: int, high: int) -> float:
    widest = 0.0
    for arc in range(graph.first[low], graph.first[high]):
        if not low <= graph.arcs[arc] >> 1 < high:
            widest = max(widest, -(bounds[graph.arcs[arc]] + bounds[graph.arcs[arc] ^ 1]))
    return widest


@inline
def _lift(graph: CSRGraph, bounds: Array, low: int, high: int, hopes: Array) -> bool:
    """Hope for 0 everywhere, and give up hope until each is what its player can hold on to.

    Chance counts as an opponent here.
    """
    for own in range(2 * low, 2 * high):
        hopes[own] = 0.0
    settled = False
    while not settled:
        settled = True
        for own in range(2 * low, 2 * high):
            node, side = own >> 1, own & 1
            chooses = graph.turn[node] == side
            held = -math.inf if chooses else math.inf
            for arc in range(graph.first[node], graph.first[node + 1]):
                target = graph.arcs[arc] ^ side
                hope = hopes[target] if low <= target >> 1 < high else bounds[target]
                held = max(held, hope) if chooses else min(held, hope)
            held = max(held, bounds[own])
            if held < hopes[own]:
                hopes[own], settled = held, False
    lifted = False
    for own in range(2 * low, 2 * high):
        lifted |= hopes[own] > bounds[own]
        bounds[own] = max(bounds[own], hopes[own])
    return lifted
