"""Proved bounds on the values of one tier, raised until they meet.

Each position has two lower bounds: `bounds[2p]` on its value, and `bounds[2p + 1]` on minus its
value, as the second player sees it. A move that swaps the sides exchanges them. Both start at the
worst payoff, and two steps raise them. Each step keeps them a valid certificate.

*Backing up* takes the best, the worst or the mean of the successors' bounds, less a toll. The toll
covers rounding. It also makes a positive bound smaller than the one that it rests on, so no circle
of moves can vouch for itself.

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
from zermelo.model.types import CHANCE
from zermelo.runtime import jit
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.renumbering import Renumbering

_TOLL = 2.0**-50  # for each outcome, as a share of the mean size: eight times a rounding
_TINY = 1e-290  # more than any underflow
_SWEEPS_GUESSED = 32  # for a cycle, when work is shared out
_PIECE = 1 << 19  # arcs to visit, in a piece of work that is worth a thread
_FAIR_TRIAL = 3e7  # arcs to visit before judging whether a component will get there
_CACHED, _AHEAD = 1 << 15, 16  # in a component of more nodes, prefetch so many ahead
_COMPONENT, _SWEEPS, _EARLIER_WIDTH, _EARLIER_WIDEST = range(4)


class Network(NamedTuple):
    """A tier's positions, and after them in `bounds` a fixed one for each arc that leaves it."""

    turn: Array
    first: Array
    arcs: Array  # 2 * target + swapped
    chances: Array  # each arc's probability, where chance moves
    bounds: Array


class Goal(NamedTuple):
    share: float  # how much a component may add to the widest gap among its exits
    patience: float  # the most arcs worth visiting for one component


@kernel
def back_up_all(net: Network) -> None:
    """For a network whose arcs all leave it."""
    for node in range(len(net.turn)):
        _back_up(net, node)


def tighten(net: Network, allowance: float, patience: float, work: Work) -> None:
    """Raise the bounds until no gap is more than `allowance` wider than the widest exit's."""
    found = components(net.first, net.arcs)
    goal = Goal(allowance / max(len(np.unique(found.levels[found.cycles == 1])), 1), patience)
    ordered, size = _in_order(net, found.nodes), len(net.turn)
    hopes = np.empty(2 * size)

    def settle(piece: Array) -> None:
        progress, budget = np.zeros(4), 1 << (24 if jit.is_compiling() else 16)
        while _settle(ordered, found, piece, goal, hopes, progress, budget):
            work.advance()
        work.advance(int((found.starts[piece + 1] - found.starts[piece]).sum()))

    for stage in _stages(found):
        work.map(settle, stage)
    net.bounds.reshape(-1, 2)[found.nodes] = ordered.bounds.reshape(-1, 2)[:size]


def _in_order(net: Network, nodes: Array) -> Network:
    new, bounds = Renumbering(net.first, net.arcs, nodes), net.bounds.copy()
    bounds.reshape(-1, 2)[: len(nodes)] = net.bounds.reshape(-1, 2).take(nodes, axis=0)
    return Network(net.turn[nodes], new.first, new.arcs, new.along_arcs(net.chances), bounds)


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
    net: Network,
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
        wanted = _widest_exit(net, low, high) if found.cycles[own] else 0.0
        while True:
            if budget <= 0:
                progress[_COMPONENT], progress[_SWEEPS] = place, sweeps
                return True
            budget -= found.arcs[own] + 1
            sweeps += 1
            moved, widest, width = False, 0.0, 0.0
            for node in range(low, high):
                if high - low > _CACHED:
                    _look_ahead(net, min(node + _AHEAD, high - 1))
                moved |= _back_up(net, node)
                gap = -(net.bounds[2 * node] + net.bounds[2 * node + 1])
                widest, width = max(widest, gap), width + gap
            if not found.cycles[own] or widest <= wanted + goal.share:
                break
            # Lifting costs many sweeps, and most games never need it: only if progress is slow.
            if not moved or (sweeps & 15 == 0 and widest > 0.8 * progress[_EARLIER_WIDEST]):
                moved |= _lift(net, low, high, hopes)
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
def _back_up(net: Network, node: int) -> bool:
    """Says whether either bound rose."""
    start, end, turn = net.first[node], net.first[node + 1], net.turn[node]
    if start == end:
        return False
    ours, theirs = net.bounds[net.arcs[start]], net.bounds[net.arcs[start] ^ 1]
    if turn == CHANCE:
        ours = theirs = our_size = their_size = 0.0
        for arc in range(start, end):
            one = net.chances[arc] * net.bounds[net.arcs[arc]]
            other = net.chances[arc] * net.bounds[net.arcs[arc] ^ 1]
            ours, our_size = ours + one, our_size + abs(one)
            theirs, their_size = theirs + other, their_size + abs(other)
        toll = (end - start + 4) * _TOLL
        ours, theirs = ours - toll * our_size - _TINY, theirs - toll * their_size - _TINY
    else:
        for arc in range(start + 1, end):
            one, other = net.bounds[net.arcs[arc]], net.bounds[net.arcs[arc] ^ 1]
            ours = min(ours, one) if turn else max(ours, one)
            theirs = max(theirs, other) if turn else min(theirs, other)
        ours, theirs = _just_below(ours), _just_below(theirs)
    rose = (ours > net.bounds[2 * node]) | (theirs > net.bounds[2 * node + 1])
    net.bounds[2 * node] = max(net.bounds[2 * node], ours)
    net.bounds[2 * node + 1] = max(net.bounds[2 * node + 1], theirs)
    return bool(rose)


@inline
def _just_below(bound: float) -> float:
    return min(bound, max(bound * (1 - 2.0**-52) - _TINY, 0.0))


@inline
def _look_ahead(net: Network, node: int) -> None:
    for arc in range(net.first[node], net.first[node + 1]):
        prefetch(net.bounds, net.arcs[arc])


@inline
def _widest_exit(net: Network, low: int, high: int) -> float:
    widest = 0.0
    for arc in range(net.first[low], net.first[high]):
        if not low <= net.arcs[arc] >> 1 < high:
            widest = max(widest, -(net.bounds[net.arcs[arc]] + net.bounds[net.arcs[arc] ^ 1]))
    return widest


@inline
def _lift(net: Network, low: int, high: int, hopes: Array) -> bool:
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
            chooses = net.turn[node] == side
            held = -math.inf if chooses else math.inf
            for arc in range(net.first[node], net.first[node + 1]):
                target = net.arcs[arc] ^ side
                hope = hopes[target] if low <= target >> 1 < high else net.bounds[target]
                held = max(held, hope) if chooses else min(held, hope)
            held = max(held, net.bounds[own])
            if held < hopes[own]:
                hopes[own], settled = held, False
    lifted = False
    for own in range(2 * low, 2 * high):
        lifted |= hopes[own] > net.bounds[own]
        net.bounds[own] = max(net.bounds[own], hopes[own])
    return lifted
