"""A field that grows for ever is named. One that the rules will stop is left alone."""

import copy

import pytest

import zermelo
from zermelo.runtime.memory import resident


class State:
    def __init__(self):
        self.at, self.mover = 0, 0


class Walk(zermelo.Game):
    """A token goes round a ring, or leaves it."""

    def start(self):
        self.begin(state := State())
        return state

    def turn(self, p):
        return p.mover

    def payoff(self, p):
        return 0 if p.at is None else None

    def moves(self, p):
        for step in (1, 2, 3, 4, None) if p.at == 0 else (1, 2):
            after = copy.deepcopy(p)
            after.at, after.mover = step and (p.at + step) % 5, 1 - p.mover
            self.note(after, p)
            yield step, after


class History(Walk):
    def begin(self, p):
        p.history = []

    def note(self, after, before):
        after.history.append(before.at)


class Count(Walk):
    def begin(self, p):
        p.plies = 0

    def note(self, after, before):
        after.plies += 1


class Chain(Walk):
    def begin(self, p):
        p.parent = None

    def note(self, after, before):
        after.parent = before


class Limited(Count):
    def payoff(self, p):
        return 0 if p.at is None or p.plies >= 700 else None


class Capped(Count):
    def note(self, after, before):
        after.plies = min(before.plies + 1, 700)


class Wrapping(Count):
    def note(self, after, before):
        after.plies = (before.plies + 1) % 700


@pytest.mark.parametrize("game, field", [(History, "history"), (Count, "plies"), (Chain, "parent")])
def test_a_field_that_grows_for_ever_is_named(game, field):
    with pytest.raises(zermelo.ResourceError, match=rf"p\.{field} grows for ever"):
        zermelo.solve(game(), memory=resident() + 2**30)
    assert f"p.{field} grows" in zermelo.check(game()).faults[0].message


@pytest.mark.parametrize("game", [Limited, Capped, Wrapping])
def test_a_count_that_the_rules_bound_is_solved(game):
    assert len(zermelo.solve(game())) > 3000
