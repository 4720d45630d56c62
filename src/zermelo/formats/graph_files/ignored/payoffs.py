"""Whether something that is ignored looks like the payoffs that the dead ends lack."""

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.ignored.evidence import NOTHING, Evidence, only_if
from zermelo.graphs.graph import NONE
from zermelo.runtime.jit import Array


def like_payoffs(seen: Evidence) -> Array:
    draft, name, heads = seen.draft, seen.name, seen.heads
    if clues.misspells(name, "payoff") and seen.numeric.any():
        return seen.numeric
    inner = ~draft.ends[heads]
    paid: Array = inner & seen.numeric & (seen.numbers != 0)
    if clues.misspells(name, "reward") and paid.any():
        return paid
    if not (ends := draft.dead_ends[heads]).any():
        return NOTHING
    if (results := _results(seen, ends, inner)).any():
        return results
    numeric = seen.numeric & ~_repeats_name(seen)
    last, before = seen.numbers[ends & numeric], seen.numbers[inner & numeric]
    uniform = len(np.unique(np.concatenate([last, before]))) == 1
    if clues.suggests(name, "payoff"):
        if name == "value" and uniform and len(before):  # d3's width for a link
            return NOTHING
        return ends
    if 2 * len(last) < ends.sum() or (name == "weight" and uniform):
        return NOTHING
    if not len(before):  # where every move ends the game, they may well be numbered
        goes_on = not draft.ends[draft.arcs.targets].all()
        return only_if(goes_on or not seen.names_moves, ends & numeric)
    if seen.names_moves or len(np.unique(last)) == 1 or _is_of_moves(seen):
        return NOTHING
    filler = len(np.unique(before)) == 1 and (name == "weight" or not seen.is_caption)
    signed = last.min() < 0  # as no size, count or serial number is
    return only_if(filler or signed or _is_backed_up(seen), ends & numeric)


def plainly_like_payoffs(seen: Evidence) -> Array:
    """Only the ends have it, and they differ. In a column, the other rows may have 0."""
    draft = seen.draft
    ends, inner = draft.dead_ends[seen.heads], ~draft.ends[seen.heads]
    if not ends.any() or (seen.on_arcs.any() and draft.ends[draft.arcs.targets].all()):
        return NOTHING
    if inner.any() and not (seen.on_arcs[inner] & (seen.numbers[inner] == 0)).all():
        return NOTHING
    if (results := _results(seen, ends, inner)).any():
        return results
    return only_if(len(np.unique(seen.numbers[ends])) > 1, ends & seen.numeric)


def is_solved(seen: Evidence) -> bool:
    """Whether it is each node's value to the mover, as `to_networkx` gives that."""
    draft, (sources, targets) = seen.draft, seen.draft.arcs[:2]
    if not draft.alternating or seen.on_arcs.any() or not seen.numeric.all():
        return False
    by_node = np.full(len(draft.names), np.inf)
    by_node[seen.nodes] = seen.numbers
    negamax = np.where(draft.dead_ends | (draft.degrees > 0), -1.0, 0.0)
    np.maximum.at(negamax, sources, -by_node[targets])
    return bool((negamax == by_node).all())


def _results(seen: Evidence, ends: Array, inner: Array) -> Array:
    """Words such as "win" at the ends. In a caption, one such may only spell out the rule."""
    said = seen.extra.each(lambda value: clues.is_result(value) or clues.side(value) != NONE)
    results: Array = ends & said & (not (said & inner).any() and not seen.names_moves)
    if seen.is_caption and len(np.unique(seen.extra.cells[results])) < 2:
        results &= seen.extra.each(clues.is_draw)
    if results.any() or inner.any() or seen.is_caption or seen.names_moves:
        return results
    words = set(seen.extra.each(clues.plain)[ends].tolist())
    return only_if(len(words) > 1 and words <= clues.BRIEF_RESULTS, ends)


def _is_of_moves(seen: Evidence) -> bool:
    """Whether arcs to one end differ, or every fork repeats the same numbers, as in Nim."""
    if not (seen.on_arcs & seen.numeric).all():
        return False
    draft, numbers = seen.draft, seen.numbers
    by_node = np.zeros(len(draft.names))
    by_node[seen.heads] = numbers
    if ((by_node[seen.heads] != numbers) & draft.dead_ends[seen.heads]).any():
        return len(np.unique(numbers[~draft.ends[seen.heads]])) > 1
    order = np.argsort(seen.nodes, kind="stable")
    places = np.arange(len(order)) - seen.nodes[order].searchsorted(seen.nodes[order])
    by_place = np.zeros(places.max() + 1)
    by_place[places] = numbers[order]
    return bool((places == 1).sum() > 2 and (by_place[places] == numbers[order]).all())


def _is_backed_up(seen: Evidence) -> bool:
    """Whether each node with moves has the number of one of its successors."""
    draft = seen.draft
    by_node = np.full(len(draft.names), np.nan)
    by_node[seen.heads] = seen.numbers
    numbered = (draft.degrees > 0) & ~np.isnan(by_node)
    return bool(draft.backs_up(by_node)[numbered].all())


def _repeats_name(seen: Evidence) -> Array:
    """Gephi and Graphviz label each node with its name."""
    names, values = seen.draft.names, seen.extra.values
    repeats = np.zeros(len(seen.heads), bool)
    for item in np.flatnonzero(seen.numeric & seen.is_caption).tolist():
        repeats[item] = str(values[seen.extra.cells[item]]) == str(names[seen.heads[item]])
    return repeats
