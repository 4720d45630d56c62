"""One game with cycles, its position written in each of the ways that people write one.

Pieces stand on a ring. One steps to a free neighbour, or jumps an enemy and takes it.
"""

import copy
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

import zermelo

START = (1, 1, 0, 2, 0, 2, 0)
SIZE = len(START)


class Ring(zermelo.Game):
    """On tuples. The others say how to `make`, `read` and `change` their own positions."""

    def make(self, cells, mover):
        return tuple(cells), mover

    def read(self, p):
        return p

    def change(self, p, cells, mover):
        return self.make(cells, mover)

    def start(self):
        return self.make(START, 0)

    def turn(self, p):
        return self.read(p)[1]

    def stuck(self, p):
        return self.loss(p)

    def pieces(self, p):
        cells, mover = self.read(p)
        return [at for at in range(SIZE) if cells[at] == mover + 1]

    def moves(self, p):
        before, mover = self.read(p)
        for at in self.pieces(p):
            for step in (1, -1):
                cells, near, far = list(before), (at + step) % SIZE, (at + 2 * step) % SIZE
                to = far if cells[near] == 2 - mover else near
                if cells[to] == 0:
                    cells[at], cells[near], cells[to] = 0, 0, mover + 1
                    yield f"{at}-{to}", self.change(p, cells, 1 - mover)


class Lists(Ring):
    """It changes the position that it was given, and yields that again and again."""

    def make(self, cells, mover):
        return [list(cells), mover]

    def read(self, p):
        return tuple(p[0]), p[1]

    def change(self, p, cells, mover):
        p[0][:], p[1] = cells, mover
        return p


class Dicts(Ring):
    def make(self, cells, mover):
        return {"pieces": {at: cells[at] for at in range(SIZE) if cells[at]}, "mover": mover}

    def read(self, p):
        return [p["pieces"].get(at, 0) for at in range(SIZE)], p["mover"]


class Sets(Ring):
    """Its moves come in the order of a set."""

    kind = set

    def make(self, cells, mover):
        first = self.kind((at // 3, at % 3) for at in range(SIZE) if cells[at] == 1)
        return first, self.kind((at // 3, at % 3) for at in range(SIZE) if cells[at] == 2), mover

    def read(self, p):
        places = [(at // 3, at % 3) for at in range(SIZE)]
        return [1 if at in p[0] else 2 if at in p[1] else 0 for at in places], p[2]

    def pieces(self, p):
        return [3 * row + column for row, column in p[p[2]]]


class Frozensets(Sets):
    kind = frozenset


class Arrays(Ring):
    def make(self, cells, mover):
        return np.array([*cells, mover], dtype=float)

    def read(self, p):
        return [int(cell) for cell in p[:SIZE]], int(p[SIZE])


class Pair(tuple):
    def mover(self):
        return self[1]


class TupleSubclass(Ring):
    def make(self, cells, mover):
        return Pair((list(cells), mover))

    def read(self, p):
        return p[0], p.mover()


@dataclass
class Record:
    cells: list = field(default_factory=list)
    mover: int = 0


class Dataclass(Ring):
    def make(self, cells, mover):
        return Record(list(cells), mover)

    def read(self, p):
        return p.cells, p.mover


class Board:
    def __init__(self, cells):
        self.cells = np.array(cells, dtype=np.int8)


class State:
    def __init__(self, cells, mover):
        self.board, self.status = Board(cells), SimpleNamespace(mover=mover)


class Objects(Ring):
    def make(self, cells, mover):
        return State(cells, mover)

    def read(self, p):
        return p.board.cells.tolist(), p.status.mover

    def change(self, p, cells, mover):
        after = copy.deepcopy(p)
        after.board.cells[:], after.status.mover = cells, mover
        return after


class Player:
    def __init__(self, number):
        self.number, self.cells = number, set()


class Table:
    """`mover` is one of `players`, and must stay so."""

    def __init__(self, cells, mover):
        self.players = [Player(0), Player(1)]
        self.mover = self.players[mover]
        for at in range(SIZE):
            if cells[at]:
                self.players[cells[at] - 1].cells.add(at)


class Aliases(Ring):
    def make(self, cells, mover):
        return Table(cells, mover)

    def read(self, p):
        first, second = p.players
        cells = [1 if at in first.cells else 2 * (at in second.cells) for at in range(SIZE)]
        return cells, 0 if p.mover is first else 1


class Noted:
    """Its `==` ignores the last move."""

    def __init__(self, cells, mover):
        self.cells, self.mover, self.last = list(cells), mover, None

    def __eq__(self, other):
        return (self.cells, self.mover) == (other.cells, other.mover)


class OwnEquality(Dataclass):
    def make(self, cells, mover):
        return Noted(cells, mover)

    def change(self, p, cells, mover):
        after = Noted(cells, mover)
        after.last = next(at for at in range(SIZE) if cells[at] and not p.cells[at])
        return after


STYLES = Lists, Dicts, Sets, Frozensets, Arrays, TupleSubclass, Dataclass, Objects, Aliases
