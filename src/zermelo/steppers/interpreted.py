"""The stepper that runs the rules in Python."""

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import Boxes
from zermelo.keys.codec import Codec, NoKeyError
from zermelo.model.rules import Rules
from zermelo.model.types import Arc, Expansion, Position
from zermelo.steppers.batch import Batch, weight_boxes


class InterpretedStepper:
    batch_size = 1 << 10

    def __init__(self, rules: Rules, codec: Codec, boxes: Boxes | None = None) -> None:
        self.rules = rules
        self.codec = codec
        self.boxes = boxes or Boxes()

    def step(self, keys: Keys) -> Batch:
        turns, payoffs, first = [], [], [0]
        arcs: list[Arc] = []
        weights: list[int] = []
        with self.rules.lock:
            for position in map(self.codec.position, arrays.to_ints(keys)):
                expansion = self._expand(position)
                turns.append(expansion.turn)
                payoffs.append(self._payoff(position, expansion))
                arcs += self.rules.arcs(position, expansion)
                first.append(len(arcs))
                weights += self._weights(position, expansion)
        return Batch(
            np.array(turns, np.uint8),
            np.array(payoffs, np.int64),
            np.array(first, np.int64),
            keys_of(self.codec, arcs),
            np.array([arc.sign for arc in arcs], np.int8),
            np.array([arc.tier for arc in arcs], np.int64),
            np.array(weights, np.int64),
        )

    def _expand(self, p: Position) -> Expansion:
        return self.rules.expand(p)

    def _payoff(self, p: Position, expansion: Expansion) -> int | list[int]:
        return self.boxes.box(expansion.payoff)

    def _weights(self, p: Position, expansion: Expansion) -> list[int]:
        return weight_boxes(expansion, self.boxes) if self.rules.has_chance else []


def keys_of(codec: Codec, arcs: list[Arc]) -> Keys:
    """The keys that the arcs lead to. Raises NoKeyError."""
    keys = [codec.key(arc.representative) for arc in arcs]
    if None in keys:
        raise NoKeyError([arc.representative for arc, key in zip(arcs, keys) if key is None])
    return arrays.from_ints(keys, codec.words)  # type: ignore[arg-type]
