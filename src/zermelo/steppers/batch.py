"""What every stepper answers."""

from typing import NamedTuple

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, SCORES, Boxes, distinct_boxes
from zermelo.model.types import Expansion
from zermelo.runtime.jit import Array

_NONE = np.zeros(0, np.int64)
_OF_ARCS = ("keys", "sign", "tier", "weight", "priority", "reward")


class Batch(NamedTuple):
    """Position i has the arcs `first[i]` to `first[i + 1]`, usually in the order of its moves.

    A *box* is a word that stands for an exact number: see `keys.boxing`.
    """

    turn: Array  # uint8, for each position: FIRST, SECOND or CHANCE
    payoff: Array  # int64, for each position: a box, or GOES_ON
    first: Array  # int64
    keys: Keys  # for each arc: the representative that it leads to
    sign: Array  # int8, for each arc: -1 if the sides were swapped
    # The rest are of int64, and are empty where they do not apply.
    tier: Array = _NONE  # for each arc: the tier that it leads to
    weight: Array = _NONE  # with chance, for each arc: a box, or GOES_ON for a player's move
    hints: Array = _NONE  # in a search, for each position: its Hints, with boxes for their values
    priority: Array = _NONE  # in a search, for each arc: see `scanning`
    reward: Array = _NONE  # if any arc has one, for each: a box, or GOES_ON


def boxes_met(batch: Batch) -> list[int]:
    """Of its payoffs and its rewards, each once; and SCORES if it has any reward."""
    rewards = distinct_boxes(batch.reward).tolist() if len(batch.reward) else []
    return [*distinct_boxes(batch.payoff).tolist(), *rewards, *[SCORES] * bool(rewards)]


def scoring_arcs(batch: Batch, boxes: Boxes) -> Array:
    """Those with a reward that is not 0."""
    paid = [box for box in distinct_boxes(batch.reward).tolist() if boxes.payoff(box)]
    return np.flatnonzero(np.isin(batch.reward, paid))


def with_rewards(batch: Batch) -> Batch:
    """With that column filled in, though no arc may have any."""
    return batch if len(batch.reward) else batch._replace(reward=np.full(len(batch.sign), GOES_ON))


def sorted_arcs(batch: Batch) -> Batch:
    """With each position's arcs in an order that depends only on what they are."""
    arcs = {name: column for name in _OF_ARCS if len(column := getattr(batch, name))}
    owners = np.arange(len(batch.turn)).repeat(np.diff(batch.first))
    rows = [row for column in arcs.values() for row in column.reshape(len(owners), -1).T]
    order = np.lexsort([*rows, owners])
    return batch._replace(**{name: column[order] for name, column in arcs.items()})


def with_arcs(batch: Batch, is_kept: Array) -> Batch:
    arcs = {name: column[is_kept] for name in _OF_ARCS if len(column := getattr(batch, name))}
    return batch._replace(first=np.append(0, np.cumsum(is_kept))[batch.first], **arcs)


def spliced(batch: Batch, places: Array, patches: list[Batch]) -> Batch:
    """The batch with the patches' positions, in order, put at `places`, which have no arcs."""
    if any(len(one.reward) for one in (batch, *patches)):
        batch, patches = with_rewards(batch), [*map(with_rewards, patches)]
    patch = Batch._make(map(np.concatenate, zip(*patches)))
    degrees = np.diff(batch.first)
    degrees[places] = np.concatenate([np.diff(one.first) for one in patches])
    batch.turn[places], batch.payoff[places] = patch.turn, patch.payoff
    if len(patch.hints):
        batch.hints[places] = patch.hints
    before = np.repeat(batch.first[places], degrees[places])
    arcs = {
        name: np.insert(getattr(batch, name), before, getattr(patch, name), axis=0)
        for name in _OF_ARCS
        if len(getattr(patch, name))
    }
    return batch._replace(first=np.concatenate([[0], np.cumsum(degrees)]), **arcs)


def weight_boxes(expansion: Expansion, boxes: Boxes) -> list[int]:
    return list(map(boxes.box, expansion.weights or [None] * len(expansion.moves)))


class Glance(NamedTuple):
    """What can be told of each position without stepping it."""

    turn: Array  # only where it tells something else
    payoff: Array  # a box, or GOES_ON
    winner: Array  # 1 or -1 if the first player or the second has the greatest payoff in one ply
    has_every_end: bool  # winners may be missed in any case
