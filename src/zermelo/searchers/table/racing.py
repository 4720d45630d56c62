"""Choosing a method by trial. Each solves the same positions, from the ends of random games."""

import random
import time
from contextlib import suppress
from functools import partial

from zermelo.model.errors import ZermeloError
from zermelo.model.random_play import LONGEST_PLAYOUT
from zermelo.model.types import Position
from zermelo.searchers.table import stack
from zermelo.searchers.table.deepening import settle
from zermelo.searchers.table.inquiry import Inquiry
from zermelo.searchers.table.methods import METHODS, Method
from zermelo.searchers.table.walker import Commons, Walker

# The first heat is after so many seconds, and the next whenever the search is so many times older.
_FIRST_HEAT, _HEAT_EVERY, _HEAT_SHARE, _SHORTEST_HEAT = 0.15, 4, 0.05, 0.3
_STRIDE, _TRIALS = 3, 6  # plies between two positions; how many of the largest a heat should hold
_LEAST_SECONDS, _NODES_AT_A_TIME = 0.01, 1 << 12
_UNFINISHED = 4  # times the work so far
# What saves nodes on a small position saves more on a large one, so nodes count beside the time.
_NODES_POWER = 0.25
# Handicaps. Mobility adds little to a policy that has had time to learn. Where deepening is nearly
# as quick, it is safer, since it finds the short wins. A change of method loses work, and most
# if it goes back to deepening.
_MOBILITY, _TO_THE_END, _CHANGE, _BACK = 1.4, 1.8, 1.3, 3.0
# A small position is often won in a few moves when a large one is not. So after this many seconds
# of deepening the other kind has a turn. A turn ends when its kind has had some times as long.
_DEEPENING_SECONDS, _TURN = 12, 4


class _Runner:
    def __init__(self, method: Method) -> None:
        self.method, self.seconds, self.nodes = method, 0.0, 0
        self.walker: Walker | None = None

    @property
    def cost(self) -> float:
        handicap = _MOBILITY**self.method.mobility * (1 if self.method.deepens else _TO_THE_END)
        return float(handicap * self.seconds * (self.nodes + 1) ** _NODES_POWER)

    def solve(self, commons: Commons, inquiry: Inquiry, most: float) -> tuple[float, int]:
        """The seconds and the nodes, or a guess at them if the time ran out."""
        walker = self.walker = self.walker or Walker(commons.apart(self.method), _NODES_AT_A_TIME)
        state, began = walker.state, time.thread_time()
        before = int(state[stack.NODES])
        for _ in settle(inquiry, walker):
            walker.commons.table.make_room(int(state[stack.STORED]))
            if time.thread_time() > began + most:
                break
        penalty = 1 if inquiry.is_settled else _UNFINISHED
        return penalty * (time.thread_time() - began), penalty * (int(state[stack.NODES]) - before)


class Race:
    """It is run in heats. The runners keep their times from one to the next."""

    def __init__(self, commons: Commons) -> None:
        self._commons, self._random, self._began = commons, random.Random(0), time.monotonic()
        self._runners = [_Runner(method) for method in METHODS]
        self.leader: Method | None = None
        self._next_heat, self._last_call = _FIRST_HEAT, self._began
        self._spent = {True: 0.0, False: 0.0}  # by whether it deepened

    def move_to(self, commons: Commons) -> None:
        """The keys have changed. A race that has a leader goes on."""
        self._commons = commons
        for runner in self._runners:
            runner.walker = None
        if not self.leader:
            self._began = self._last_call = time.monotonic()

    def concede(self, method: Method, seconds: float) -> None:
        """It led an earlier race, in a search that had run for so long."""
        self.leader, self._next_heat = method, max(seconds, _FIRST_HEAT)

    def method_for(self, large: Inquiry, seconds_left: float) -> Method:
        """Call it between rounds. It runs a heat if one is due."""
        now, deepens = time.monotonic(), self._commons.method.deepens
        self._spent[deepens] += now - self._last_call
        self._last_call = now
        age = min(large.seconds, now - self._began)
        seconds = max(_HEAT_SHARE * age, _SHORTEST_HEAT)
        if age > self._next_heat and 3 * seconds < seconds_left:
            # Memory may be short. A fault in the rules is left for the search to meet, if it does.
            with suppress(ZermeloError):
                self._heat(large, seconds)
            self._next_heat = _HEAT_EVERY * (age + seconds)
        if not self.leader:
            return Method()
        is_turn_over = self._spent[deepens] > _TURN * self._spent[not deepens]
        is_long = self.leader.deepens and min(age, self._spent[True]) > _DEEPENING_SECONDS
        if is_long and not large.repeats and deepens == is_turn_over:
            others = (one for one in self._runners if not one.method.deepens)
            return min(others, key=lambda one: one.cost).method
        return self.leader

    def _heat(self, large: Inquiry, seconds: float) -> None:
        commons = self._commons
        commons.study(large.position)
        deadline = time.monotonic() + seconds
        runners = [one for one in self._runners if one.method.deepens or not large.repeats]
        most = seconds * commons.work.threads / (len(runners) * _TRIALS)
        while time.monotonic() < deadline:
            for position in self._random_game(large.position, deadline)[::-_STRIDE]:
                trial = partial(self._trial, position, large.winner_only, most)
                results = commons.work.map(trial, runners)
                commons.work.advance()
                if (least := min(taken for taken, _ in results)) > _UNFINISHED * most:
                    break
                for runner, (taken, nodes) in zip(runners, results):
                    runner.seconds, runner.nodes = runner.seconds + taken, runner.nodes + nodes
                if least > most / 4 or time.monotonic() > deadline:
                    break
        methods = [one.method for one in runners]
        held = self.leader if self.leader in methods else methods[0]

        def cost(runner: _Runner) -> float:
            is_upheaval = self.leader and runner.method.deepens and not held.deepens
            return runner.cost * (_BACK if is_upheaval else 1 if runner.method == held else _CHANGE)

        is_measured = min(one.seconds for one in runners) > _LEAST_SECONDS
        self.leader = min(runners, key=cost).method if is_measured else held

    def _trial(
        self, position: Position, winner_only: bool, most: float, runner: _Runner
    ) -> tuple[float, int]:
        rules = self._commons.scanner.rules
        with rules.lock:
            inquiry = Inquiry(position, rules.turn(position), winner_only)
        return runner.solve(self._commons, inquiry, most)

    def _random_game(self, position: Position, deadline: float) -> list[Position]:
        """Without its end."""
        rules, line = self._commons.scanner.rules, list[Position]()
        with rules.lock, suppress(ZermeloError):
            while len(line) < LONGEST_PLAYOUT and (moves := rules.expand(position).moves):
                line.append(position)
                position = self._random.choice(moves)[1]
                if time.monotonic() > deadline:
                    return []
        return line
