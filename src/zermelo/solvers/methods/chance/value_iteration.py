"""Proved bounds on the values of a tier with chance, and with moves inside it.

A large tier is first tried as a whole, by `policy_iteration`. Otherwise it is cut into strongly
connected components, and `raising` takes them in turn. One that is large or slow gets policy
iteration too, with sweeps or else with linear equations, and only if that fails is it raised on.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from zermelo.graphs.components import Components, components
from zermelo.model.types import CHANCE
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.chance.network import END, PINNED, Network, network_of
from zermelo.solvers.methods.chance.policy_iteration import PolicyIteration
from zermelo.solvers.methods.chance.raising import LARGE, Raising
from zermelo.solvers.methods.scoring import scoring_cycle
from zermelo.solvers.methods.tier_solver import Accuracy, TierSolver
from zermelo.store.bitmap import Bitmap
from zermelo.store.tier import Tier
from zermelo.store.values.intervals import Intervals

FEWEST_TO_FOLD = 1 << 21  # positions in the game
_MOST_WAYS_IN = 8  # to a folded position: it is worked out again for each
_SWEEPS_FOR_A_TIER, _SWEEPS_FOR_A_COMPONENT = 400, 3000
_SWEEPS_GUESSED = 32  # for a cycle, when work is shared out
_PIECE = 1 << 19  # arcs to visit, in a piece of work that is worth a thread


class TooSlowError(Exception):
    """Iteration crawls, in a game that is small enough to try in fractions."""


class ValueIteration(TierSolver):
    values_type = Intervals

    def __init__(self, backward: BackwardPass, accuracy: Accuracy) -> None:
        super().__init__(backward, accuracy)
        table = backward.table
        self._cyclic = [t.low for number, t in enumerate(table.tiers) if number in t.leads_to]
        self._allowance = 0.5 * accuracy.tolerance / max(len(self._cyclic), 1)  # the rest is tolls
        self._gives_up = accuracy.may_give_up and len(table) <= accuracy.most_in_fractions
        self._folds = table.rules is not None and len(table) >= FEWEST_TO_FOLD

    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        return 22 * positions + 7 * arcs

    def solve(self, tier: Tier) -> None:
        """Its gaps may use the allowance of every tier so far."""
        network, links, kinds = network_of(tier, self.backward)
        widest = self._allowance * sum(low >= tier.low for low in self._cyclic)
        if len(network.graph.turn) < LARGE or len(links) or not self._solves_whole(network, widest):
            self._by_components(network, links, self._components(tier, network, links, kinds))
        is_folded = np.zeros(len(network.graph.turn) - network.chance, np.uint8)
        if self._folds:
            _mark_foldable(network, is_folded)
        is_stored, chance, bounds = np.empty(len(kinds), np.uint8), *network[1:]
        del network
        count = _mark_stored(kinds, is_folded, is_stored)
        columns = self.values.new_columns(count, 0, self.work)
        _write(kinds, is_stored, bounds, chance, chance + len(is_folded), *columns.values())
        tier.stored = Bitmap.where(is_stored) if count < len(kinds) else None
        self.values.fill(tier, columns)
        self.backward.lookup.forget(self.backward.table.tier_number(tier.low))

    def _solves_whole(self, network: Network, widest: float) -> bool:
        guess = PolicyIteration(network, self.work)
        return guess.solve(widest, _SWEEPS_FOR_A_TIER) and guess.is_narrow

    def _components(self, tier: Tier, network: Network, links: Array, kinds: Array) -> Components:
        """Raises ScoringCycleError."""
        graph, size = network.graph, len(network.graph.turn)
        self.work.require(70 * size + 20 * len(graph.arcs))
        if not len(links):
            return components(graph)
        arcs = np.append(np.full(size, -1), links)[graph.arcs >> 1]
        graph = graph._replace(arcs=np.where(arcs < 0, graph.arcs, arcs).astype(np.uint32))
        scoring = np.flatnonzero((arcs >= 0) & (arcs < 2 * size))
        if cycle := scoring_cycle(graph, found := components(graph), scoring):
            rows = np.argsort((kinds != CHANCE).astype(np.uint8) + (kinds == END), kind="stable")
            self.backward.refuse_cycle(tier, rows[cycle].tolist())
        return found

    def _by_components(self, network: Network, links: Array, found: Components) -> None:
        (graph, _, bounds), work = network, self.work
        if not (size := len(graph.turn)):
            return
        weights = np.zeros(len(graph.arcs))
        weights[: len(graph.weights)] = graph.weights
        graph, places = graph._replace(weights=weights).renumbered(found.nodes)  # to read in order
        inside = np.flatnonzero((links >= 0) & (links < 2 * size))
        links[inside] = 2 * places[links[inside] >> 1].astype(np.int64) + (links[inside] & 1)
        del weights, places
        share = self._allowance / max(len(np.unique(found.levels[found.cycles == 1])), 1)
        raising = Raising(graph, bounds, found, share, np.empty(2 * size), links)

        def settle(piece: Array) -> list[int]:
            """Gives the large components that can wait for every thread."""
            waiting = []
            while (done := raising.settle(piece, work)) < len(piece):
                own, piece = int(piece[done]), piece[done + 1 :]
                is_alone = found.levels[own] == found.levels[piece].max(initial=found.levels[own])
                if is_alone and found.starts[own + 1] - found.starts[own] >= LARGE:
                    waiting.append(own)
                else:
                    self._settle_hard(raising, own)
            return waiting

        for stage in _stages(found):
            for waiting in work.map(settle, stage):
                for own in waiting:
                    self._settle_hard(raising, own)
        pairs = bounds.reshape(-1, 2)[:size]
        pairs[found.nodes] = pairs.copy()

    def _settle_hard(self, raising: Raising, own: int) -> None:
        low, high = raising.found.starts[own : own + 2].tolist()
        if self._gives_up and high - low < LARGE:
            raise TooSlowError
        self.work.require(100 * int(raising.found.arcs[own]))
        network, nodes = Network.within(raising.graph, raising.bounds, low, high)
        pairs, guess = network.bounds.reshape(-1, 2), PolicyIteration(network, self.work)
        widest = raising.share - pairs[len(nodes) :].sum(axis=1).min(initial=0.0)
        may_sweep = high - low >= LARGE  # a smaller one has been found slow
        is_proved = may_sweep and guess.solve(widest, _SWEEPS_FOR_A_COMPONENT)
        if is_proved := is_proved or guess.solve(widest, None):
            ours = raising.bounds.reshape(-1, 2)  # the greater of two certificates is one
            ours[nodes] = np.maximum(ours[nodes], pairs[: len(nodes)])
        if not (is_proved and guess.is_narrow):
            raising.settle_patiently(own, self.work)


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
def _mark_foldable(network: Network, marks: Array) -> None:
    """The choices that chance leads to in a few ways, and that lead to no other choice here."""
    graph, chance, marks = unwrapped(network.graph), network.chance, unwrapped(marks)
    for arc in range(graph.first[chance]):
        choice = (int(np.int64(graph.arcs[arc])) >> 1) - chance
        if 0 <= choice < len(marks):
            marks[choice] += marks[choice] <= _MOST_WAYS_IN
    for choice in range(len(marks)):
        marks[choice] = 0 < marks[choice] <= _MOST_WAYS_IN
    choice = 0
    for arc in range(graph.first[chance], len(graph.arcs)):
        if chance <= graph.arcs[arc] >> 1 < len(graph.turn):
            while graph.first[chance + choice + 1] <= arc:
                choice += 1
            marks[choice] = 0


@kernel
def _mark_stored(kinds: Array, is_folded: Array, is_stored: Array) -> int:
    choice = count = 0
    for row in range(len(kinds)):
        is_stored[row] = 1
        if kinds[row] != CHANCE and kinds[row] != END:
            is_stored[row] = kinds[row] >= PINNED or not is_folded[choice]
            choice += 1
        count += int(np.int64(is_stored[row]))
    return count


@kernel
def _write(
    kinds: Array, is_stored: Array, bounds: Array, choice: int, end: int, lower: Array, upper: Array
) -> None:
    """`choice` and `end` are the first nodes of those kinds."""
    chance = count = 0
    for row in range(len(kinds)):
        is_chance, is_end = kinds[row] == CHANCE, kinds[row] == END
        node = chance if is_chance else end if is_end else choice
        chance, end, choice = chance + is_chance, end + is_end, choice + 1 - is_chance - is_end
        if is_stored[row]:
            lower[count], upper[count] = bounds[2 * node] + 0.0, 0.0 - bounds[2 * node + 1]
            count += 1
