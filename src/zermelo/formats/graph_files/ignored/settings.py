"""Refuse an attribute of the graph itself that looks like part of the game."""

from collections.abc import Iterable, Mapping
from typing import Any

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import flattened, is_wanted
from zermelo.formats.graph_files.legend import Legend
from zermelo.formats.reading import heading
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE
from zermelo.model.errors import fault, quoted
from zermelo.model.types import SECOND

_ROLES = ("player", "payoff", "probability")


def refuse_settings(draft: Draft, settings: Iterable[tuple[str, Any, int]], legend: Legend) -> None:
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
