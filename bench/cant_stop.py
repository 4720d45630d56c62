"""A small Can't Stop: two dice name a column each, and a runner climbs one of the two."""

from collections import Counter
from itertools import product
from typing import NamedTuple

import zermelo

COLUMNS, RUNNERS, TO_WIN = 4, 2, 2
ROLLING, CHOOSING = -1, -2
NOWHERE = (0,) * COLUMNS
ROLLS = list(Counter(tuple(sorted(dice)) for dice in product(range(COLUMNS), repeat=2)).items())


class Position(NamedTuple):
    mine: tuple
    theirs: tuple
    runners: tuple
    roll: int
    turn: int


class CantStop(zermelo.Game):
    def __init__(self, heights=(2, 2, 2, 2)):
        self.heights = heights

    def start(self):
        return Position(NOWHERE, NOWHERE, NOWHERE, ROLLING, 0)

    def turn(self, p):
        return p.turn

    def payoff(self, p):
        won = sum(step == height for step, height in zip(p.theirs, self.heights))
        return self.loss(p) if won >= TO_WIN else None

    def outcomes(self, p):
        if p.roll == ROLLING:
            for number, (dice, weight) in enumerate(ROLLS):
                yield dice, p._replace(roll=number), weight

    def moves(self, p):
        if p.roll == CHOOSING:
            yield "roll", p._replace(roll=ROLLING)
            climbed = tuple(step + run for step, run in zip(p.mine, p.runners))
            yield "stop", Position(p.theirs, climbed, NOWHERE, ROLLING, 1 - p.turn)
            return
        is_bust = True
        for column in ROLLS[p.roll][0]:
            if self.may_climb(p, column):
                is_bust = False
                runners = tuple(run + (at == column) for at, run in enumerate(p.runners))
                yield f"column {column + 1}", p._replace(runners=runners, roll=CHOOSING)
        if is_bust:
            yield "bust", Position(p.theirs, p.mine, NOWHERE, ROLLING, 1 - p.turn)

    def may_climb(self, p, column):
        highest = max(p.theirs[column], p.mine[column] + p.runners[column])
        has_runner = p.runners[column] or sum(run > 0 for run in p.runners) < RUNNERS
        return highest < self.heights[column] and has_runner
