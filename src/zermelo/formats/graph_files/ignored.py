"""Refuse a graph if something that would be ignored looks like part of the game.

Where a graph names no player, turns alternate, and a dead end with no payoff loses. So to pass over
the players, payoffs or probabilities would give no error: it would give another game.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra, flattened, is_wanted
from zermelo.formats.graph_files.judge import Judge
from zermelo.formats.graph_files.legend import NODE, Legend
from zermelo.formats.graph_files.sample import Sample
from zermelo.formats.reading import heading
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE
from zermelo.model.errors import fault, quoted
from zermelo.model.types import SECOND

_ROLES = ("player", "payoff", "probability")
_FEW = 2000  # items, which are judged with no sample first


def refuse_meaningful(draft: Draft, extras: Sequence[Extra], legend: Legend) -> None:
    """A long one is judged in full only if a sample of it raises a doubt."""
    sample = cache(lambda: Sample.of(draft, extras))
    for extra in extras:
        if len(extra.cells) > _FEW and not clues.suggests(extra.name, "start"):
            part = sample().part_of(extra).tidied()
            if not Judge(sample(), part, legend).objection():
                continue
        if objection := Judge(draft, extra.tidied(), legend).objection():
            raise objection


def refuse_settings(draft: Draft, settings: Iterable[tuple[str, Any, int]], legend: Legend) -> None:
    """The same for the attributes of the graph itself."""
    for key, value, line in settings:
        if not is_wanted(name := heading(key), legend):
            continue
        has = f"the graph has the attribute {quoted(name)}, which is {quoted(value)}"
        otherwise = f"If it means nothing, {legend.advise(ignore=name)}."
        if draft.alternating and _lists_nodes(draft, name, value):
            cure = "Put each player and payoff on its node, and each probability on its arc."
            raise fault(draft.origin, line, f"{has}, and is not read. {cure} {otherwise}")
        if clues.means(name, "start") and legend.start is None:
            named = [node for node in draft.names if str(node) == str(value)]
            if named and draft.names[draft.start] not in named:
                cure = f"If that is the start, {legend.advise(start=named[0])}."
                raise fault(draft.origin, line, f"{has}. {cure} {otherwise}")
        misere = name in ("misere", "misère") and clues.is_true(value)
        if draft.alternating and (misere or _says_second_starts(name, value)):
            cure = "To change the rules, give each node a player and each end a payoff."
            raise fault(draft.origin, line, f"{has}, and is not read. {cure} {otherwise}")


def _lists_nodes(draft: Draft, name: str, value: Any) -> bool:
    """Such as "payoffs": {"b": 3}, or "ends": [{"id": "b", "payoff": 3}]."""
    if isinstance(value, list):
        return any(key.rpartition(".")[2].lower() in _ROLES for key, _ in flattened(name, value))
    if not isinstance(value, Mapping) or set(map(str, value)).isdisjoint(map(str, draft.names)):
        return False
    is_named = any(clues.suggests(name, role) for role in _ROLES)
    return is_named or all(clues.side(held) != NONE for held in value.values())


def _says_second_starts(name: str, value: Any) -> bool:
    is_about_turns = clues.suggests(name, "player") or name in ("first", "starts")
    return is_about_turns and clues.any_side(value) == SECOND


def refuse_telling_names(draft: Draft, legend: Legend) -> None:
    """Ends that are called 9 and 4, or win and draw, were not all meant to be lost."""
    if not draft.alternating or NODE in (*legend.ignored, *legend.names.values()):
        return
    ends = np.flatnonzero(draft.dead_ends).tolist()
    names = [str(draft.names[node]) for node in ends]
    otherwise = f"If the names mean nothing, {legend.advise(ignore=NODE)}."
    results = clues.results_among(names)
    if draws := [name for name in results if clues.is_draw(name)]:
        results = draws
    if draws or len(set(map(clues.plain, results))) > 1:
        node = ends[names.index(results[0])]
        problem = "is an end with no payoff, so whoever is to move there loses. Give each end one."
        raise draft.fault(draft.name_lines[node], node, f"{problem} {otherwise}")
    if len(ends) > 1 and _only_ends_are_numbers(draft, names):
        problem = (
            "is an end with no payoff, and only the ends have numbers for names. If those are "
            f"their payoffs, {legend.advise(payoff=NODE)}."
        )
        raise draft.fault(draft.name_lines[ends[0]], ends[0], f"{problem} {otherwise}")


def _only_ends_are_numbers(draft: Draft, ends: list[str]) -> bool:
    def is_number(name: object) -> bool:
        return not np.isnan(clues.number(name))

    if not is_number(ends[0]) or not len(draft.arcs.sources):
        return False
    movers = compress(draft.names, draft.degrees)
    return not any(map(is_number, movers)) and all(map(is_number, ends))
