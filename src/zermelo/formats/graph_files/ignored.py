"""Refuse a graph if something that would be ignored looks like part of the game.

Where a graph names no player, turns alternate, and a dead end with no payoff loses. So to pass over
the players, payoffs or probabilities would give no error: it would give another game.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.judge import Judge
from zermelo.formats.graph_files.legend import NODE, Legend
from zermelo.graphs.draft import Draft
from zermelo.model.errors import fault, quoted
from zermelo.model.types import SECOND


def refuse_meaningful(draft: Draft, extras: Iterable[Extra], legend: Legend) -> None:
    for extra in extras:
        Judge(draft, extra, legend).refuse()


def refuse_settings(draft: Draft, settings: Iterable[tuple[str, Any, int]], legend: Legend) -> None:
    """The same for the attributes of the graph itself."""
    for name, value, line in settings:
        has = f"the graph has the attribute {quoted(name)}, which is {quoted(value)}"
        otherwise = f"If it means nothing, {legend.advise(ignore=name)}."
        if clues.means(name, "start") and legend.start is None:
            named = [node for node in draft.names if str(node) == str(value)]
            if named and draft.names[draft.start] not in named:
                cure = f"If that is the start, {legend.advise(start=named[0])}."
                raise fault(draft.origin, line, f"{has}. {cure} {otherwise}")
        misere = name in ("misere", "misère") and clues.is_true(value)
        if draft.alternating and (misere or _says_second_starts(name, value)):
            cure = "To change the rules, give each node a player and each end a payoff."
            raise fault(draft.origin, line, f"{has}, and is not read. {cure} {otherwise}")


def _says_second_starts(name: str, value: Any) -> bool:
    is_about_turns = clues.suggests(name, "player") or name in ("first", "starts")
    return is_about_turns and clues.any_side(value) == SECOND


def refuse_telling_names(draft: Draft, legend: Legend) -> None:
    """Ends that are called 9 and 4, or win and draw, were not all meant to be lost."""
    if not draft.alternating or NODE in (*legend.ignored, *legend.names.values()):
        return
    ends = np.flatnonzero(draft.dead_ends).tolist()
    results = [node for node in ends if clues.is_result(draft.names[node])]
    otherwise = f"If the names mean nothing, {legend.advise(ignore=NODE)}."
    if draws := [node for node in results if clues.is_draw(draft.names[node])]:
        results = draws
    elif len({clues.plain(draft.names[node]) for node in results}) < 2:
        results = []
    if results:
        problem = "is an end with no payoff, so whoever is to move there loses. Give each end one."
        raise draft.fault(draft.name_lines[results[0]], results[0], f"{problem} {otherwise}")

    def is_number(node: int) -> bool:
        return not np.isnan(clues.number(draft.names[node]))

    movers = np.flatnonzero(draft.degrees).tolist()
    if len(ends) > 1 and movers and all(map(is_number, ends)) and not any(map(is_number, movers)):
        problem = (
            "is an end with no payoff, and only the ends have numbers for names. If those are "
            f"their payoffs, {legend.advise(payoff=NODE)}."
        )
        raise draft.fault(draft.name_lines[ends[0]], ends[0], f"{problem} {otherwise}")
