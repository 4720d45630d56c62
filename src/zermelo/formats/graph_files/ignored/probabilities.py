"""Whether something that is ignored looks like the probabilities of a node's arcs."""

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.ignored.evidence import NOTHING, Evidence
from zermelo.graphs.graph import NONE
from zermelo.model.types import CHANCE, FIRST, SECOND
from zermelo.runtime.jit import Array

_ROUNDING = 0.011  # three times 0.33 is near enough to 1


def like_probabilities(seen: Evidence) -> Array:
    draft, name, numbers = seen.draft, seen.name, seen.numbers
    if name == "chance" and not seen.on_arcs.any() and seen.extra.each(clues.is_true).any():
        unowned: Array = draft.owners_stated[seen.nodes] != CHANCE
        return seen.extra.each(clues.is_true) & unowned
    sources, size = draft.arcs.sources, len(draft.names)
    by_node, by_arc = np.full(size, np.nan), np.full(len(sources), np.nan)
    by_node[seen.nodes[~seen.on_arcs]] = numbers[~seen.on_arcs]
    by_arc[seen.extra.arcs[seen.on_arcs]] = numbers[seen.on_arcs]
    if not seen.on_arcs.any():  # each outcome may carry its own
        by_arc = by_node[draft.arcs.targets]
    forks = draft.degrees > 1
    forks[sources[draft.arcs.probabilities != NONE]] = False

    def forks_with(arcs: Array) -> Array:
        return forks & (np.bincount(sources[arcs], minlength=size) > 0)

    is_named = clues.means(name, "probability") or (
        draft.alternating and clues.suggests(name, "probability")
    )
    if is_named:
        found = forks_with(~np.isnan(by_arc))
    else:
        total: Array = np.bincount(sources, by_arc, size)
        if 2 * (abs(total - 100) <= 1).sum() > forks_with(by_arc > 1).sum():  # percentages
            by_arc, total = by_arc / 100, total / 100
        shared = forks_with((by_arc > 0) & (by_arc < 1))
        found = shared & (abs(total - 1) <= _ROUNDING) & ~forks_with(by_arc < 0)
        if 2 * found.sum() <= shared.sum():  # a few may add up to 1 by luck
            return NOTHING
        owners = draft.owners_stated[found]
        if (found == forks).all() and np.isin(owners, (FIRST, SECOND)).all():
            return NOTHING  # how often each move is played, where the players are not in doubt
    outcomes = np.zeros(size, bool)
    outcomes[draft.arcs.targets[found[sources]]] = True
    return seen.numeric & np.where(seen.on_arcs, found[seen.nodes], outcomes[seen.nodes])
