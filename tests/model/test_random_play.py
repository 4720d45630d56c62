from itertools import count
from typing import NamedTuple

import pytest

import zermelo
from zermelo.model.playouts import sample_positions
from zermelo.model.random_play import example_positions
from zermelo.model.rules import Rules


class Heap(NamedTuple):
    size: int
    turn: int


class Fragile(zermelo.Game):
    def start(self):
        return Heap(3, 0)

    def turn(self, p):
        return p.turn

    def moves(self, p):
        yield 1, Heap(p.size * (p.size - 1) // p.size, 1 - p.turn)


class Endless(Fragile):
    def moves(self, p):
        return ((n, Heap(n, 0)) for n in count())


@pytest.mark.parametrize("name", ["tic-tac-toe", "pig", "checkers"])
def test_the_examples_are_those_that_the_checked_rules_give(name):
    game = zermelo.games.BUILT_IN[name]()
    assert example_positions(game, 200) == sample_positions(Rules(game, symmetry=False), 200)


@pytest.mark.parametrize("game", [Fragile(), Endless()])
def test_a_position_is_read_even_if_the_rules_have_a_fault(game):
    assert repr(game.parse("(2, 1)")) == "Heap(size=2, turn=1)"


def test_the_fault_is_told_by_the_solver():
    with pytest.raises(zermelo.ZermeloError, match=r"moves\(\) at position \(0, 1\) raised Zero"):
        zermelo.solve(game := Fragile(), position=game.parse("(2, 1)"))
