"""A tier with rewards and no chance, that has moves inside it.

Its positions are cut into *stages*, by the most scoring moves that can follow within the tier. So a
move that scores leads to a stage that is solved already, and its worth is known, like any exit's.
A stage with cycles is then a job for retrograde analysis. The others are solved in one pass.
"""

from typing import NamedTuple

import numpy as np

from zermelo.graphs.components import Components, components
from zermelo.graphs.csr import CSRGraph
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import pieces
from zermelo.solvers.methods.cycles.retrograde import Retrograde
from zermelo.solvers.methods.scoring import component_numbers, scoring_cycle
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import Tier
from zermelo.store.values.scores import UNKNOWN
from zermelo.store.values.sums import NOWHERE, ROOMY, Sums, better, earlier

_NODES_AT_A_TIME, _MOST_CODES = 1 << 15, 1 << 30


class _State(NamedTuple):
    graph: CSRGraph  # of the arcs that stay in the tier. Their weights are their rewards' codes
    codes: Array  # of each position's best exit, until it is solved
    distances: Array


class Summing(TierSolver):
    values_type = Sums
    values: Sums

    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 70 * positions + 10 * arcs

    def solve(self, tier: Tier) -> None:
        state, work = self._state(tier), self.work
        graph, size = state.graph, len(tier.index)
        if not len(scoring := np.flatnonzero(graph.weights)):
            self._retrograde(state, np.arange(size), np.arange(size, dtype=np.int32))
        else:
            work.require(60 * size + 32 * len(scoring))
            if cycle := scoring_cycle(graph, found := components(graph), scoring):
                self.backward.refuse_cycle(tier, cycle)
            del scoring
            state = self._in_stages(state, found)
        columns = {"codes": state.codes, "distances": state.distances}
        self.values.fill(tier, columns, [self.values.counts(columns, graph.turn)])

    def _state(self, tier: Tier) -> _State:
        size, ends, values = len(tier.index), self.backward.ends, self.values
        self.work.require(13 * size)
        codes, distances = np.empty(size, values.column_types(0)[0]), np.empty(size, np.int32)

        def part(rows: slice, batch: Batch, founds: list[Found]) -> CSRGraph:
            paid, targets = values.paid(batch, ends), np.full(len(batch.sign), -1)
            codes[rows], distances[rows] = values.best(batch, paid, founds, ends, tier)
            for found in (found for found in founds if found.tier is tier):
                targets[found.places] = found.rows
            first, places = np.empty_like(batch.first), np.empty_like(targets)
            _staying(batch, targets, first, places)
            arcs, paid = targets[: first[-1]], paid.take(places[: first[-1]])
            if not paid.dtype.hasobject:
                paid = paid.astype(np.min_scalar_type(-np.abs(paid).max(initial=0) - 1))
            self.work.advance(len(batch.turn))
            return CSRGraph(batch.turn.copy(), first, arcs.astype(np.uint32), paid)

        if size >= 2**31:
            raise ZermeloError("A tier with rewards may have at most 2**31 positions.")
        parts = self.backward.visit(tier, part)
        self.work.require(sum(array.nbytes for graph in parts for array in graph))
        return _State(CSRGraph.joined(parts), codes, distances)

    def _in_stages(self, state: _State, found: Components) -> _State:
        stages, owners = np.zeros(len(found.cycles), np.int32), component_numbers(found)
        _count_scoring(
            state.graph._replace(weights=state.graph.weights != 0), found, owners, stages
        )
        code, paid = (max(int(a.max()), -int(a.min())) for a in (state.codes, state.graph.weights))
        if code + paid * int(stages.max()) >= 3 * ROOMY:
            state = state._replace(codes=state.codes.astype(object))
        nodes, places, done = found.nodes, np.full(len(owners), -1, np.int32), 0
        if len(cyclic := np.unique(stages[found.cycles == 1])):
            nodes = nodes[np.argsort(stages[owners[nodes]], kind="stable")]
        edges = np.append(0, np.cumsum(np.bincount(stages, np.diff(found.starts)), dtype=np.int64))
        for start, stop in [*zip(edges[cyclic], edges[cyclic + 1]), (len(nodes),) * 2]:
            for piece in pieces(start - done, _NODES_AT_A_TIME):
                _take_solved.exactly(state, nodes[done:][piece], places[:0])
                self.work.advance()
            if len(stage := nodes[start : (done := stop)]):
                places[stage] = np.arange(len(stage))
                _take_solved.exactly(state, stage, places)
                self._retrograde(state, stage, places)
                places[stage] = -1
        return state

    def _retrograde(self, state: _State, nodes: Array, places: Array) -> None:
        """`places` has the place of each of these nodes, and -1 for the others."""
        (turn, _, arcs, _), analysis = state.graph, Retrograde(len(nodes), self.work)
        codes, distances = state.codes[nodes], state.distances[nodes]
        sizes, signs = np.abs(codes), (codes > 0).astype(np.int8) - (codes < 0)
        ranked = None  # a score has room for small codes only
        if codes.dtype.hasobject or sizes.max() >= _MOST_CODES:
            ranked = np.unique(np.append(sizes, 0))
            sizes = ranked.searchsorted(sizes)
        scores = np.where(distances == NOWHERE, UNKNOWN, signs * ((sizes << 32) - distances))

        def add(at: slice) -> None:
            chosen, degrees = state.graph.arcs_of(nodes[at])
            own, leads = np.append(0, np.cumsum(degrees)), arcs[chosen]
            sign, targets = 1 - 2 * (leads & 1).astype(np.int8), places[leads >> 1].astype(np.int64)
            analysis.add(at.start, turn[nodes[at]], own, sign, targets, scores[at])

        self.work.map(add, pieces(len(nodes), _NODES_AT_A_TIME))
        solved, plies = np.zeros((2, len(nodes)), np.int64)
        analysis.solve().write(solved, plies, self.work)
        state.codes[nodes] = solved if ranked is None else ranked[np.abs(solved)] * np.sign(solved)
        state.distances[nodes] = plies


@kernel
def _staying(batch: Batch, targets: Array, first: Array, places: Array) -> None:
    """The arcs that have a target take the place of `targets`. `places` says which they were."""
    batch, targets, first, places = unwrapped((batch, targets, first, places))
    first[0] = count = 0
    for i in range(len(batch.turn)):
        for arc in range(batch.first[i], batch.first[i + 1]):
            stays = targets[arc] >= 0
            targets[count], places[count] = 2 * targets[arc] + (batch.sign[arc] < 0), arc
            count += stays
        first[i + 1] = count


@kernel
def _count_scoring(graph: CSRGraph, found: Components, owners: Array, stages: Array) -> None:
    graph, owners, stages = unwrapped((graph, owners, stages))
    for node in found.nodes:
        for arc in range(graph.first[node], graph.first[node + 1]):
            later = stages[owners[graph.arcs[arc] >> 1]] + graph.weights[arc]
            stages[owners[node]] = max(stages[owners[node]], later)


@kernel
def _take_solved(state: _State, nodes: Array, places: Array) -> None:
    """Take in these nodes' arcs, but for those to a node that has a place."""
    graph, codes, distances = unwrapped(state)
    for node in nodes:
        best = codes[node], int(np.int64(distances[node]))
        for at in range(graph.first[node], graph.first[node + 1]):
            target, sign = graph.arcs[at] >> 1, 1 - 2 * int(np.int64(graph.arcs[at] & 1))
            if not len(places) or places[target] < 0:
                worth = earlier(sign * codes[target], distances[target], graph.weights[at])
                best = better(best, worth, graph.turn[node])
        codes[node], distances[node] = best
