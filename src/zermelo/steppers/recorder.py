"""How rules become a graph: by running them in Python."""

import math
import sys
import time
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from zermelo.keys.boxing import GOES_ON, Boxes
from zermelo.keys.codec import Numbering
from zermelo.model.errors import ResourceError
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.steppers.batch import Batch
from zermelo.steppers.graph import GraphStepper
from zermelo.steppers.sharing import Row, Sharing

_LONGEST_INT = 1 << 20  # bits
_BETWEEN_WAVES = 32  # positions that are interpreted here, and timed


class Recorder:
    """Runs the rules in Python, once at each position, and writes down the graph."""

    def __init__(self, rules: Rules, work: Work) -> None:
        self._rules, self._work = rules, work
        self._roots: Iterable[Position] = rules.roots()
        self._boxes = Boxes()
        self._turn, self._payoff, self._first = array("B"), array("q"), array("q", [0])
        self._keys, self._sign, self._weight = array("Q"), array("b"), array("q")
        self._reward, self.numbering = array("q"), Numbering()
        self._layers, self._layer_end = list[int](), 0

    @property
    def arcs(self) -> int:
        """How many have been recorded so far."""
        return len(self._keys)

    def examples(self) -> list[Position]:
        """A few hundred of the positions met so far."""
        return self.numbering.positions[:: len(self.numbering) // 500 + 1]

    def add_roots(self, positions: Iterable[Position]) -> None:
        """A stepper that `record` gave must be gone before it is called again."""
        self._roots = chain(self._roots, positions)

    def record(self, arcs: float = math.inf, positions: float = math.inf) -> GraphStepper | None:
        """Go on to the end, or return None once there are more arcs or positions than these."""
        rules, numbering = self._rules, self.numbering
        rules.note_packing(False)
        self._work.begin("finding positions")
        self._work.advance(len(self._turn))
        sharing, is_whole = Sharing(rules, numbering, self._work), min(arcs, positions) == math.inf
        shared: Iterator[Row] = iter(())
        room_checked, count, seconds = 0, 0, 0.0  # the last two are of those interpreted here
        while len(self._keys) <= arcs and len(numbering) <= positions:
            if len(self._turn) == len(numbering) and not self._add_root():
                return self._stepper()
            if len(self._turn) == self._layer_end:
                self._layers.append(len(numbering) - self._layer_end)
                self._layer_end = len(numbering)
            if len(self._turn) % 1024 == 0:
                self._work.between_waves(self._layers)
            position = numbering.position(len(self._turn))
            if (row := next(shared, None)) is None:
                began = time.perf_counter()
                if (row := self._interpret(position, arcs)) is None:
                    return None
                count, seconds = count + 1, seconds + time.perf_counter() - began
                if is_whole and count % _BETWEEN_WAVES == 0:
                    shared = sharing.rows(len(self._turn) + 1, seconds / count)
            self._write(row)
            # A dict grows by building a table twice the size beside the old one. And positions
            # may grow themselves, even doubling with each move.
            if len(numbering) > room_checked + 4096 or _bytes_in(position) > 1 << 16:
                room_checked = len(numbering)
                _check_numbers(position, len(self._turn))
                growth = 4 * len(row.targets) * _bytes_in(numbering.positions[-1])
                self._work.require(64 * room_checked + growth)
        return None

    def _interpret(self, position: Position, most: float) -> Row | None:
        turn, payoff, moves, weights, rewards = expansion = self._rules.expand(position)
        if len(moves) > most:
            return None
        arcs = self._rules.arcs(position, expansion)
        targets = [self.numbering.add(arc.representative) for arc in arcs]
        return Row(turn, payoff, weights, rewards, targets, [arc.sign for arc in arcs])

    def _write(self, row: Row) -> None:
        if row.rewards or self._reward:
            self._reward.extend([GOES_ON] * (len(self._keys) - len(self._reward)))
            self._reward.extend(map(self._boxes.box, row.rewards or [None] * len(row.targets)))
        self._keys.extend(row.targets)
        self._sign.extend(row.signs)
        if self._rules.has_chance:
            self._weight.extend(map(self._boxes.box, row.weights or [None] * len(row.targets)))
        self._turn.append(row.turn)
        self._payoff.append(self._boxes.box(row.payoff))
        self._first.append(len(self._keys))
        self._work.advance(1)

    def _add_root(self) -> bool:
        known = len(self.numbering)
        for root in self._roots:
            self._work.advance()
            if self.numbering.add(self._rules.arc_to(root).representative) == known:
                return True
        return False

    def _stepper(self) -> GraphStepper:
        graph = Batch(
            turn=np.asarray(self._turn),
            payoff=np.asarray(self._payoff),
            first=np.asarray(self._first),
            keys=np.asarray(self._keys).reshape(-1, 1),
            sign=np.asarray(self._sign),
            weight=np.asarray(self._weight),
            reward=np.asarray(self._reward),
        )
        return GraphStepper(self.numbering, self._boxes, graph, self._work)


def _check_numbers(position: Position, found: int) -> None:
    """Nothing can interrupt one product of huge numbers, and they would fill any memory."""
    fields = position if isinstance(position, tuple) else (position,)
    if any(isinstance(field, int) and field.bit_length() > _LONGEST_INT for field in fields):
        raise ResourceError(
            f"Stopped after {found:,} positions: a number in one has passed the limit of "
            f"{_LONGEST_INT:,} bits. Look for a field that grows without end."
        )


def _bytes_in(position: Position) -> int:
    """Roughly, and quickly: the position, and its fields if they are few."""
    fields = position if isinstance(position, tuple) and len(position) <= 8 else ()
    return sys.getsizeof(position) + sum(map(sys.getsizeof, fields))
