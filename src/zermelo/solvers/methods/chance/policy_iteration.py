"""Bounds by policy iteration in floats: first a guess, and then its proof.

The guess solves a game in which each step of chance takes a small *margin* from both bounds. Each
round picks the best move at every choice, and then sweeps the chance nodes alone, which is many
times quicker than sweeping every move. Once the guess is good to within the margin, it is a
certificate, and one pass that allows for rounding confirms that.

Nothing here need converge. If it does not, as where play can be endless, it says so.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.runtime import malloc
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.network import Network
from zermelo.solvers.methods.chance.waves import Waves, as_bits, next_chunk
from zermelo.store.values.intervals import back_up_node, backed_up, toll

R = TypeVar("R")

_STEPS_GUESSED = 125  # of chance, in a whole game
_FAIR_TRIAL, _MOST_ROUNDS, _LONGEST_CHAIN, _MOST_FAILURES = 48, 60, 16, 3
_ROUNDING_AT_MOST = 1e-6  # of the greatest payoff. A wider gap is a sign of endless play
_JOB, _AHEAD = 1 << 18, 48


class PolicyIteration:
    """The result does not depend on the number of threads."""

    def __init__(self, network: Network, work: Work) -> None:
        self._network, self._work = network, work
        graph, chance, bounds = network
        self._size = size = len(graph.turn)
        work.require(20 * size + 4 * len(graph.weights))
        self._waves = Waves.of(0, chance, descends=True)  # play tends to raise a key
        exits = bounds[2 * size :]
        self._floor, self._exit_gap = exits.min(initial=0.0), self._widest(size, len(bounds) // 2)
        self._scale = max(exits.max(initial=0.0), -self._floor, 1e-200)
        outcomes = int(np.diff(graph.first[: chance + 1]).max(initial=0))
        self._least_margin = 1.5 * toll(outcomes) * self._scale
        self._has_chains = any(self._each(partial(_has_chains, network), chance, size))
        self._sweeps, self.is_narrow = 0, False

    def solve(self, widest: float, most_sweeps: int | None) -> bool:
        """Says whether it has proved bounds. It aims to keep them within `widest`.

        `is_narrow` then says that only rounding can have kept them further apart. With no
        number of sweeps, it solves each policy's linear equations instead.
        """
        self._network.bounds[: 2 * self._network.chance] = 0
        self._forget_policy()
        self._margin, failures = max(widest / (2 * _STEPS_GUESSED), self._least_margin), 0
        for _ in range(_MOST_ROUNDS):
            self._choose()
            change = self._sweep()
            if change > self._margin / 3:
                if not (self._evaluate(change, most_sweeps) if most_sweeps else self._equate()):
                    return False
                continue
            gap, room = self._widest(0, self._network.chance), widest - self._exit_gap
            if gap > max(widest, self._exit_gap) and self._margin > self._least_margin:
                share = min(room / (gap - self._exit_gap), 0.5) / 2
                self._margin = max(self._margin * share, self._least_margin)
            elif self._prove():
                added = self._widest(0, self._size) - self._exit_gap
                self.is_narrow = added <= max(room, _ROUNDING_AT_MOST * self._scale)
                return True
            elif (failures := failures + 1) == _MOST_FAILURES:
                break
            else:
                self._margin *= 2
        return False

    def _forget_policy(self) -> None:
        """Where play comes to chance or an exit: from each choice, and along each outcome."""
        self._links = np.zeros(self._size - self._network.chance, np.uint32)
        self._policy = np.empty(len(self._network.graph.weights), np.uint32)

    def _choose(self) -> None:
        network, size = self._network, self._size
        for _ in range(_LONGEST_CHAIN):
            old = self._links.copy() if self._has_chains else self._links
            self._each(partial(_choose, network, old, self._links), network.chance, size)
            if not self._has_chains or np.array_equal(old, self._links):
                break
        self._each(partial(_follow, network, self._links, self._policy), 0, len(self._policy))

    def _evaluate(self, change: float, most_sweeps: int) -> bool:
        """The better the policy has become, the more sweeps it is worth. False if it is slow."""
        scale, least = self._scale, self._margin / 4
        wanted = max(change * min(0.1, 2 * math.sqrt(change / scale)), least)
        while change > wanted:
            change, self._sweeps = self._sweep(), self._sweeps + 1
            due = 2 * scale * (least / scale) ** (self._sweeps / most_sweeps)
            if self._sweeps >= _FAIR_TRIAL and change > due:
                return False
        return True

    def _equate(self) -> bool:
        from zermelo.solvers.methods.chance.equations import solve_equations

        return solve_equations(self._network, self._policy, self._margin, self._work)

    def _sweep(self) -> float:
        """Gives the greatest change."""
        graph, bounds = self._network.graph._replace(arcs=self._policy), self._network.bounds
        return self._waves.sweep(partial(_sweep, graph, bounds, self._margin), self._work)

    def _prove(self) -> bool:
        """The choices rise from the worst exit as far as they can."""
        graph, chance, bounds = self._network
        self._forget_policy()  # to make room
        malloc.give_back()
        np.maximum(bounds[: 2 * chance], self._floor, out=bounds[: 2 * chance])
        bounds[2 * chance : 2 * self._size] = self._floor
        if not self._has_chains:
            self._each(partial(_raise, graph, bounds), chance, self._size)
        elif all(_raise(graph, bounds, chance, self._size) for _ in range(4 * _LONGEST_CHAIN)):
            return False  # on one thread, so that this does not depend on their timing
        return all(self._each(partial(_holds, graph, bounds, self._floor), 0, chance))

    def _widest(self, low: int, high: int) -> float:
        pairs = self._network.bounds.reshape(-1, 2)
        gaps = self._each(lambda a, b: float(-(pairs[a:b, 0] + pairs[a:b, 1]).min()), low, high)
        return float(max(gaps, default=0.0))

    def _each(self, function: Callable[[int, int], R], low: int, high: int) -> list[R]:
        self._work.advance()
        cuts = self._work.shared_out(high - low, _JOB)
        return self._work.map(lambda at: function(low + at.start, low + at.stop), cuts)


@kernel
def _has_chains(network: Network, low: int, high: int) -> bool:
    """Whether one choice leads to another."""
    graph, found = unwrapped(network.graph), False
    for arc in range(graph.first[low], graph.first[high]):
        found |= _is_choice(network, graph.arcs[arc])
    return found


@inline
def _is_choice(network: Network, arc: int) -> bool:
    return (2 * network.chance <= arc) & (arc < 2 * len(network.graph.turn))


@kernel
def _choose(network: Network, old: Array, links: Array, low: int, high: int) -> None:
    """The mover goes where the opponent's bound is least, so that no other move disproves it."""
    graph, chance, bounds = unwrapped(network)
    old, links, last = unwrapped(old), unwrapped(links), len(graph.arcs) - 1
    for node in range(low, high):
        theirs, best, least = graph.turn[node] ^ 1, 0, math.inf
        for at in range(graph.first[node], graph.first[node + 1]):
            prefetch(bounds, graph.arcs[min(at + _AHEAD, last)])
            arc = int(np.int64(graph.arcs[at]))
            if _is_choice(network, arc):
                arc = int(np.int64(old[(arc >> 1) - chance])) ^ arc & 1
            best = arc if bounds[arc ^ theirs] < least else best
            least = min(bounds[arc ^ theirs], least)
        links[node - chance] = best


@kernel
def _follow(network: Network, links: Array, policy: Array, low: int, high: int) -> None:
    arcs, links, policy = unwrapped((network.graph.arcs, links, policy))
    for at in range(low, high):
        arc = link = int(np.int64(arcs[at]))
        is_choice = _is_choice(network, arc)
        if len(links):
            link = int(np.int64(links[(arc >> 1) - network.chance & -int(is_choice)])) ^ arc & 1
        policy[at] = link if is_choice else arc


@kernel
def _sweep(graph: CSRGraph, bounds: Array, margin: float, waves: Waves) -> int:
    graph, bounds, waves = unwrapped((graph, bounds, waves))
    change, last = 0.0, len(graph.arcs) - 1
    start, stop, place = next_chunk(waves, bounds, False)
    while place >= 0:
        for node in range(start, stop):
            ours = theirs = 0.0
            for at in range(graph.first[node], graph.first[node + 1]):
                prefetch(bounds, graph.arcs[min(at + _AHEAD, last)])
                ours += graph.weights[at] * bounds[graph.arcs[at]]
                theirs += graph.weights[at] * bounds[graph.arcs[at] ^ 1]
            ours, theirs = ours - margin, theirs - margin
            moved = max(abs(ours - bounds[2 * node]), abs(theirs - bounds[2 * node + 1]))
            waves.scratch[place], waves.scratch[place + 1] = ours, theirs
            change, place = max(change, moved), place + 2
        start, stop, place = next_chunk(waves, bounds, True)
    return as_bits(change)


@kernel
def _raise(graph: CSRGraph, bounds: Array, low: int, high: int) -> bool:
    graph, bounds, rose = unwrapped(graph), unwrapped(bounds), False
    for node in range(low, high):
        rose |= back_up_node(graph, bounds, node)
    return rose


@kernel
def _holds(graph: CSRGraph, bounds: Array, floor: float, low: int, high: int) -> bool:
    graph, bounds, holds = unwrapped(graph), unwrapped(bounds), True
    for node in range(low, high):
        ours, theirs = backed_up(graph, bounds, node)
        holds &= (bounds[2 * node] <= max(ours, floor)) & (
            bounds[2 * node + 1] <= max(theirs, floor)
        )
    return holds
