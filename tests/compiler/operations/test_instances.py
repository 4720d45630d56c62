"""Instances of ordinary classes, which the rules make and change."""

import abc
import functools
from dataclasses import dataclass, field
from typing import NewType

from tests.compiler.harness import BOARDS, SMALL, check, check_bails_out


class Board:
    size = 4

    def __init__(self, cells, side=0):
        self.cells, self.side = list(cells), side
        self.__history = []

    def make(self, place):
        self.__history.append((place, self.cells[place]))
        self.cells[place] = self.side + 1
        self.side ^= 1

    def unmake(self):
        place, self.cells[place] = self.__history.pop()
        self.side ^= 1

    @property
    def first(self):
        return self.cells[0]

    @first.setter
    def first(self, mark):
        self.cells[0] = mark * 2

    def __getitem__(self, place):
        return self.cells[place]

    def __setitem__(self, place, mark):
        self.cells[place] = mark + 100

    def free(self):
        yield from (place for place in range(self.size) if not self.cells[place])


class Scored(Board):
    def __init__(self, cells, score):
        super().__init__(cells, side=1)
        self.score = score

    def make(self, place):
        self.score += place + super().first
        super().make(place)


class Bare:
    limit = 7


class Slotted:
    __slots__ = ("x",)

    def __init__(self, x):
        super().__init__()
        self.x = x


@dataclass
class Hand:
    count: int
    cards: list = field(default_factory=list)
    others: list = field(default_factory=list)

    def __post_init__(self):
        self.twice = 2 * self.count


def test_moves_are_made_and_unmade():
    def play(cells, side):
        board, seen = Board(cells, side), []
        for place in list(board.free()):
            board.make(place)
            seen.append((tuple(board.cells), board.side))
            board.unmake()
        return seen, board.cells, board.side

    check(play, BOARDS, (0, 1))


def test_properties_and_special_methods_are_called():
    def each(cells, n):
        board = Board(cells)
        board.first += n
        board[n] = 1
        return board.first, board[-1], board.cells

    check(each, BOARDS, SMALL)


def test_a_subclass_overrides_and_calls_super():
    def each(cells, n):
        board = Scored(cells, n) if n % 2 else Board(cells)
        board.make(n % 4)
        return board.cells, board.side, isinstance(board, Scored) and board.score

    check(each, BOARDS, SMALL)


def test_a_change_shows_under_every_name_and_under_no_other():
    def each(n):
        a, b = Slotted(n), Slotted(n)
        chosen, all_of_them = a if n > 1 else b, [Slotted(k) for k in range(n % 3 + 1)]
        all_of_them.append(a)
        chosen.x += 10
        for one in all_of_them:
            one.x *= 2
        return a.x, b.x, [one.x for one in all_of_them], chosen is a, a == b, b in all_of_them

    check(each, SMALL)


def test_an_attribute_that_is_not_set_comes_from_the_class_or_raises():
    def each(n):
        thing = Bare()
        if n > 0:
            thing.limit = n
        if n != 2:
            thing.other = None if n % 2 else (n, n)
        return thing.limit, thing.other, Bare().limit

    check(each, SMALL)


def test_instances_may_refer_to_each_other_and_pass_through_recursion():
    def depth(node):
        node.visits += 1
        return 0 if node.parent is None else 1 + depth(node.parent)

    def each(n):
        root = node = Bare()
        root.parent, root.visits = None, 0
        for _ in range(n):
            child = Bare()
            child.parent, child.visits, node = node, 0, child
        return depth(node) + depth(node), root.visits

    check(each, SMALL)


def test_a_dataclass_has_its_defaults_and_compares_by_its_fields():
    def each(n, m):
        a, b = Hand(n), Hand(count=m, cards=[1])
        a.cards.append(1)
        b.count += 1
        return a == b, a != b, a.twice, a.cards, a.others

    check(each, SMALL, SMALL)


def test_what_python_refuses_is_not_given_an_answer():
    class Returns:
        def __init__(self):
            return 1

    class Abstract(abc.ABC):
        @abc.abstractmethod
        def size(self): ...

    def each(n):
        if n == 0:
            Slotted(1).y = 2
        if n == 1:
            Bare(n)
        if n == 2:
            Returns()
        if n == 3:
            return Abstract().size
        if n == 4:
            return Hand(1) < Hand(2)
        return n

    check(each, SMALL)


class Watched:
    def __setattr__(self, name, value):
        object.__setattr__(self, name, value + 1)


class Lazy:
    def __init__(self, n):
        self.n = n

    @functools.cached_property
    def twice(self):
        return 2 * self.n


def watched(n):
    thing = Watched()
    thing.n = n
    return thing.n


def lazy(n):
    thing = Lazy(n)
    before, thing.n = thing.twice, 0
    return before, thing.twice


def test_a_cached_property_is_worked_out_once():
    check(lazy, SMALL)


def test_a_class_with_its_own_way_of_keeping_attributes_is_left_to_python():
    check_bails_out(watched, SMALL, saying="Give the class a plain __init__")


def test_an_object_from_outside_is_never_changed():
    shared = Bare()

    def each(n):
        shared.limit = n
        return shared.limit

    check_bails_out(each, SMALL, saying="made outside the method")


def test_a_cached_instance_is_never_changed():
    made = functools.cache(lambda n: Slotted(n))

    def each(n):
        made(n % 2).x = n
        return made(n % 2).x

    check_bails_out(each, SMALL, saying="cached")


def test_a_new_type_is_its_argument():
    square = NewType("square", int)
    check(lambda n: square(n) + 1, SMALL)
