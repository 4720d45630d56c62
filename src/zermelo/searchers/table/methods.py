"""The ways to go about a search. None is best for every game, so `racing` chooses among them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zermelo.keys import arrays
from zermelo.keys.layout import Layout
from zermelo.keys.shapes import Record, Shape
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules
from zermelo.runtime.jit import Array

_A_MOVE = 1 << 15  # in a move's rank. The history of its cuts is worth up to half as much


class Method(NamedTuple):
    deepens: bool = True  # or else it follows each line to its end at once
    replies: int = 0  # what each of the opponent's replies takes from a move's rank
    own_moves: int = 0  # and what each move that the mover keeps adds to it
    learnt: int = 0  # the weight of its learnt worth


def methods(can_pass: bool, may_go_deep: bool) -> list[Method]:
    weights = [(0, 0, 0), (0, 0, 16), (_A_MOVE, 0, 0), (_A_MOVE, 0, 8)]
    weights += [(_A_MOVE, _A_MOVE, 8)] * can_pass
    return [
        Method(deepens, *row) for deepens in (True, False)[: 1 + may_go_deep] for row in weights
    ]


def passing_bit(rules: Rules, layout: Layout) -> Array:
    """As a key. It is a field of two values that changes just when the turn does, or else 0.

    To flip it is to pass. The result may be no real position, but it is only used to order moves.
    """
    bits = set(_flags(layout.shape, 0))
    for p in sample_positions(rules, 60):
        for _, q in rules.expand(p).moves[:3]:
            if (before := layout.key(p)) is not None and (after := layout.key(q)) is not None:
                passes = rules.turn(p) != rules.turn(q)
                bits = {bit for bit in bits if (before ^ after) >> bit & 1 == passes}
    return (
        arrays.from_ints([1 << min(bits) if bits else 0], layout.words).view(np.int64).reshape(-1)
    )


def _flags(shape: Shape, lowest: int) -> Iterator[int]:
    if isinstance(shape, Record):
        for field, offset in shape.placed:
            yield from _flags(field, lowest + offset)
    elif shape.count == 2:
        yield lowest
