"""Raising the bounds of one strongly connected component after another, until they meet.

The bounds are those of `Intervals`. They start at the worst exit, and two steps raise them. Each
step keeps them a valid certificate. One is backing up.

*Lifting* is for negative bounds, which backing up alone would leave too low where a player can make
the game last for ever. If a player can keep play in some set of positions until it leaves for a
bound of at least v, where v <= 0, then they can guarantee v.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from zermelo.graphs.components import Components
from zermelo.graphs.csr import CSRGraph
from zermelo.runtime import jit
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import prefetch, unwrapped
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.waves import Waves, as_bits, next_chunk
from zermelo.store.values.intervals import back_up_node, backed_up, start_low, sum_below

LARGE = 1 << 16  # nodes in a component that is worth every thread
_HASTY_SWEEPS, _HASTY_ARCS, _PATIENT_ARCS = 1000, 2e6, 5e10  # the last is a minute or two
_HASTY_PASSES = 12
_FAIR_TRIAL = 3e7  # arcs to visit before judging whether a component will get there
_CACHED, _AHEAD = 1 << 15, 16  # in a component of more nodes, prefetch so many ahead
_PLACE, _SWEEPS, _WANTED, _EARLIER_WIDTH, _EARLIER_WIDEST = range(5)
_DONE, _GOES_ON, _TOO_SLOW = range(3)


class Raising(NamedTuple):
    """The graph's nodes are in the order of its components."""

    graph: CSRGraph
    bounds: Array
    found: Components
    share: float  # how much a component may add to the widest gap among its exits
    hopes: Array  # room for as many numbers as the nodes have bounds
    links: Array  # see `network`

    def settle(self, piece: Array, work: Work) -> int:
        """Some components in turn. Gives how many are done: the next is large, or too slow."""
        progress, budget = np.zeros(5), 1 << (24 if jit.is_compiling() else 16)
        while _settle(self, piece, progress, budget, False) == _GOES_ON:
            work.advance()
        return int(progress[_PLACE])

    def settle_patiently(self, own: int, work: Work) -> None:
        """Go on with one that `settle` stopped at. If that would take minutes, it is left."""
        progress, (low, high) = np.zeros(5), self.found.starts[own : own + 2].tolist()
        work.compile_kernels()
        if high - low < LARGE:
            while _settle(self, np.array([own]), progress, 1 << 24, True) == _GOES_ON:
                work.advance()
            return
        _begin(self, own, progress)
        pairs, waves = self.bounds[2 * low : 2 * high].reshape(-1, 2), Waves.of(low, high, False)
        while True:
            moved = waves.sweep(partial(_sweep, self.graph, self.bounds), work) > 0
            gaps = -(pairs[:, 0] + pairs[:, 1])
            if _judge(self, own, progress, moved, gaps.max(), gaps.sum(), True) != _GOES_ON:
                return


@kernel
def _settle(task: Raising, piece: Array, progress: Array, budget: int, is_patient: bool) -> int:
    """It returns _GOES_ON once it has visited `budget` arcs."""
    graph, bounds, found = unwrapped((task.graph, task.bounds, task.found))
    while progress[_PLACE] < len(piece):
        own = piece[int(progress[_PLACE])]
        low, high, verdict = found.starts[own], found.starts[own + 1], _GOES_ON
        if not progress[_SWEEPS]:
            if not is_patient:
                _follow_links(task, low, high)
                start_low(graph, bounds, low, high)
            _set_goal(task, own, progress)
        if high - low >= LARGE:
            return _TOO_SLOW
        while verdict == _GOES_ON:
            if budget <= 0:
                return _GOES_ON
            budget -= found.arcs[own] + 1
            moved, widest, width = False, 0.0, 0.0
            for node in range(low, high):
                if high - low > _CACHED:
                    _look_ahead(graph, bounds, min(node + _AHEAD, high - 1))
                moved |= back_up_node(graph, bounds, node)
                gap = -(bounds[2 * node] + bounds[2 * node + 1])
                widest, width = max(widest, gap), width + gap
            verdict = _verdict(task, own, progress, moved, widest, width, is_patient)
        if verdict == _TOO_SLOW:
            return _TOO_SLOW
        progress[_PLACE], progress[_SWEEPS] = progress[_PLACE] + 1, 0
    return _DONE


@inline
def _follow_links(task: Raising, low: int, high: int) -> None:
    graph, bounds = task.graph, task.bounds
    for at in range(graph.first[low], graph.first[high if len(task.links) else low]):
        own = int(np.int64(graph.arcs[at]))
        outside = (own >> 1) - len(graph.turn)
        if outside >= 0 and task.links[outside] >= 0:
            for side in range(2):
                bounds[own + side] = sum_below(
                    bounds[task.links[outside] ^ side], bounds[own + side]
                )
            task.links[outside] = -1


@inline
def _set_goal(task: Raising, own: int, progress: Array) -> None:
    graph, low, high, widest = task.graph, task.found.starts[own], task.found.starts[own + 1], 0.0
    for at in range(graph.first[low], graph.first[high if task.found.cycles[own] else low]):
        arc = graph.arcs[at]
        if not low <= arc >> 1 < high:
            widest = max(widest, -(task.bounds[arc] + task.bounds[arc ^ 1]))
    progress[_WANTED] = widest + task.share


@inline
def _verdict(
    task: Raising,
    own: int,
    progress: Array,
    moved: bool,
    widest: float,
    width: float,
    is_patient: bool,
) -> int:
    """After a sweep, which left gaps of at most `widest`, and of `width` in all."""
    found, sweeps = task.found, int(progress[_SWEEPS]) + 1
    progress[_SWEEPS] = sweeps
    if not found.cycles[own] or widest <= progress[_WANTED]:
        return _DONE
    # Lifting costs many sweeps, and most games never need it: only if progress is slow.
    if not moved or (sweeps & 15 == 0 and widest > 0.8 * progress[_EARLIER_WIDEST]):
        low, high = found.starts[own], found.starts[own + 1]
        most = 1 << 62 if is_patient or not moved else _HASTY_PASSES
        moved |= _lift(task.graph, task.bounds, low, high, task.hopes, most)
    if sweeps & 15 == 0 or sweeps == 1:
        progress[_EARLIER_WIDEST] = widest
    if not moved:
        return _DONE
    if sweeps & (sweeps - 1) == 0:
        visited, shrunk = sweeps * found.arcs[own], progress[_EARLIER_WIDTH] / width
        progress[_EARLIER_WIDTH] = width
        to_go = math.log(widest / max(progress[_WANTED], 1e-300)) * visited / 2
        patience = max(_HASTY_SWEEPS * found.arcs[own], _HASTY_ARCS)
        tried = sweeps >= 16 and visited > _HASTY_ARCS / 100
        if is_patient:
            patience, tried = _PATIENT_ARCS, sweeps >= 256 and visited > _FAIR_TRIAL
        if tried and to_go > patience * math.log(max(shrunk, 1.0)):
            return _TOO_SLOW
    return _GOES_ON


_begin, _judge = kernel(_set_goal), kernel(_verdict)


@kernel
def _sweep(graph: CSRGraph, bounds: Array, waves: Waves) -> int:
    """Gives the greatest rise."""
    graph, bounds, waves = unwrapped((graph, bounds, waves))
    rise = 0.0
    start, stop, place = next_chunk(waves, bounds, False)
    while place >= 0:
        for node in range(start, stop):
            _look_ahead(graph, bounds, min(node + _AHEAD, stop - 1))
            ours, theirs = backed_up(graph, bounds, node)
            rise = max(rise, max(ours - bounds[2 * node], theirs - bounds[2 * node + 1]))
            waves.scratch[place] = max(bounds[2 * node], ours)
            waves.scratch[place + 1] = max(bounds[2 * node + 1], theirs)
            place += 2
        start, stop, place = next_chunk(waves, bounds, True)
    return as_bits(rise)


@inline
def _look_ahead(graph: CSRGraph, bounds: Array, node: int) -> None:
    for arc in range(graph.first[node], graph.first[node + 1]):
        prefetch(bounds, graph.arcs[arc])


@inline
def _lift(graph: CSRGraph, bounds: Array, low: int, high: int, hopes: Array, most: int) -> bool:
    """Hope for 0 everywhere, and give up hope until each is what its player can hold on to.

    Chance counts as an opponent here. It does nothing if that takes over `most` passes.
    """
    for own in range(2 * low, 2 * high):
        hopes[own] = 0.0
    settled, passes = False, 0
    while not settled:
        if passes == most:
            return False
        settled, passes = True, passes + 1
        for step in range(2 * (high - low)):
            own = 2 * low + step if passes & 1 else 2 * high - 1 - step  # or a chain takes long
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
