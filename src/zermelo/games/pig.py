"""Pig: roll a die as often as you dare, adding each roll to a pot, then hold to score the pot.

A 1 loses the pot and ends the turn. The first to reach the goal wins. Where there is nothing to
decide, no one is asked: a turn begins with a roll, and a pot that reaches the goal wins at once.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import zermelo


class Position(NamedTuple):
    turn: int
    mine: int  # the score of the player whose turn it is
    theirs: int
    pot: int
    rolling: bool


class Pig(zermelo.Symmetries, zermelo.Presentation, zermelo.Game):
    """Roll a die for points until you hold. A 1 loses the turn's points."""

    version = 1

    def __init__(self, goal: int = 100) -> None:
        if goal < 1:
            raise ValueError(f"goal must be at least 1, not {goal}")
        self.goal = goal

    def start(self) -> Position:
        return Position(0, 0, 0, 0, True)

    def turn(self, p: Position) -> int:
        return p.turn

    def is_won(self, p: Position) -> bool:
        return p.mine + p.pot >= self.goal

    def payoff(self, p: Position) -> int | None:
        return self.win(p) if self.is_won(p) else None

    def outcomes(self, p: Position) -> Iterator[tuple[int, Position, int]]:
        if p.rolling:
            yield 1, Position(1 - p.turn, p.theirs, p.mine, 0, True), 1
            for face in range(2, 7):
                yield face, Position(p.turn, p.mine, p.theirs, p.pot + face, False), 1

    def moves(self, p: Position) -> Iterator[tuple[str, Position]]:
        yield "roll", p._replace(rolling=True)
        yield "hold", Position(1 - p.turn, p.theirs, p.mine + p.pot, 0, True)

    def canonical(self, p: Position) -> Position:
        """The sides are alike, and so are all wins."""
        return Position(0, 0, 0, self.goal, False) if self.is_won(p) else p._replace(turn=0)

    def images(self, p: Position) -> tuple[Position, Position]:
        return p, p._replace(turn=1 - p.turn)

    def tier(self, p: Position) -> int:
        return 2 * self.goal if self.is_won(p) else p.mine + p.theirs

    def limits(self) -> tuple[Position, Position]:
        most = self.goal - 1
        return Position(0, 0, 0, 0, False), Position(1, most, most, most + 6, True)

    def show(self, p: Position) -> str:
        """The first player's score and the second's. The pot marks whose turn it is."""
        mine = f"{p.mine}+{p.pot}"
        scores = f"{p.theirs} v {mine}" if p.turn else f"{mine} v {p.theirs}"
        return f"{scores} rolling" if p.rolling else scores

    def picture(self, p: Position) -> zermelo.Picture:
        """A score sheet. The pot lies with the player whose turn it is."""
        sides = [[str(p.mine), f"yellow {p.pot}"], [str(p.theirs), "."]]
        first, second = sides[::-1] if p.turn else sides
        return zermelo.Picture(
            [["first", *first], ["second", *second]],
            names=[["", "score", "pot"]] * 2,
            shaded=[(p.turn, column) for column in range(3)],
            caption=f"The goal is {self.goal}.",
        )

    def parse(self, text: str) -> Position:
        score = r"\s*(\d+)\s*(?:\+\s*(\d+)\s*)?"
        found = re.fullmatch(rf"{score}v{score}(rolling)?\s*", text.lower())
        if not found or (found[2] is None) == (found[4] is None):
            raise ValueError(
                "write both scores, the first player's first, and add the pot to the mover's: "
                "41+22 v 49, or 41 v 49+0. Put rolling after them if the die is in the air"
            )
        turn, pot = int(found[2] is None), int(found[2] or found[4])
        scores = int(found[1]), int(found[3])
        p = Position(turn, scores[turn], scores[1 - turn], pot, bool(found[5]) or pot == 0)
        before_the_roll = p.mine + p.pot - (0 if p.rolling else 6)
        if max(*scores, before_the_roll) >= self.goal:
            raise ValueError(f"play went on after a player had reached the goal of {self.goal}")
        return p
