"""Whether something that is ignored looks like the players that the nodes lack."""

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.ignored.evidence import NOTHING, Evidence, only_if
from zermelo.formats.graph_files.ignored.sample import Sample
from zermelo.graphs.graph import NONE
from zermelo.model.types import FIRST, SECOND
from zermelo.runtime.jit import Array

_NUMBERED_PLAYERS = ({0, 1}, {1, 2}, {-1, 1})
_PAIRS = ({"true", "false"}, {"yes", "no"}, {"alice", "bob"}, {"me", "you"}, {"us", "them"})


def like_players(seen: Evidence) -> Array:
    draft, name = seen.draft, seen.name
    if clues.misspells(name, "player") and (_sides(seen, True) != NONE).any():
        return seen.extra.each(lambda value: clues.any_side(value) != NONE)
    unowned: Array = (draft.owners_stated == NONE) & (draft.degrees > 0)
    if not (items := unowned.take(seen.nodes)).any():
        return NOTHING
    sides = _sides(seen, name in clues.COLOURS or name == "shape" or not seen.is_caption)[items]
    nodes, cells = seen.nodes[items], seen.extra.cells[items]
    by_node = np.full(len(draft.names), NONE)
    by_node[nodes] = cells
    is_per_node = (by_node[nodes] == cells).all()
    is_whole = is_per_node and (by_node[unowned] != NONE).all()
    if name == "shape" and is_whole and _is_pair_of_shapes(seen, items, by_node):
        return items
    if seen.is_caption or seen.names_moves:
        if not is_per_node or (sides == NONE).any():
            return NOTHING
        if name in clues.COLOURS and not (is_whole and {FIRST, SECOND} <= set(sides.tolist())):
            return NOTHING
        if name == "shape" and SECOND not in sides:
            return NOTHING
        by_node[nodes] = sides
        return only_if(by_node[draft.start] > FIRST or not _alternates(seen, by_node), items)
    if 2 * (sides != NONE).sum() >= len(sides) and (is_per_node or _has_player_words(seen)):
        return items
    if clues.suggests(name, "player"):
        return only_if(is_per_node, items)
    return only_if(is_whole and _is_pair(seen, cells, by_node), items)


def plainly_like_players(seen: Evidence) -> Array:
    return like_players(seen) if (_sides(seen, False) != NONE).all() else NOTHING


def _has_player_words(seen: Evidence) -> bool:
    return bool((_sides(seen, False) != NONE).any())


def _is_pair(seen: Evidence, cells: Array, by_node: Array) -> bool:
    """Whether two values divide the nodes that have moves, as players would."""
    if len(used := np.unique(cells)) != 2:
        return False
    if seen.numeric.all():
        if (numbers := set(seen.numbers.tolist())) not in _NUMBERED_PLAYERS:
            return False
        starts = (seen.numbers[seen.nodes == seen.draft.start] == 1).any()
        return 0 in numbers or not (starts and _alternates(seen, by_node))  # 0 may be either
    words = {clues.plain(seen.extra.values[cell]) for cell in used}
    if words in _PAIRS or all(len(word) <= 2 for word in words):
        return True
    return (by_node != NONE).sum() > 2 and not _alternates(seen, by_node)


def _is_pair_of_shapes(seen: Evidence, items: Array, by_node: Array) -> bool:
    """Boxes and circles are the players in the literature, but may also mark who wins."""
    shapes = seen.extra.each(clues.plain)[items]
    others = shapes[seen.nodes[items] != seen.draft.start]
    is_pair = len(set(shapes.tolist())) == len(set(others.tolist())) == 2
    return is_pair and not seen.draft.dead_ends.any() and not _alternates(seen, by_node)


def _alternates(seen: Evidence, by_node: Array) -> bool:
    """Whether it agrees with taking turns, so that nothing is lost by ignoring it."""
    if isinstance(seen.draft, Sample):  # the rest of the graph may not
        return False
    before, after = by_node[seen.draft.arcs.sources], by_node[seen.draft.arcs.targets]
    return not ((before == after) & (before != NONE)).any()


def _sides(seen: Evidence, drawn_too: bool) -> Array:
    return seen.extra.each(clues.any_side if drawn_too else clues.side)
