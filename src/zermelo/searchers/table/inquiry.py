"""What is known of one position, as its search goes on. Any number of threads may add to it."""

import math
import threading
from typing import NamedTuple

from zermelo.model.errors import ZermeloError
from zermelo.model.types import Move, Position
from zermelo.searchers.table.scale import INFINITY, Score

_GROWTH, _FEW_NODES = 12, 100


class Line(NamedTuple):
    """Best play for a score, and the position where it stops."""

    score: Score
    moves: tuple[Move, ...]
    last: Position
    depth: int


class Inquiry:
    def __init__(self, position: Position, turn: int, winner_only: bool = False) -> None:
        self.position, self.side, self.winner_only = position, 1 - 2 * turn, winner_only
        self.low: Score = (-INFINITY, 0)  # proved
        self.high: Score = (INFINITY, 0)
        self.safest = -1  # the place of the move that guarantees the mover's own bound
        self.hopeful = 0  # and of the last one to make a cut, sure or not
        self.horizon = 0  # the deepest that has been searched in full
        self.next_horizon, self._nodes_at_horizon = 1, 0
        self.proof: Line | None = None
        self.estimate: Line | None = None
        self.error: ZermeloError | None = None
        self.repeats = False  # whether a position was met twice in one line
        self.is_over = False  # whether the task in hand can do no more
        self.nodes = self.leaves = 0
        self.seconds = 0.0
        self.lock = threading.Lock()

    @property
    def is_settled(self) -> bool:
        has_winner = self.low[0] > 0 or self.high[0] < 0
        return self.low == self.high or (self.winner_only and has_winner)

    def reach(self, horizon: int) -> None:
        """A horizon is done. Choose the next to cost some times as much, by the growth so far."""
        with self.lock:
            if horizon > self.horizon:
                growth = math.log((self.nodes + _FEW_NODES) / (self._nodes_at_horizon + _FEW_NODES))
                plies = (horizon - self.horizon) * math.log(_GROWTH) / max(growth, 0.01)
                self.next_horizon = horizon + max(min(round(plies), horizon), 1)
                self.horizon, self._nodes_at_horizon = horizon, self.nodes

    def likeliest(self) -> int:
        """The best move that is known, without a proof."""
        own = self.low if self.side > 0 else self.high
        return self.safest if self.safest >= 0 and self.side * own[0] >= 0 else self.hopeful

    def take_estimate(self, other: "Inquiry") -> None:
        self.estimate, self.error = other.estimate, other.error
        self.nodes, self.leaves = self.nodes + other.nodes, self.leaves + other.leaves

    def prove(self, score: Score, cut: Score, move: int) -> None:
        with self.lock:
            is_news = self.low < score if score > cut else score < self.high
            if is_news and move >= 0:
                self.safest = move
            if is_news:
                self.low, self.high = (score, self.high) if score > cut else (self.low, score)
