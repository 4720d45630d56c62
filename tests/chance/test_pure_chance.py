from fractions import Fraction

import pytest

import zermelo


class LastRoll(zermelo.Game):
    """Each rolls a die with as many faces as the last number shown. A 1 loses."""

    def start(self):
        return 10, 0

    def turn(self, p):
        return p[1]

    def payoff(self, p):
        return self.win(p) if p[0] == 1 else None

    def outcomes(self, p):
        for k in range(1, p[0] + 1):
            yield k, (k, 1 - p[1]), 1


class Choosing(LastRoll):
    """It was meant to begin with a choice."""

    def outcomes(self, p):
        return super().outcomes(p) if p[0] < 10 else ()

    def actions(self, p):
        yield "halve", (5, 1)


class ChoosingOrStuck(Choosing):
    def stuck(self, p):
        return 0


def test_a_game_of_pure_chance_needs_no_moves():
    solution = zermelo.solve(LastRoll(), exact=True)
    zermelo.verify(solution)
    assert solution.value() == Fraction(-1, 55)


@pytest.mark.parametrize("game", [Choosing(), ChoosingOrStuck()])
def test_moves_under_another_name_are_not_taken_for_pure_chance(game):
    with pytest.raises(zermelo.ZermeloError, match=r"moves\(\)"):
        zermelo.solve(game)
