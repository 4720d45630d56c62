"""Hypergammon: backgammon with one to three checkers each, here without the doubling cube.

A win pays 1, a gammon 2 and a backgammon 3. The first player begins with an ordinary roll, which
may be a double. Each side counts its own points: a checker enters from the bar at 25, and is borne
off to 0.

The tests compare every value with the database that GNU Backgammon's `makehyper` writes.
"""

from typing import NamedTuple

import zermelo

BAR, HOME = 25, 6
NOT_ROLLED = (0, 0)


class Position(NamedTuple):
    player: int
    mine: tuple  # the points of the player whose turn it is, in order
    theirs: tuple
    dice: tuple = NOT_ROLLED


def step(mine, theirs, checker, die):
    """Both sides' points after one checker has moved by one die, or None if it may not."""
    point, last = mine[checker], mine[-1]
    if point == 0 or (last == BAR and point != BAR) or (checker and mine[checker - 1] == point):
        return None
    target = max(point - die, 0)
    if target == 0 and (last > HOME or (die > point and point != last)):
        return None
    if target and theirs.count(BAR - target) > 1:
        return None
    mine = tuple(sorted(target if i == checker else x for i, x in enumerate(mine)))
    return mine, tuple(sorted(BAR if target and x == BAR - target else x for x in theirs))


def plays(sides, dice):
    """Where the dice lead in this order, as far as they can be played; and how many that is."""
    reached, played = [sides], 0
    for die in dice:
        following = []
        for mine, theirs in reached:
            for checker in range(len(mine)):
                after = step(mine, theirs, checker, die)
                if after is not None and after not in following:
                    following.append(after)
        if not following:
            break
        reached, played = following, played + 1
    return reached, played


class Hypergammon(zermelo.Symmetries, zermelo.Game):
    def __init__(self, checkers=2):
        self.home = tuple(range(BAR - checkers, BAR))

    def start(self):
        return Position(0, self.home, self.home)

    def turn(self, p):
        return p.player

    def payoff(self, p):
        if any(p.theirs):
            return None
        stake = 1 if p.mine[0] == 0 else 2 if p.mine[-1] < BAR - HOME else 3
        return stake * self.loss(p)

    def outcomes(self, p):
        if p.dice == NOT_ROLLED:
            for high in range(1, 7):
                for low in range(1, high + 1):
                    yield (high, low), p._replace(dice=(high, low)), 1 if high == low else 2

    def moves(self, p):
        """A move is named by the points that it leaves. Both dice must be used, or the higher."""
        sides, (high, low) = (p.mine, p.theirs), p.dice
        reached, played = plays(sides, [high] * 4 if high == low else [high, low])
        if high != low:
            others, count = plays(sides, [low, high])
            if count > played:
                reached = others
            elif count == played == 2:
                reached += [after for after in others if after not in reached]
        for mine, theirs in reached:
            yield (mine, theirs), Position(1 - p.player, theirs, mine)

    def images(self, p):
        return p, p._replace(player=1 - p.player)
