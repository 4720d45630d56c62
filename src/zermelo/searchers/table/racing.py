"""Choosing a method by trial. Each solves the same positions, from the ends of random games."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from zermelo.model.errors import ZermeloError
from zermelo.model.random_play import LONGEST_PLAYOUT
from zermelo.model.types import Position
from zermelo.searchers.table import stack
from zermelo.searchers.table.inquiry import Inquiry
from zermelo.searchers.table.methods import Method, methods
from zermelo.searchers.table.walker import Commons, Pausing, Walker

Task = Callable[[Inquiry, Walker], Pausing[None]]

_STRIDE, _TRIALS = 3, 6  # plies between two positions; how many of the largest a race should hold
_FAR_BEHIND, _LEAST_SECONDS = 4, 0.01
# What saves nodes on a small position saves more on a large one, so nodes count beside the time.
_NODES_POWER = 0.5


class _Runner:
    def __init__(self, commons: Commons, method: Method) -> None:
        self.method, self._walker = method, Walker(commons.apart(method))
        self.seconds, self.nodes = 0.0, 0

    @property
    def cost(self) -> float:
        return float(self.seconds * (self.nodes + 1) ** _NODES_POWER)

    def solve(self, task: Task, inquiry: Inquiry, most: float) -> tuple[float, int]:
        """The seconds and the nodes, doubled if the time ran out."""
        state, began = self._walker.state, time.thread_time()
        before = int(state[stack.NODES])
        for _ in task(inquiry, self._walker):
            self._walker.commons.table.make_room(int(state[stack.STORED]))
            if time.thread_time() > began + most:
                break
        penalty = 1 if inquiry.is_settled else 2
        return penalty * (time.thread_time() - began), penalty * (int(state[stack.NODES]) - before)


def race(commons: Commons, task: Task, large: Inquiry, seconds: float) -> Method:
    """The method that looks best for a large position. The race takes about so many seconds."""
    try:
        commons.study(large.position)
    except ZermeloError:  # a fault in the rules is left for the search to meet, if it does
        return commons.method
    scanner, work, deadline = commons.scanner, commons.work, time.monotonic() + seconds
    entrants = methods(bool(commons.passing.any()), not large.repeats)
    runners, choose = [_Runner(commons, one) for one in entrants], random.Random(large.nodes).choice

    def trial(position: Position, most: float, runner: _Runner) -> tuple[float, int]:
        with scanner.rules.lock:
            inquiry = Inquiry(position, scanner.rules.turn(position), large.winner_only)
        return runner.solve(task, inquiry, most)

    with suppress(ZermeloError):  # memory may be short, or the rules may fail at one of these
        while time.monotonic() < deadline and len(runners) > 1:
            for position in _random_game(commons, large.position, choose)[::-_STRIDE]:
                most = seconds * work.threads / (len(runners) * _TRIALS)
                results = work.map(partial(trial, position, most), runners)
                work.advance()
                if (least := min(taken for taken, _ in results)) > 2 * most:
                    break
                for runner, (taken, nodes) in zip(runners, results):
                    runner.seconds, runner.nodes = runner.seconds + taken, runner.nodes + nodes
                if least > most / 4 or time.monotonic() > deadline:
                    break
            best = min(runners, key=lambda one: one.cost)
            if best.seconds > _LEAST_SECONDS:
                runners = [one for one in runners if one.cost < _FAR_BEHIND * best.cost]
    best = min(runners, key=lambda one: one.cost)
    return best.method if best.seconds > _LEAST_SECONDS or len(runners) == 1 else commons.method


def _random_game(
    commons: Commons, position: Position, choose: Callable[..., Position]
) -> list[Position]:
    """Without its end. A fault in the rules is left for the search to meet, if it does."""
    rules, line = commons.scanner.rules, list[Position]()
    with rules.lock, suppress(ZermeloError):
        while len(line) < LONGEST_PLAYOUT and (moves := rules.expand(position).moves):
            line.append(position)
            position = choose(moves)[1]
    return line
