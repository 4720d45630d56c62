"""Honest mistakes. Each class in MISTAKEN is a right game with one slip in it."""

import functools
import itertools
import random
from dataclasses import dataclass, field
from typing import NamedTuple

import zermelo

MISTAKEN = {}  # each class, with the right game and the name that an error must give


def mistaken(right, culprit):
    def register(cls):
        MISTAKEN[cls] = right, culprit
        return cls

    return register


class Stones(zermelo.Game):
    """Take 1 to 4 stones, but not as many as were just taken."""

    def __init__(self, heap=1500):
        self.heap = heap

    def start(self):
        return self.heap, 0, 0

    def turn(self, p):
        return p[2]

    def takes(self, heap, last):
        return [k for k in (1, 2, 3, 4) if k <= heap and k != last]

    def moves(self, p):
        for k in self.takes(p[0], p[1]):
            yield k, (p[0] - k, k, 1 - p[2])

    def stuck(self, p):
        return self.loss(p)


class Rook(zermelo.Game):
    """Move a token 1 to 3 squares left or down, but never on to the pit."""

    def __init__(self, x=70, y=70, pit=(2, 6)):
        self.x, self.y, self.pit = x, y, pit

    def start(self):
        return self.x, self.y, 0

    def turn(self, p):
        return p[2]

    def moves(self, p):
        x, y, turn = p
        for k in (1, 2, 3):
            for to in ((x - k, y), (x, y - k)):
                if min(to) >= 0 and to != self.pit:
                    yield to, (to[0], to[1], 1 - turn)

    def stuck(self, p):
        return self.loss(p)


class Partisan(zermelo.Game):
    """Take 1 or 2 stones. Among the last ten, the second player may take 3."""

    def start(self):
        return 3001, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        for k in (1, 2, 3):
            if k <= p[0] and (k < 3 or (p[1] == 1 and p[0] <= 10)):
                yield k, (p[0] - k, 1 - p[1])

    def stuck(self, p):
        return self.loss(p)


class Komi(zermelo.Game):
    """Whoever takes the last of the stones scores 1, and the first player gives half a point."""

    def start(self):
        return 3001, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        for k in (1, 2):
            if k <= p[0]:
                yield k, (p[0] - k, 1 - p[1])

    def stuck(self, p):
        return self.loss(p) - 0.5


class DiceRace(zermelo.Game):
    """Roll 1 or 2 in turn. The first player needs 40, and the second, who rolls later, 39."""

    def start(self):
        return 0, 0, 0

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        return self.loss(p) if p[1] >= 39 + p[2] else None

    def outcomes(self, p):
        for roll in (1, 2):
            yield roll, (p[1], p[0] + roll, 1 - p[2]), 1

    def moves(self, p):
        return ()


# Symmetries that are not.


@mistaken(Rook, "canonical")
class ForgetsThePit(Rook):
    def canonical(self, p):
        return min(p[0], p[1]), max(p[0], p[1]), p[2]


@mistaken(Rook, "canonical")
class ImagesForgetThePit(zermelo.Symmetries, Rook):
    def images(self, p):
        return p, (p[1], p[0], p[2])


@mistaken(Partisan, "canonical")
class SwapsUnlikeSides(Partisan):
    def canonical(self, p):
        return p[0], 0


@mistaken(Komi, "canonical")
class SwapsSidesWithKomi(Komi):
    def canonical(self, p):
        return p[0], 0


@mistaken(DiceRace, "canonical")
class SwapsUnlikeGoals(DiceRace):
    def canonical(self, p):
        return p[0], p[1], 0


@mistaken(Stones, "canonical")
class ForgetsTheLastTakeNearTheEnd(Stones):
    def canonical(self, p):
        return p[0], p[1] if p[0] > 4 else 0, p[2]


@mistaken(Stones, "canonical")
class KeepsTheWinnerButNotTheDistance(Stones):
    def canonical(self, p):
        return p[0] - 5 if 20 <= p[0] < 25 else p[0], p[1], p[2]


# Hooks that promise too much.


@mistaken(Rook, "candidates")
class OnlyShortMovesAtFirst(zermelo.SearchHooks, Rook):
    def candidates(self, p):
        for move, q in self.moves(p):
            if p[0] + p[1] < 30 or p[0] + p[1] - q[0] - q[1] < 3:
                yield move, q, 0


@mistaken(Partisan, "bounds")
class BoundsOfTheImpartialGame(zermelo.SearchHooks, Partisan):
    def bounds(self, p):
        value = self.win(p) if p[0] % 3 else self.loss(p)
        return (value, value) if p[0] > 100 else (None, None)


@mistaken(Rook, "bounds")
class BoundsWithoutThePit(zermelo.SearchHooks, Rook):
    def bounds(self, p):
        if p[0] + p[1] > 40 and p[0] % 4 == p[1] % 4:
            exact = self.loss(p), (p[0] + p[1]) // 4
            return exact, exact
        return None, None


@mistaken(Stones, "slot")
class SlotCapsTheLastTake(zermelo.DenseTables, Stones):
    def tables(self):
        return {0: 10 * self.heap + 10}

    def slot(self, p):
        return (p[0] * 5 + (p[1] if p[0] > 8 else min(p[1], 1))) * 2 + p[2]

    def position_at(self, tier, slot):
        return slot // 10, slot // 2 % 5, slot % 2


class Ladder(Rook):
    """From one square, a ladder leads nearly to the corner."""

    def __init__(self):
        super().__init__(100, 100)

    def moves(self, p):
        yield from super().moves(p)
        if p[:2] == (13, 41):
            yield (4, 4), (4, 4, 1 - p[2])


@mistaken(Ladder, "unmoves")
class UnmovesForgetTheLadder(zermelo.DenseTables, Ladder):
    def tables(self):
        return {0: 2 * 101 * 101}

    def slot(self, p):
        return 2 * (101 * p[0] + p[1]) + p[2]

    def position_at(self, tier, slot):
        return slot // 2 // 101, slot // 2 % 101, slot % 2

    def unmoves(self, p):
        x, y, turn = p
        for k in (1, 2, 3):
            for before in ((x + k, y), (x, y + k)):
                if max(before) <= 100 and (x, y) != self.pit:
                    yield before[0], before[1], 1 - turn


# Positions that are equal, and play differently.


@dataclass(frozen=True)
class Uncompared:
    heap: int
    last: int = field(compare=False)
    turn: int


class Wrapping(Stones):
    """Stones, with its positions in another form."""

    def start(self):
        return self.wrap(self.heap, 0, 0)

    def turn(self, p):
        return self.unwrap(p)[2]

    def moves(self, p):
        for move, q in super().moves(self.unwrap(p)):
            yield move, self.wrap(*q)


@mistaken(Stones, "compare=False")
class FieldIsNotCompared(Wrapping):
    wrap = Uncompared

    def unwrap(self, p):
        return p.heap, p.last, p.turn


class FirstsTurn(NamedTuple):
    heap: int
    last: int


class SecondsTurn(NamedTuple):
    heap: int
    last: int


@mistaken(Stones, "class")
class TurnIsTheClass(Wrapping):
    def wrap(self, heap, last, turn):
        return (SecondsTurn if turn else FirstsTurn)(heap, last)

    def unwrap(self, p):
        return p.heap, p.last, int(isinstance(p, SecondsTurn))


class Tagged(tuple):
    last = 0


@mistaken(Stones, "last")
class AttributeOnATuple(Wrapping):
    def wrap(self, heap, last, turn):
        p = Tagged((heap, turn))
        p.last = last
        return p

    def unwrap(self, p):
        return p[0], p.last, p[1]


class Printed:
    def __init__(self, heap, last, turn):
        self.heap, self.last, self.turn = heap, last, turn

    def __repr__(self):
        return f"{self.heap} stones" + f", not {self.last}" * (self.heap > 9) + f", {self.turn}"

    def __eq__(self, other):
        return repr(self) == repr(other)

    def __hash__(self):
        return hash(repr(self))


@mistaken(Stones, "__eq__")
class ComparedAsText(FieldIsNotCompared):
    wrap = Printed


# Rules that depend on more than the position.


@mistaken(Stones, "_TAKES")
class GlobalMemo(Stones):
    def takes(self, heap, last):
        key = heap if heap < 10 else (heap, last)
        if key not in _TAKES:
            _TAKES[key] = super().takes(heap, last)
        return _TAKES[key]


_TAKES = {}


@mistaken(Stones, "default")
class MemoInADefault(Stones):
    def takes(self, heap, last, memo={}):  # noqa: B006
        return memo.setdefault((min(heap, 3), last), super().takes(heap, last))


@mistaken(Stones, "position alone")
class CacheReadsSelf(Stones):
    def takes(self, heap, last):
        self.last = last
        return self.cached(heap)

    @functools.cache  # noqa: B019
    def cached(self, heap):
        return super().takes(heap, self.last)


@mistaken(Stones, "position alone")
class LastTakeIsOnSelf(Stones):
    last = 0

    def moves(self, p):
        for k in self.takes(p[0], self.last if p[0] < 10 else p[1]):
            yield k, (p[0] - k, k, 1 - p[2])
        self.last = p[1]


@mistaken(Stones, "position alone")
class MoveLimitIsOnSelf(Stones):
    played = 0

    def payoff(self, p):
        self.played += 1
        return 0 if self.played > 10_000 else None


@mistaken(Stones, "position alone")
class RepetitionIsOnSelf(Stones):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def payoff(self, p):
        if p[0] < 10 and (p[0], p[2]) in self.seen:
            return 0
        self.seen.add((p[0], p[2]))
        return None


@mistaken(Stones, "position alone")
class TieIsBrokenAtRandom(Stones):
    def stuck(self, p):
        return random.choice([1, -1]) if p[1] > 1 else self.loss(p)


@mistaken(Stones, "position alone")
class OneRareEventIsRandom(Stones):
    def __init__(self):
        super().__init__()
        self.die = random.Random(1)

    def payoff(self, p):
        return 0 if p == (30, 1, 0) and self.die.randrange(20) == 0 else None


@mistaken(Stones, "position alone")
class CachedListIsChanged(Stones):
    def takes(self, heap, last):
        takes = _takes_up_to(min(heap, 4)) if heap < 4 else [1, 2, 3, 4]
        if last in takes:
            takes.remove(last)
        return takes


@functools.cache
def _takes_up_to(most):
    return list(range(1, most + 1))


@mistaken(Stones, "position alone")
class GeneratorIsUsedUp(Stones):
    def __init__(self):
        super().__init__()
        self.small_takes = (k for k in (1, 2, 3))

    def takes(self, heap, last):
        return [k for k in (self.small_takes if heap == 3 else (1, 2, 3, 4)) if last != k <= heap]


@mistaken(Stones, "position alone")
class TurnComesFromACycle(Stones):
    def __init__(self):
        super().__init__()
        self.players = itertools.cycle([0, 1])

    def moves(self, p):
        for k in self.takes(p[0], p[1]):
            yield k, (p[0] - k, k, next(self.players) if p[0] < 6 else 1 - p[2])


# A wrapped position.


@mistaken(Stones, "win() or loss()")
class JudgesTheInnerPosition(Stones):
    def start(self):
        return super().start(), 0, 0

    def turn(self, p):
        return p[0][2] if isinstance(p[0], tuple) else p[0]

    def moves(self, p):
        for move, q in super().moves(p[0]):
            yield move, (q, 0, 0)

    def stuck(self, p):
        return super().stuck(p[0])
