"""With rewards, who wins depends on what has been paid on the way. So that goes into the nodes."""

from fractions import Fraction

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.keys.codec import Numbering
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.store.key_rows import KeyRows
from zermelo.tools.report.arena import MOST_NODES, Arena

_BYTES_A_NODE, _BYTES_AN_ARC = 150, 60
_NODES_AT_A_TIME = 1 << 15


def with_totals(arena: Arena, work: Work) -> Arena | None:
    """A node for each node and total that play can reach. None if they do not fit."""
    (turn, first, arcs, weights), totals = arena.graph, Numbering([Fraction(0)])
    amounts, rows, room = [*arena.payoffs, Fraction(0)], KeyRows(1, work), work.spare()

    def plus(before: Array, paid: Array) -> Array:
        """Places in `totals`, from places there and in `amounts`."""
        pairs, which = np.unique(before * len(amounts) + paid % len(amounts), return_inverse=True)
        split = (divmod(pair, len(amounts)) for pair in pairs.tolist())
        sums = [totals.add(totals.position(total) + amounts[amount]) for total, amount in split]
        return np.array(sums, np.int64)[which]

    def add(nodes: Array, paid: Array) -> Array:
        return rows.add((paid << 32 | nodes).astype(np.uint64).reshape(-1, 1))

    add(np.array([arena.start]), np.array([0]))
    done, count, origins, targets = 0, 0, list[Array](), list[Array]()
    while done < len(rows):
        keys = rows.keys[done : done + _NODES_AT_A_TIME, 0].astype(np.int64)
        own, degrees = arena.graph.arcs_of(keys & 0xFFFFFFFF)
        origins.append(own)
        paid = plus((keys >> 32).repeat(degrees), arena.rewards[own])
        targets.append(2 * add(arcs[own] >> 1, paid).astype(np.int32))
        done, count = done + len(keys), count + len(own)
        if _BYTES_A_NODE * len(rows) + _BYTES_AN_ARC * count > room or len(rows) > MOST_NODES:
            return None
        work.advance()
    keys, own = rows.keys[:, 0].astype(np.int64), np.concatenate(origins)
    nodes, paid = keys & 0xFFFFFFFF, keys >> 32
    degrees = first[nodes + 1] - first[nodes]
    ends, weights = np.flatnonzero(degrees == 0), weights[own] if len(weights) else weights
    graph = CSRGraph(
        turn[nodes], np.append(0, np.cumsum(degrees)), np.concatenate(targets), weights
    )
    at_ends = plus(paid[ends], arena.payoff_places[arena.ends.searchsorted(nodes[ends])])
    return Arena(
        graph, 0, arena.best[own], arena.weights, ends, at_ends, totals.positions, totals=paid
    )
