"""No cycle may hold a move that scores. So each leaves its strongly connected component."""

from collections import deque

import numpy as np

from zermelo.graphs.components import Components
from zermelo.graphs.csr import CSRGraph
from zermelo.graphs.game import GraphGame
from zermelo.model.blame import move_text
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.model.text import value_text
from zermelo.runtime.jit import Array

_MOST_SHOWN = 12  # moves


class ScoringCycleError(Exception):
    """Its argument lists the cycle's representatives. The move from the first one scores."""

    def worded(self, rules: Rules, is_impartial: bool = False) -> VerificationError:
        (cycle,), lines = self.args, list[str]()
        for p, target in list(zip(cycle, [*cycle[1:], cycle[0]]))[:_MOST_SHOWN]:
            expansion = rules.expand(p)
            steps = zip(expansion.moves, expansion.paid, rules.arcs(p, expansion))
            found = [(move, paid) for (move, _), paid, arc in steps if arc.representative == target]
            move, paid = max(found, key=lambda step: bool(step[1]))
            reward = f", which pays {value_text(paid)}" * bool(paid)
            step = "a part" if is_impartial and move is None else f"the move {move_text(move)}"
            lines.append(f"  at {rules.describe(p)}, {step}{reward}")
        more = f"\n  and {len(cycle) - len(lines):,} more moves" * (len(cycle) > len(lines))
        back = "its like" if rules.symmetric else "it"
        name = "The graph" if isinstance(rules.game, GraphGame) else rules.name
        fault = "with a move that scores, so a total could grow for ever"
        advice = "Take the reward off the cycle, or end the game with a move limit."
        if is_impartial:
            fault, advice = "so it has no Grundy values", "solve takes such games, and finds draws."
        return VerificationError(
            f"{name} has a cycle{',' * is_impartial} {fault}. "
            f"From position {rules.describe(cycle[0])}, play comes back to {back}:\n"
            + "\n".join(lines)
            + f"{more}\n{advice}"
        )


def scoring_cycle(graph: CSRGraph, found: Components, scoring: Array) -> list[int] | None:
    """The nodes of a short cycle through one of these arcs, from its source, if there is any."""
    owners = component_numbers(found)
    sources, targets = graph.first.searchsorted(scoring, "right") - 1, graph.arcs[scoring] >> 1
    if not len(inside := np.flatnonzero(owners[sources] == owners[targets])):
        return None
    source, target = int(sources[inside[0]]), int(targets[inside[0]])
    before, queue = {target: source}, deque([target])
    while source not in before:
        node = queue.popleft()
        for later in (graph.arcs[graph.first[node] : graph.first[node + 1]] >> 1).tolist():
            if later < len(owners) and owners[later] == owners[source] and later not in before:
                before[later] = node
                queue.append(later)
    backwards = [before[source]]
    while backwards[-1] != source:
        backwards.append(before[backwards[-1]])
    return backwards[::-1]


def component_numbers(found: Components) -> Array:
    owners = np.empty(len(found.nodes), np.int32)
    owners[found.nodes] = np.arange(len(found.cycles), dtype=np.int32).repeat(np.diff(found.starts))
    return owners
