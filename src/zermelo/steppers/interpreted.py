"""The stepper that runs the rules in Python."""

from collections.abc import Iterable

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.keys.codec import Codec, keys_of, positions_of
from zermelo.model.rules import Rules
from zermelo.model.types import Arc, Expansion, Position
from zermelo.steppers.batch import Batch, weight_boxes
from zermelo.steppers.stepper import Stepper


class InterpretedStepper(Stepper):
    batch_size = 1 << 10

    def __init__(self, rules: Rules, codec: Codec, boxes: Boxes | None = None) -> None:
        self.rules = rules
        self.codec = codec
        self.boxes = boxes or Boxes()

    def step(self, keys: Keys) -> Batch:
        with self.rules.lock:
            positions = positions_of(self.codec, keys)
            return self._batch(positions, map(self.rules.expand, positions))

    def _batch(self, positions: list[Position], expansions: Iterable[Expansion]) -> Batch:
        turns, payoffs, first = [], [], [0]
        arcs: list[Arc] = []
        weights, rewards = list[int](), list[int]()
        for position, expansion in zip(positions, expansions):
            turns.append(expansion.turn)
            payoffs.append(self.boxes.box(expansion.payoff))
            if expansion.rewards:
                rewards += [GOES_ON] * (len(arcs) - len(rewards))
                rewards += map(self.boxes.box, expansion.rewards)
            arcs += self.rules.arcs(position, expansion)
            first.append(len(arcs))
            if self.rules.has_chance:
                weights += weight_boxes(expansion, self.boxes)
        return Batch(
            turn=np.array(turns, np.uint8),
            payoff=np.array(payoffs, np.int64),
            first=np.array(first, np.int64),
            keys=keys_of(self.codec, [arc.representative for arc in arcs]),
            sign=np.array([arc.sign for arc in arcs], np.int8),
            tier=np.array([arc.tier for arc in arcs], np.int64),
            weight=np.array(weights, np.int64),
            reward=np.array(rewards and rewards + [GOES_ON] * (len(arcs) - len(rewards)), np.int64),
        )
