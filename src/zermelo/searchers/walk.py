"""One pass of minimax or alpha-beta: depth first, from left to right, cutting on equality.

Beside the textbook's value, each node gets bounds that owe nothing to an estimate: whatever was
cut off, or lies past the horizon, or was not reached in time, counts as anything that the game can
pay. The stack is a list, because a tree may be deeper than Python's own.

A reward is carried down to the leaves, so every value is a total from the root.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from zermelo.model.numbers import plus, probabilities
from zermelo.model.rules import Rules
from zermelo.model.types import CHANCE, FIRST, Expansion, Move, Payoff, Position
from zermelo.searchers.path import Leaf, Path
from zermelo.searchers.trace import Trace

# A value, and then what breaks a tie: the ply of the end, negated if the first player wins there.
Score = tuple[Payoff, float]
Window = tuple[Score, Score]
_Line = tuple[Move, Any] | None  # a move, and the rest of the line

FULL_WINDOW: Window = (-math.inf, -math.inf), (math.inf, math.inf)


class Found(NamedTuple):
    score: Score
    lower: Score
    upper: Score
    line: _Line = None  # that leads to `score`
    sure_line: _Line = None  # on which each player goes for the best that is proved


@dataclass
class Walk:
    rules: Rules
    depth: int | None
    cuts: bool
    estimate: Callable[[Position], Payoff]  # for the horizon
    payoffs: tuple[Payoff, Payoff]  # the least and the greatest
    must_stop: Callable[[], bool]  # asked before each node but the root
    with_distances: bool = False
    nodes: int = 0
    leaves: int = 0
    stopped: bool = False  # if so, only the bounds and the sure line mean anything
    met_rewards: bool = False

    def run(
        self, root: Position, window: Window = FULL_WINDOW, trace: Trace | None = None
    ) -> Found:
        path, position = Path(self.rules, self.depth), root
        stack: list[_Node] = []
        paid: Payoff = 0
        scorings = 0
        while True:
            self.nodes += 1
            expansion, leaf = path.look(position, scorings)
            if trace:
                trace.window = window[0][0], window[1][0]
            if leaf is None:
                path.enter(position, expansion.turn, scorings)
                kind = _Chance if expansion.turn == CHANCE else _Choice
                stack.append(kind(expansion, window, trace))
                stack[-1].before = paid, scorings
            else:
                found = self._leaf(position, expansion, leaf, len(stack), paid)
                if trace:
                    trace.value = found.score[0]
                if not stack:
                    return found
                stack[-1].take(found)
            while self._is_done(node := stack[-1]):
                found = node.finish(self._unknown(len(stack)))
                stack.pop()
                path.leave()
                if not stack:
                    return found
                stack[-1].take(found)
            position, (paid, scorings) = node.moves[node.tried][1], node.before
            if node.expansion.rewards:
                reward, self.met_rewards = node.expansion.rewards[node.tried] or 0, True
                paid, scorings = plus(paid, reward), scorings + bool(reward)
            window = node.window if self.cuts else FULL_WINDOW
            trace = node.trace and node.trace.children[node.tried]

    def _is_done(self, node: "_Node") -> bool:
        if node.tried == len(node.moves) or (self.cuts and node.window[0] >= node.window[1]):
            return True
        self.stopped = self.stopped or self.must_stop()
        return self.stopped

    def _leaf(
        self, position: Position, expansion: Expansion, leaf: Leaf, ply: int, paid: Payoff
    ) -> Found:
        self.leaves += 1
        if leaf == "horizon":
            guess = plus(paid, self.estimate(position))
            return Found(self._score(guess, ply + 1), *self._unknown(ply + 1))
        score = self._score(paid if expansion.payoff is None else plus(paid, expansion.payoff), ply)
        return Found(score, score, score)

    def _unknown(self, ply: int) -> Window:
        """The bounds on play that ends at `ply` or later."""
        return self._score(self.payoffs[0], ply), self._score(self.payoffs[1], ply)

    def _score(self, value: Payoff, ply: int) -> Score:
        return value, ((value < 0) - (value > 0)) * ply if self.with_distances else 0


class _Node:
    """A position whose moves are being tried. `window` is the one for its next move."""

    def __init__(self, expansion: Expansion, window: Window, trace: Trace | None) -> None:
        self.expansion, self.moves, self.trace = expansion, expansion.moves, trace
        self.window, self.tried = window, 0
        self.before: tuple[Payoff, int] = 0, 0  # the rewards on the way here, and their count

    def take(self, found: Found) -> None:
        """Take in what the next move leads to."""
        raise NotImplementedError

    def finish(self, unknown: Window) -> Found:
        """`unknown` bounds each move that was not tried."""
        found = self._result(unknown)
        if self.trace:
            self.trace.value = found.score[0]
        return found

    def _result(self, unknown: Window) -> Found:
        raise NotImplementedError


class _Choice(_Node):
    _best: Found | None = None

    def take(self, found: Found) -> None:
        move, best, (alpha, beta) = self.moves[self.tried][0], self._best, self.window
        self.tried += 1
        if self.expansion.turn == FIRST:
            better = best is None or found.score > best.score
            surer = best is None or found.lower > best.lower
            self.window = max(alpha, found.score), beta
        else:
            better = best is None or found.score < best.score
            surer = best is None or found.upper < best.upper
            self.window = alpha, min(beta, found.score)
        best = best or found
        self._best = Found(
            found.score if better else best.score,
            *self._either(best, found.lower, found.upper),
            (move, found.line) if better else best.line,
            (move, found.sure_line) if surer else best.sure_line,
        )

    def _result(self, unknown: Window) -> Found:
        if (best := self._best) is None:
            return Found((0, 0), *unknown)
        if self.tried == len(self.moves):
            return best
        return Found(best.score, *self._either(best, *unknown), best.line, best.sure_line)

    def _either(self, best: Found, lower: Score, upper: Score) -> Window:
        choose = max if self.expansion.turn == FIRST else min
        return choose(best.lower, lower), choose(best.upper, upper)


class _Chance(_Node):
    def __init__(self, expansion: Expansion, window: Window, trace: Trace | None) -> None:
        super().__init__(expansion, FULL_WINDOW, trace)  # a mean needs every value exactly
        self._outcomes: list[Found] = []

    def take(self, found: Found) -> None:
        self._outcomes.append(found)
        self.tried += 1

    def _result(self, unknown: Window) -> Found:
        outcomes = self._outcomes + [Found((0, 0), *unknown)] * (len(self.moves) - self.tried)
        chances = probabilities(self.expansion.weights)

        def mean(scores: list[Score]) -> Score:
            if infinite := [score for score in scores if score[0] in (-math.inf, math.inf)]:
                return infinite[0]
            return sum(p * Fraction(value) for p, (value, _) in zip(chances, scores)), 0

        return Found(
            mean([found.score for found in outcomes]),
            mean([found.lower for found in outcomes]),
            mean([found.upper for found in outcomes]),
        )


def moves_of(line: _Line) -> Iterator[Move]:
    while line:
        move, line = line
        yield move
