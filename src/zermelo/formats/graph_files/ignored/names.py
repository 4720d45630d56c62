"""Refuse dead ends whose names look like their payoffs."""

from itertools import compress

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.legend import NODE, Legend
from zermelo.graphs.draft import Draft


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
        return "<" not in str(name) and not np.isnan(clues.number(name))  # a name is not HTML

    if not is_number(ends[0]) or not len(draft.arcs.sources):
        return False
    movers = compress(draft.names, draft.degrees)
    return not any(map(is_number, movers)) and all(map(is_number, ends))
