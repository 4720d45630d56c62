import itertools

import pytest

import zermelo
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules


class Countdown(zermelo.DenseTables, zermelo.Game):
    asked = 0

    def start(self):
        return 5

    def turn(self, p):
        return p % 2

    def moves(self, p):
        return [("down", p - 1)] * (p > 0)

    def stuck(self, p):
        return self.loss(p)

    def tables(self):
        self.asked += 1
        return {0: 6}

    def slot(self, p):
        return p

    def position_at(self, tier, slot):
        return slot


def test_a_solve_asks_for_the_tables_once():
    assert zermelo.solve(game := Countdown()).value() == -1
    assert game.asked == 1


@pytest.mark.parametrize(
    ("method", "rest"), [("moves", ()), ("outcomes", (1,)), ("candidates", (0,))]
)
def test_a_method_that_never_ends_is_named_when_memory_runs_out(method, rest):
    def endless(self, p):
        return ((n, n, *rest) for n in itertools.count())

    def watch():
        raise zermelo.ResourceError("Out of memory.")

    game = type("Endless", (Countdown, zermelo.SearchHooks), {method: endless})()
    rules = GuidedRules(Rules(game), hooks=True)
    named = rf"Out of memory\. Endless\.{method}\(\) at position 5 had given 4,096"
    with rules.watched(watch), pytest.raises(zermelo.ResourceError, match=named):
        rules.scan(5)
