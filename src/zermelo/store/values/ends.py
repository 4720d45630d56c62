"""Where a recurrence begins: the payoffs that a game's ends have, and its rewards."""

from collections.abc import Collection

import numpy as np

from zermelo.keys.boxing import GOES_ON, SCORES, Boxes
from zermelo.model.errors import rules_unsteady
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.steppers.batch import Batch, Glance


class Ends:
    def __init__(self, boxes: Boxes, met: Collection[int]) -> None:
        """`met` has the box of every payoff and reward that was met while positions were found."""
        self.boxes, self._met = boxes, np.array(sorted({*met} - {SCORES}), np.int64)
        self.has_rewards = SCORES in met
        self.payoffs = [boxes.payoff(box) for box in self._met.tolist()]

    def find(self, batch: Batch | Glance) -> tuple[Array, Array]:
        """Which positions are ends, and the place of each one's payoff in `payoffs`."""
        return self.find_boxes(batch.payoff)

    def find_boxes(self, column: Array) -> tuple[Array, Array]:
        """The same for any column of boxes, such as the rewards."""
        filled, places = np.empty((2, len(column)), np.int64)
        if (count := _find_ends(column, self._met, filled, places)) < 0:
            raise rules_unsteady()
        return filled[:count], places[:count]


@kernel
def _find_ends(payoffs: Array, boxes: Array, ends: Array, places: Array) -> int:
    """Returns how many there are, or -1 if one's box is not among the sorted `boxes`."""
    payoffs, boxes, ends, places = unwrapped((payoffs, boxes, ends, places))
    count = 0
    for i in range(len(payoffs)):
        ends[count] = i
        count += payoffs[i] != GOES_ON
    for end in range(count):
        box, place, left = payoffs[ends[end]], 0, len(boxes)
        while left > 1:
            place += (left >> 1) * (boxes[place + (left >> 1)] <= box)
            left -= left >> 1
        if not left or boxes[place] != box:
            return -1
        places[end] = place
    return count
