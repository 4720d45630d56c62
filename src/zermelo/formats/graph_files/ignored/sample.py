"""A small part of a large graph, in which most extras are soon seen to mean nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zermelo.formats.graph_files.extras import Extra
from zermelo.graphs.draft import Arcs, Claims, Draft
from zermelo.graphs.graph import NONE
from zermelo.runtime.jit import Array

_SPREAD = np.arange(60) * (5**0.5 - 1) / 2 % 1  # even, and in step with no period


@dataclass(frozen=True, kw_only=True)
class Sample(Draft):
    """Some nodes with all their arcs, and the targets of those without any."""

    whole: Draft
    whole_nodes: Array  # these two are sorted
    whole_arcs: Array

    @classmethod
    def of(cls, whole: Draft, extras: Sequence[Extra]) -> "Sample":
        """It has nodes from all over, nodes that lead to dead ends, and each extra's examples."""
        sources, targets, labels, probabilities, lines = whole.arcs
        lasts = sources[np.flatnonzero(whole.dead_ends.take(targets))]
        chosen = np.zeros(len(whole.names), bool)
        chosen[whole.start] = chosen[_spread(sources)] = chosen[_spread(lasts)] = True
        for extra in extras:
            chosen[extra.nodes[extra.examples]] = True
        arcs = np.flatnonzero(chosen.take(sources))
        nodes = np.union1d(np.flatnonzero(chosen), targets[arcs])
        place = nodes.searchsorted
        ends = place(sources[arcs]), place(targets[arcs])
        return cls(
            whole.origin,
            [whole.names[node] for node in nodes.tolist()],
            whole.name_lines[nodes],
            Arcs(*ends, labels[arcs], probabilities[arcs], lines[arcs]),
            owners=(nothing := Claims(*[nodes[:0]] * 3)),
            payoffs=nothing,
            numbers=whole.numbers,
            texts=whole.texts,
            start=int(place(whole.start)),
            whole=whole,
            whole_nodes=nodes,
            whole_arcs=arcs,
        )

    def part_of(self, extra: Extra) -> Extra:
        inside = np.zeros(len(self.whole.names), bool)
        inside[self.whole_nodes] = True
        part = extra.only(np.flatnonzero(inside.take(extra.nodes)))
        part = part.only((part.arcs == NONE) | np.isin(part.arcs, self.whole_arcs))
        arcs = np.where(part.arcs == NONE, NONE, self.whole_arcs.searchsorted(part.arcs))
        return part._replace(nodes=self.whole_nodes.searchsorted(part.nodes), arcs=arcs)

    @property
    def alternating(self) -> bool:
        return self.whole.alternating

    @cached_property
    def ends(self) -> Array:
        return self.whole.ends[self.whole_nodes]

    @cached_property
    def dead_ends(self) -> Array:
        return self.whole.dead_ends[self.whole_nodes]

    @cached_property
    def owners_stated(self) -> Array:
        return self.whole.owners_stated[self.whole_nodes]


def _spread(items: Array) -> Array:
    return items[(_SPREAD * len(items)).astype(int)] if len(items) else items
