"""The odds between players who err. Their play is a Markov chain on the arena.

Play comes to rest in a component of that chain which no arc leaves. That is an end, or else play
is endless. So the odds follow from the chance of coming to rest at each node.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from zermelo.graphs.components import Components, components
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.tools.report.arena import Arena
from zermelo.tools.report.exact_odds import EXACT_NODES, TooLongError, exact_odds
from zermelo.tools.report.float_odds import Flow
from zermelo.tools.report.records import Odds, Rates


class _Chain(NamedTuple):
    found: Components
    rests: Array  # for each node


def all_odds(
    arena: Arena, found: Components, rates: list[Rates], ties_are_exact: bool, work: Work
) -> list[Odds]:
    """`found` has the arena's components. Fractions are for small games whose ties are known."""
    work.begin("finding the odds")
    work.advance()
    odds: dict[Rates, Odds] = {}
    flow = None
    perfect = {pair: (not pair[0], not pair[1]) for pair in rates}
    # With no cycle, one order of the nodes serves however they play.
    kinds = perfect if found.cycles.any() else dict.fromkeys(rates, (False, False))
    for kind in dict.fromkeys(kinds.values()):
        chain, pairs = _chain(arena, found, kind), [p for p in kinds if kinds[p] == kind]
        if ties_are_exact and len(arena.graph.turn) <= EXACT_NODES:
            with suppress(TooLongError):  # the simplest first: after a failure the rest would fail
                for pair in sorted(pairs, key=lambda p: p[0].denominator * p[1].denominator):
                    odds[pair] = exact_odds(arena, *chain, pair, work)
        if left := [pair for pair in pairs if pair not in odds]:
            flow = flow or Flow(arena, work)
            odds.update(zip(left, flow.odds(*chain, left)))
    return [odds[pair] for pair in rates]


def _chain(arena: Arena, found: Components, is_perfect: tuple[bool, bool]) -> _Chain:
    size, degrees, arcs = len(arena.graph.turn), np.diff(arena.graph.first), arena.graph.arcs
    if not found.cycles.any():
        return _Chain(found, (degrees == 0).view(np.uint8))
    if any(is_perfect):
        unplayed = np.array([*is_perfect, False])[arena.graph.turn].repeat(degrees) & (
            arena.best == 0
        )
        arcs = np.where(unplayed, np.int32(2 * size), arcs)
        found = components(arena.graph._replace(arcs=arcs))
    owners = np.empty(size + 1, np.int32)
    owners[found.nodes] = np.arange(len(found.cycles), dtype=np.int32).repeat(np.diff(found.starts))
    sources, is_closed = owners[:size].repeat(degrees), np.ones(len(found.cycles), np.uint8)
    is_closed[sources[(owners[arcs >> 1] != sources) & (arcs < 2 * size)]] = 0
    return _Chain(found, is_closed[owners[:size]])
