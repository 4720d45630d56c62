"""What every stepper answers."""

from typing import NamedTuple, Protocol

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import Boxes
from zermelo.keys.codec import Codec
from zermelo.model.types import Expansion
from zermelo.runtime.jit import Array


class Batch(NamedTuple):
    """Position i has the arcs `first[i]` to `first[i + 1]`, in the order of its moves."""

    turn: Array  # uint8, for each position: FIRST, SECOND or CHANCE
    payoff: Array  # int64, for each position: a box, or GOES_ON
    first: Array  # int64
    keys: Keys  # for each arc: the representative that it leads to
    sign: Array  # int8, for each arc: -1 if the sides were swapped
    tier: Array  # int64, for each arc: the tier that it leads to
    weight: Array  # int64, for each arc: a box, or GOES_ON for a move. Empty without chance


def spliced(batch: Batch, places: Array, patches: list[Batch]) -> Batch:
    """The batch with the patches' positions, in order, put at `places`, which have no arcs."""
    patch = Batch(*map(np.concatenate, zip(*patches)))
    degrees = np.diff(batch.first)
    degrees[places] = np.concatenate([np.diff(one.first) for one in patches])
    batch.turn[places], batch.payoff[places] = patch.turn, patch.payoff
    before = np.repeat(batch.first[places], degrees[places])
    pairs = zip(batch[3:], patch[3:])
    arcs = (np.insert(old, before, new, axis=0) if len(new) else old for old, new in pairs)
    return Batch(batch.turn, batch.payoff, np.concatenate([[0], np.cumsum(degrees)]), *arcs)


def weight_boxes(expansion: Expansion, boxes: Boxes) -> list[int]:
    return list(map(boxes.box, expansion.weights or [None] * len(expansion.moves)))


class Stepper(Protocol):
    boxes: Boxes

    @property
    def codec(self) -> Codec: ...

    @property
    def batch_size(self) -> int:
        """How many keys to step at a time."""

    def step(self, keys: Keys) -> Batch:
        """The batch stays valid until the same thread steps again. Raises NoKeyError."""
