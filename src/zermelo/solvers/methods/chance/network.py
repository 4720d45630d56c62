"""A tier with chance as one graph, whose exits have their bounds already.

Its nodes are numbered by kind: chance, then choices, where a player moves. The ends and the exits
follow, outside the graph. Only the arcs of chance have weights, and of a choice's exits only the
best is kept. An arc that scores and stays in the tier counts as an exit too, but has a *link* to
its target: its bounds are just its reward's, until the target is solved.
"""

import math
from typing import NamedTuple

import numpy as np

from zermelo.graphs.csr import CSRGraph
from zermelo.model.errors import ZermeloError
from zermelo.model.types import CHANCE
from zermelo.runtime import malloc
from zermelo.runtime.jit import Array, inline, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.runtime.work import Work
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.steppers.batch import Batch, scoring_arcs
from zermelo.store.found import Found
from zermelo.store.tier import Tier
from zermelo.store.values.intervals import Intervals, arc_bounds, chances

# The kinds of row. A choice is PINNED if it cannot be folded, since an exit is folded or scores.
END, PINNED = 3, 4
_LEAVES, _PINS, _LINKS = -1, -2, -3  # in place of an arc's row


class Network(NamedTuple):
    graph: CSRGraph
    chance: int  # how many nodes are chance's
    bounds: Array  # as in `Intervals`. Those of the graph's own nodes are yet to be found

    @classmethod
    def within(cls, graph: CSRGraph, bounds: Array, low: int, high: int) -> tuple["Network", Array]:
        """Of some nodes of a graph that has a weight for every arc. Also gives their order."""
        nodes = low + np.argsort(graph.turn[low:high] != CHANCE, kind="stable")
        places, degrees = graph.arcs_of(nodes)
        first = np.append(0, np.cumsum(degrees))
        arcs, numbers = graph.arcs[places], np.empty(len(nodes), np.uint32)
        numbers[nodes - low] = np.arange(len(nodes))
        leaves = (arcs < 2 * low) | (arcs >= 2 * high)
        exits = bounds.reshape(-1, 2)[arcs[leaves] >> 1]
        targets = np.empty(len(arcs), np.uint32)
        targets[~leaves] = numbers[(arcs[~leaves] >> 1) - low]
        targets[leaves] = len(nodes) + np.arange(len(exits))
        chance = int(np.count_nonzero(graph.turn[low:high] == CHANCE))
        weights = graph.weights[places[: first[chance]]]
        first = first.astype(graph.first.dtype)
        own = CSRGraph(graph.turn[nodes], first, 2 * targets + (arcs & 1), weights)
        return cls(own, chance, np.append(np.zeros(2 * len(nodes)), exits)), nodes


class _Part(NamedTuple):
    """Of one batch. An arc that leaves is numbered after the tier's rows, in `exits`."""

    kinds: Array  # for each row: its turn or END, and PINNED
    degrees: Array
    chance_arcs: Array
    weights: Array
    choice_arcs: Array
    exits: Array
    ends: Array
    linked: Array  # places in `exits`
    links: Array  # as arcs


def network_of(tier: Tier, backward: BackwardPass) -> tuple[Network, Array, Array]:
    """Also gives the links, and each row's kind. Nodes of a kind are in the order of their rows.

    There is a link for each node outside the graph, as an arc or -1; or none if no arc needs one.
    """
    work, size, values = backward.work, len(tier.index), backward.table.values
    assert isinstance(values, Intervals)

    def part(_: slice, batch: Batch, founds: list[Found]) -> _Part:
        count, boxes = len(batch.keys), backward.ends.boxes
        targets = np.full(count, _LEAVES)
        for found in founds:
            if found.tier is tier:
                targets[found.places] = found.rows
            elif found.is_folded is not None and found.is_folded.any():
                targets[found.places] = np.where(found.is_folded, _PINS, _LEAVES)
        scoring = scoring_arcs(batch, boxes)
        linked = scoring[targets[scoring] >= 0]
        links = (2 * targets[linked] + (batch.sign[linked] < 0)).astype(np.uint32)
        targets[scoring], targets[linked] = _PINS, _LINKS
        kinds, degrees = batch.turn.copy(), np.empty(len(batch.turn), np.uint32)
        chance_arcs, choice_arcs = np.empty((2, count), np.uint32)
        ends = values.end_bounds[backward.ends.find(batch)[1]].reshape(-1)
        exits = arc_bounds(batch, founds, boxes, tier).reshape(-1)
        weights = chances(batch, boxes)
        whole = _Part(kinds, degrees, chance_arcs, weights, choice_arcs, exits, ends, linked, links)
        chance, choice, left = _compact(batch.first, batch.sign, targets, size, whole)
        work.advance(len(kinds))
        return whole._replace(
            degrees=degrees.astype(np.min_scalar_type(max(degrees.max(), 1))),
            chance_arcs=chance_arcs[:chance].copy(),
            weights=whole.weights[:chance].copy(),
            choice_arcs=choice_arcs[:choice].copy(),
            exits=exits[: 2 * left].copy(),
        )

    parts = backward.visit(tier, part)
    kinds = np.concatenate([one.kinds for one in parts])
    return *_joined(parts, work), kinds


def _joined(parts: list[_Part], work: Work) -> tuple[Network, Array]:
    """It empties the list as it goes, so that no arc is held twice."""
    rows, counts = (
        np.cumsum([0, *(len(part.kinds) for part in parts)]),
        np.array(work.map(_counts, parts)),
    )
    # Where each part's chance nodes, choices, ends and exits begin; then its arcs of each kind.
    columns = counts[:, :4], counts[:, 4:]
    node_starts, arc_starts = (
        (np.cumsum(c.T) - c.T.ravel()).reshape(-1, len(c)).T for c in columns
    )
    chance, choices, _, _, chance_arcs, choice_arcs = counts.sum(axis=0).tolist()
    if max(numbered := int(counts[:, :4].sum()), chance_arcs + choice_arcs) >= 2**31:
        raise ZermeloError("A tier with chance may have at most 2**31 moves inside it.")
    work.require(9 * int(rows[-1]))
    numbers, size = np.empty(rows[-1], np.uint32), chance + choices
    work.map(
        lambda n: _number(parts[n].kinds, node_starts[n].copy(), numbers[rows[n] : rows[n + 1]]),
        range(len(parts)),
    )
    arcs, weights = np.empty(chance_arcs + choice_arcs, np.uint32), np.empty(chance_arcs)
    graph = CSRGraph(np.empty(size, np.uint8), np.empty(size + 1, np.int32), arcs, weights)
    graph.first[size], bounds = len(arcs), np.zeros(2 * numbered)
    links = np.full((numbered - size) * any(len(part.links) for part in parts), -1)

    def place(n: int) -> None:
        part, (_, _, ends, exits), at = parts[n], node_starts[n], arc_starts[n]
        parts[n] = part._replace(**dict.fromkeys(part._fields, np.zeros(0)))
        _place_nodes(part.kinds, part.degrees, numbers[rows[n] :], at.copy(), graph)
        _place_arcs(part.chance_arcs, numbers, exits, arcs[at[0] :])
        _place_arcs(part.choice_arcs, numbers, exits, arcs[at[1] :])
        weights[at[0] :][: len(part.weights)] = part.weights
        bounds[2 * ends :][: len(part.ends)] = part.ends
        bounds[2 * exits :][: len(part.exits)] = part.exits
        _place_arcs(part.links, numbers, exits, part.links)
        links[exits - size + part.linked] = part.links
        if n % 16 == 15:
            malloc.give_back()
        work.advance()

    work.map(place, range(len(parts)))
    return Network(graph, chance, bounds), links


def _counts(part: _Part) -> list[int]:
    chance, ends = int(np.count_nonzero(part.kinds == CHANCE)), len(part.ends) // 2
    nodes = chance, len(part.kinds) - chance - ends, ends, len(part.exits) // 2
    return [*nodes, len(part.chance_arcs), len(part.choice_arcs)]


@kernel
def _compact(
    first: Array, sign: Array, targets: Array, size: int, part: _Part
) -> tuple[int, int, int]:
    """The part's weights and exits begin with one for each arc. Returns its lengths."""
    first, sign, targets, part = unwrapped((first, sign, targets, part))
    chance = choice = left = linked = 0
    for i in range(len(part.kinds)):
        turn, before = int(np.int64(part.kinds[i])), chance + choice
        if first[i] == first[i + 1]:
            part.kinds[i] = END
        elif turn == CHANCE:
            for arc in range(first[i], first[i + 1]):
                leaves = targets[arc] < 0
                part.chance_arcs[chance] = 2 * (size + left) if leaves else _arc(targets, sign, arc)
                part.weights[chance] = part.weights[arc]
                if leaves:
                    linked += _keep_exit(part, arc, left, linked, targets[arc] == _LINKS)
                chance, left = chance + 1, left + leaves
        else:
            movers, others = -math.inf, math.inf
            for arc in range(first[i], first[i + 1]):
                if targets[arc] >= 0:
                    part.choice_arcs[choice] = _arc(targets, sign, arc)
                    choice += 1
                    continue
                part.kinds[i] |= PINNED * (targets[arc] != _LEAVES)
                if targets[arc] == _LINKS:
                    part.choice_arcs[choice] = 2 * (size + left)
                    linked += _keep_exit(part, arc, left, linked, True)
                    choice, left = choice + 1, left + 1
                    continue
                movers = max(movers, part.exits[2 * arc + turn])
                others = min(others, part.exits[2 * arc + 1 - turn])
            if others < math.inf:
                part.exits[2 * left + turn], part.exits[2 * left + 1 - turn] = movers, others
                part.choice_arcs[choice] = 2 * (size + left)
                choice, left = choice + 1, left + 1
        part.degrees[i] = chance + choice - before
    return chance, choice, left


@inline
def _keep_exit(part: _Part, arc: int, place: int, linked: int, is_linked: bool) -> bool:
    part.exits[2 * place], part.exits[2 * place + 1] = part.exits[2 * arc], part.exits[2 * arc + 1]
    if is_linked:
        part.linked[linked] = place
    return is_linked


@inline
def _arc(targets: Array, sign: Array, arc: int) -> int:
    return int(2 * targets[arc] + (sign[arc] < 0))


@kernel
def _number(kinds: Array, starts: Array, numbers: Array) -> None:
    for row in range(len(kinds)):
        kind = (kinds[row] != CHANCE) + (kinds[row] == END)
        numbers[row] = starts[kind]
        starts[kind] += 1


@kernel
def _place_nodes(
    kinds: Array, degrees: Array, numbers: Array, starts: Array, graph: CSRGraph
) -> None:
    for row in range(len(kinds)):
        if kinds[row] != END:
            kind = int(kinds[row] != CHANCE)
            graph.turn[numbers[row]], graph.first[numbers[row]] = kinds[row] & 3, starts[kind]
            starts[kind] += degrees[row]


@kernel
def _place_arcs(arcs: Array, numbers: Array, first_exit: int, placed: Array) -> None:
    arcs, numbers, placed = unwrapped((arcs, numbers, placed))
    for at in range(len(arcs)):
        row, last = int(np.int64(arcs[at])) >> 1, len(numbers) - 1
        node = int(np.int64(numbers[min(row, last)]))
        placed[at] = 2 * (node if row <= last else first_exit + row - last - 1) + (arcs[at] & 1)
