"""Refuse a column or an attribute of nodes or arcs, and say how to have it read."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.ignored.evidence import NOTHING, Evidence, only_if
from zermelo.formats.graph_files.ignored.payoffs import (
    is_solved,
    like_payoffs,
    plainly_like_payoffs,
)
from zermelo.formats.graph_files.ignored.players import like_players, plainly_like_players
from zermelo.formats.graph_files.ignored.probabilities import like_probabilities
from zermelo.formats.graph_files.ignored.sample import Sample
from zermelo.formats.graph_files.legend import REWARD, Legend
from zermelo.formats.reading import PLAYERS
from zermelo.graphs.draft import Draft, first_true
from zermelo.graphs.graph import NONE
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.model.types import CHANCE, FIRST, PLAYER_NAMES, SECOND
from zermelo.runtime.jit import Array

_FEW = 2000  # items, which are judged with no sample first


def refuse_meaningful(draft: Draft, extras: Sequence[Extra], legend: Legend) -> None:
    """A long one is judged in full only if a sample of it raises a doubt."""
    sample = cache(lambda: Sample.of(draft, extras))
    for extra in extras:
        if len(extra.cells) > _FEW and not clues.suggests(extra.name, "start"):
            part = sample().part_of(extra).tidied()
            if not _doubt(Evidence(sample(), part), legend):
                continue
        if doubt := _doubt(seen := Evidence(draft, extra.tidied()), legend):
            raise _fault(seen, legend, *doubt)


def _doubt(seen: Evidence, legend: Legend) -> tuple[str, int] | None:
    """The role that it seems to have, and an item that shows it."""
    if not len(seen.nodes) or (seen.name == "value" and is_solved(seen)):
        return None
    tests = {"player": like_players, "probability": like_probabilities, "payoff": like_payoffs}
    if seen.name in clues.MEASURES:
        tests |= {"player": plainly_like_players, "payoff": plainly_like_payoffs}
    if legend.start is None:
        tests["start"] = _like_start
    for role in sorted(tests, key=lambda role: not clues.suggests(seen.name, role)):
        if (item := first_true(tests[role](seen))) is not None:
            return role, item
    return None


def _like_start(seen: Evidence) -> Array:
    if not clues.suggests(seen.name, "start"):
        return NOTHING
    marked = seen.extra.each(clues.is_true)
    only_one = len(np.unique(seen.nodes[marked])) == 1
    return only_if(only_one, marked & (seen.nodes != seen.draft.start))


def _fault(seen: Evidence, legend: Legend, role: str, item: int) -> ZermeloError:
    draft, extra = seen.draft, seen.extra
    node = draft.names[(seen.heads if role == "payoff" else seen.nodes)[item]]
    line = int(extra.lines[item])
    if role == "payoff" and seen.on_arcs[item] and clues.misspells(seen.name, REWARD):
        role = REWARD
    example = f"{quoted(node)} has {quoted(extra.values[extra.cells[item]])}"
    if role == "start":
        cure = legend.advise(start=node)
    elif role == "probability" and not seen.on_arcs[item]:
        cure = "make chance the player, and give each of its arcs a probability"
    elif role == "payoff" and not seen.numeric[item]:
        cure = "give each end a payoff, which is a number"
    else:
        cure = legend.advise(**{role: extra.name}, **_unknown_players(seen, role))
    meant = "mark the start" if role == "start" else f"be {role}"
    return fault(
        draft.origin,
        extra.header_line or line,
        f"is {extra.title} meant to {meant}? In it, {example}"
        f"{f' on line {line}' * bool(extra.header_line)}. If so, {cure}. If it means nothing, "
        f"{legend.advise(ignore=extra.name)}.",
    )


def _unknown_players(seen: Evidence, role: str) -> dict[str, str]:
    """A keyword for each word that we would not read as a player."""
    if role != "player":
        return {}
    cells = seen.extra.cells[seen.draft.degrees[seen.nodes] > 0]
    _, firsts = np.unique(cells, return_index=True)
    words = [str(seen.extra.values[cell]) for cell in cells[np.sort(firsts)[:3]]]
    sides = {word: clues.any_side(word) for word in words}
    free = [side for side in (FIRST, SECOND, CHANCE) if side not in sides.values()]
    for word in sorted(words, key=clues.number) if seen.numeric.all() else words:
        sides[word] = free.pop(0) if sides[word] == NONE else sides[word]
    unread = {word: side for word, side in sides.items() if clues.plain(word) not in PLAYERS}
    return {PLAYER_NAMES[side]: word for word, side in unread.items()}
