"""Read the columns or attributes that the user has named as the players, the payoffs and so on."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.legend import NODE, REWARD, ROLES, Legend
from zermelo.graphs.draft import Draft, first_true
from zermelo.graphs.graph import NONE
from zermelo.model.errors import fault, nearest, quoted
from zermelo.model.types import CHANCE, Payoff
from zermelo.runtime.jit import Array

Number = Callable[[Any], Payoff]


def assigned(draft: Draft, extras: Sequence[Extra], legend: Legend, number: Number) -> Draft:
    """They are read as well as those that have the usual names."""
    for role in ROLES:
        for extra in (
            _named(draft, extras, legend.names[role], role) if role in legend.names else ()
        ):
            if role == "player":
                draft = _with_players(draft, extra, legend)
            elif role == "payoff":
                draft = _with_payoffs(draft, extra, number)
            elif role == "probability":
                draft = _with_probabilities(draft, extra, number)
            else:
                draft = _with_moves(draft, extra)
    return draft if legend.start is None else replace(draft, start=_node(draft, legend.start))


def reward_extras(draft: Draft, extras: Sequence[Extra], legend: Legend) -> list[Extra]:
    """What holds the rewards. Unless the user names it, that is "reward", if it is on arcs."""
    if REWARD in legend.names:
        return _named(draft, extras, legend.names[REWARD], REWARD)
    if REWARD in legend.names.values():
        return []
    found = [extra.tidied() for extra in extras if extra.name == REWARD]
    return [extra for extra in found if (extra.arcs != NONE).any()]


def with_rewards(draft: Draft, extra: Extra, legend: Legend, number: Number) -> Draft:
    """Rewards that are all 0 count as none."""
    on_arcs, shown = extra.arcs != NONE, extra.each(clues.number)
    if (item := first_true(~on_arcs & (shown != 0))) is not None:
        problem = f"has {extra.title}, but a reward belongs to an arc. Put it there."
        raise draft.fault(extra.lines[item], extra.nodes[item], problem)
    paid, places = _read(draft, extra, on_arcs, extra.nodes, number)
    if not any(paid):
        return draft
    if (node := first_true(draft.dead_ends)) is not None:
        problem = (
            "has no move and no payoff, in a graph with rewards. Give it a payoff, which may be 0. "
            f"If {extra.title} holds the ends' payoffs, {legend.advise(payoff=extra.name)}."
        )
        raise draft.fault(draft.name_lines[node], node, problem)
    rewards = np.full(len(draft.arcs.lines), NONE, np.int32)
    rewards[extra.arcs[on_arcs]] = places + len(draft.numbers)
    return replace(draft, rewards=rewards, numbers=[*draft.numbers, *paid])


def _named(draft: Draft, extras: Sequence[Extra], name: str, role: str) -> list[Extra]:
    """Where both nodes and arcs have the attribute, the role says whose is meant."""
    found = [extra.tidied() for extra in extras if extra.name == name]
    found = [extra for extra in found if len(extra.cells)]
    of_nodes = role in ("player", "payoff")
    if found or name == role:
        return [e for e in found if e.header_line or (e.arcs[0] == NONE) == of_nodes] or found
    if name == NODE:
        every = np.arange(len(draft.names))
        arcs = np.full_like(every, NONE)
        return [Extra(name, draft.names, every, every, arcs, draft.name_lines, every[:0])]
    hint = nearest(name, (extra.name for extra in extras))
    problem = f"the {role} is to be read from {quoted(name)}, but nothing has that name and a value"
    raise fault(draft.origin, 0, f"{problem}.{hint}")


def _with_players(draft: Draft, extra: Extra, legend: Legend) -> Draft:
    """An end needs no player, and may have something else there: a label, or a shape."""
    items = draft.degrees[extra.nodes] > 0
    owners, places = _read(draft, extra, items, extra.nodes, legend.player)
    claims = extra.nodes[items], np.array(owners, np.int32)[places], extra.lines[items]
    return replace(draft, owners=draft.owners.plus(*claims))


def _with_payoffs(draft: Draft, extra: Extra, number: Number) -> Draft:
    """A node with moves may have a caption there, or 0, or the value that it gets from below."""
    heads = extra.heads(draft)
    ends = draft.degrees[heads] == 0
    shown = extra.each(clues.number)
    by_node = np.full(len(draft.names), np.nan)
    by_node[heads] = shown
    harmless = (
        np.isnan(shown) | (shown == 0) | (extra.arcs == NONE) & draft.backs_up(by_node)[heads]
    )
    if (item := first_true(~ends & ~harmless)) is not None:
        value = quoted(extra.values[extra.cells[item]])
        problem = f"has {value} in {extra.title}, but only an end has a payoff, and it has a move."
        raise draft.fault(extra.lines[item], heads[item], f"{problem} Take one of them away.")
    payoffs, places = _read(draft, extra, ends, heads, number)
    claims = draft.payoffs.plus(heads[ends], places + len(draft.numbers), extra.lines[ends])
    return replace(draft, payoffs=claims, numbers=[*draft.numbers, *payoffs])


def _with_probabilities(draft: Draft, extra: Extra, number: Number) -> Draft:
    """A node that has them is chance's, unless it has a player. Its arcs may then have 1."""
    _refuse_on_nodes(draft, extra, "probability")
    owners = draft.owners_stated[extra.nodes]
    shown = extra.each(clues.number)
    items = np.isin(owners, (NONE, CHANCE)) | ~(np.isnan(shown) | (shown == 1))
    chances, places = _read(draft, extra, items, extra.nodes, number)
    probabilities = draft.arcs.probabilities.copy()
    probabilities[extra.arcs[items]] = places + len(draft.numbers)
    nodes, lines = extra.nodes[owners == NONE], extra.lines[owners == NONE]
    return replace(
        draft,
        arcs=draft.arcs._replace(probabilities=probabilities),
        owners=draft.owners.plus(nodes, np.full_like(nodes, CHANCE), lines),
        numbers=[*draft.numbers, *chances],
    )


def _with_moves(draft: Draft, extra: Extra) -> Draft:
    _refuse_on_nodes(draft, extra, "move")
    on_arcs, labels = extra.arcs != NONE, draft.arcs.labels.copy()
    moves, places = _read(draft, extra, on_arcs, extra.nodes, hashable)
    labels[extra.arcs[on_arcs]] = places + len(draft.texts)
    arcs = draft.arcs._replace(labels=labels)
    return replace(draft, arcs=arcs, texts=[*draft.texts, *moves])


def _refuse_on_nodes(draft: Draft, extra: Extra, role: str) -> None:
    if (extra.arcs == NONE).all():
        problem = f"has {extra.title}, but a {role} belongs to an arc. Put it there."
        raise draft.fault(extra.lines[0], extra.nodes[0], problem)


def _read(
    draft: Draft, extra: Extra, items: Array, nodes: Array, parse: Callable[[Any], Any]
) -> tuple[list[Any], Array]:
    """The distinct values of these items, and each item's place among them."""
    cells, places = np.unique(extra.cells[items], return_inverse=True)
    values = []
    for cell in cells.tolist():
        try:
            values.append(parse(extra.values[cell]))
        except ValueError as error:
            item = int((items & (extra.cells == cell)).argmax())
            problem = f"has {quoted(extra.values[cell])} in {extra.title}, which {error}."
            raise draft.fault(extra.lines[item], nodes[item], problem) from None
    return values, places


def hashable(value: object) -> Hashable:
    try:
        hash(value)
    except TypeError:
        raise ValueError("is not hashable. Use text, a number or a tuple") from None
    return value


def _node(draft: Draft, name: object) -> int:
    """In a file the node 7 is "7"."""
    for wanted in (name, str(name)):
        if wanted in draft.names:
            return draft.names.index(wanted)
    raise fault(draft.origin, 0, f"the start is {quoted(name)}, but no node has that name.")
