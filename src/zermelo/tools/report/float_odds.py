"""The odds in floats, with a proved error.

Put a mass of 1 on the start. Passing a node's mass on to its successors, each in its share, does
not change where the mass comes to rest. So pass it on, component by component, and round each cycle
until next to nothing is left there.

Mass is never multiplied, so a rounding moves the odds by no more than its own size. The error is
thus at most the sum of all roundings, which is kept along the way, plus the mass not yet at rest.
"""

import math
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.graphs.components import Components
from zermelo.graphs.csr import CSRGraph
from zermelo.model.errors import ZermeloError
from zermelo.model.json_numbers import bounds, nearest_number
from zermelo.model.types import CHANCE, LARGEST_WITH_CHANCE
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work
from zermelo.tools.report.arena import Arena
from zermelo.tools.report.records import Odds, Rates

_ROUNDING = 2.0**-52  # twice the truth, which covers underflow and the rounding of the error itself
_BLOCK = 1024  # numbers that are added up in floats, before an exact sum of the blocks
_NEGLIGIBLE = 1e-11  # a share of the mass that entered a component
_PATIENCE, _LEAST_SWEEPS = 4e9, 200  # arcs to visit in cycles, for one pair of rates
_SETTLED = 1e-9  # with more mass still moving, the mean length is not known
_ARCS_A_CALL = 1 << 24
_COMPONENT, _SWEEPS, _ENTERED, _PLIES, _ROUNDED = range(5)


class _Play(NamedTuple):
    graph: CSRGraph  # with its weights as floats
    best: Array  # for each arc
    rests: Array  # for each node


class Flow:
    def __init__(self, arena: Arena, work: Work) -> None:
        if any(weight * LARGEST_WITH_CHANCE < 1 for weight in arena.weights):
            raise ZermeloError("A weight must be from 1e-100 to 1e100, unless it is 0.")
        self._arena, self._work = arena, work
        weights = np.array([*arena.weights, 0], float)[arena.graph.weights]
        self._graph = arena.graph._replace(weights=weights)
        self._scale = max(map(abs, arena.payoffs), default=0) or Fraction(1)
        places = arena.payoff_places
        scaled = np.array([payoff / self._scale for payoff in arena.payoffs], float)
        self._scaled, self._totals = scaled[places], scaled[arena.totals]
        self._signs = np.array([(p > 0) - (p < 0) for p in arena.payoffs], np.int8)[places]

    def odds(self, found: Components, rests: Array, rates: list[Rates]) -> list[Odds]:
        if found.cycles.any():
            self._work.compile_kernels()
        arena, nodes = self._arena, found.nodes
        graph, places = self._graph.renumbered(nodes)  # so that a sweep reads its arcs in order
        play = _Play(graph, self._graph.along_arcs(nodes, arena.best), rests[nodes])
        follow = partial(self._odds, play, found, places[arena.start], places[arena.ends])
        return self._work.map(follow, rates)

    def _odds(self, play: _Play, found: Components, start: int, ends: Array, rates: Rates) -> Odds:
        mass, state = np.zeros(len(play.graph.turn)), np.zeros(5)
        mass[start], state[_COMPONENT] = 1, len(found.cycles) - 1
        shares = np.array([[rate, 1 - rate] for rate in rates], float).reshape(-1)
        sweeps = max(int(_PATIENCE / (found.arcs[found.cycles == 1].sum() + 1)), _LEAST_SWEEPS)
        while _flow(play, found, shares, sweeps, mass, state):
            self._work.advance()
        ended, mass[ends] = mass[ends], 0
        win, draw, loss = (min(_total(ended[self._signs == sign]), 1.0) for sign in (1, 0, -1))
        payoff = Fraction(_total(ended * self._scaled)) * self._scale
        left = np.flatnonzero(mass)
        mass, is_endless = mass[left], play.rests[left] == 1
        endless, moving = min(_total(mass[is_endless]), 1.0), _total(mass[~is_endless])
        if len(self._totals):  # endless play keeps what it has been paid
            kept = mass[is_endless] * self._totals[found.nodes[left[is_endless]]]
            payoff += Fraction(_total(kept)) * self._scale
        error = _rounded_up(moving + _ROUNDING * (state[_ROUNDED] + 2 * _BLOCK))
        plies = None if endless or moving > _SETTLED else float(state[_PLIES])
        errors = error, bounds(Fraction(error) * self._scale)[1]
        return Odds(rates, win, draw, loss, endless, nearest_number(payoff), plies, *errors)


def _total(numbers: Array) -> float:
    starts = np.arange(0, len(numbers), _BLOCK)
    return math.fsum(np.add.reduceat(numbers, starts).tolist()) if len(numbers) else 0.0


def _rounded_up(error: float) -> float:
    """To two digits."""
    return float(f"{error * 1.06:.1e}")


@kernel
def _flow(
    play: _Play, found: Components, shares: Array, most_sweeps: int, mass: Array, state: Array
) -> bool:
    """Returns True if there is more to do. `state` says where to go on."""
    own, sweeps, budget = int(state[_COMPONENT]), int(state[_SWEEPS]), _ARCS_A_CALL
    while own >= 0 and budget > 0:
        low, high, moving = found.starts[own], found.starts[own + 1], 0.0
        if found.cycles[own] and not play.rests[low]:
            for node in range(low, high):
                moving += mass[node]
        if sweeps == 0:
            state[_ENTERED] = moving
        for node in range(high - 1, low - 1, -1):
            if mass[node] > 0 and not play.rests[node]:
                _pass_on(play, node, shares, mass, state)
        budget, sweeps = budget - found.arcs[own] - 1, sweeps + 1
        if moving <= _NEGLIGIBLE * state[_ENTERED] or sweeps >= most_sweeps:
            own, sweeps = own - 1, 0
    state[_COMPONENT], state[_SWEEPS] = own, sweeps
    return own >= 0


@inline
def _pass_on(play: _Play, node: int, shares: Array, mass: Array, state: Array) -> None:
    """A share takes at most degree + 5 roundings to work out, and one more to add to its target."""
    graph, best, mass = unwrapped(play.graph), unwrapped(play.best), unwrapped(mass)
    start, end, turn, held = graph.first[node], graph.first[node + 1], graph.turn[node], mass[node]
    mass[node], total, rounded = 0.0, 0.0, (end - start + 5) * held
    if turn == CHANCE:
        for arc in range(start, end):
            total += graph.weights[arc]
        for arc in range(start, end):
            rounded += _add(mass, graph.arcs[arc] >> 1, held * (graph.weights[arc] / total))
    else:
        ties = 0
        for arc in range(start, end):
            ties += best[arc]
        slip, aim = held * shares[2 * turn] / (end - start), held * shares[2 * turn + 1] / ties
        for arc in range(start, end):
            rounded += _add(mass, graph.arcs[arc] >> 1, slip + aim * best[arc])
    state[_PLIES] += held
    state[_ROUNDED] += rounded


@inline
def _add(mass: Array, node: int, share: float) -> float:
    mass[node] = total = float(mass[node] + share)
    return total
