"""Breakthrough: a pawn steps forward, straight or diagonally, and captures only diagonally.

Whoever reaches the far row wins. On 5 by 5 the second player wins in 26 plies, as was reported on
Little Golem's forum in 2006. That size needs `zermelo search`.
"""

import zermelo


class Breakthrough(zermelo.Game):
    """A position is (white, black, turn), with a bit for each square. White moves up."""

    def __init__(self, rows=5, columns=3):
        if rows < 4:
            raise ValueError("rows must be 4 or more")
        self.columns, self.squares = columns, rows * columns
        self.bottom = (1 << columns) - 1
        self.top = self.bottom << self.squares - columns
        self.names = [f"{chr(97 + at % columns)}{at // columns + 1}" for at in range(self.squares)]

    def start(self):
        return self.bottom | self.bottom << self.columns, self.top | self.top >> self.columns, 0

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        return 1 if p[0] & self.top else -1 if p[1] & self.bottom else None

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        turn = p[2]
        mine, theirs = p[turn], p[1 - turn]
        untried = mine
        while untried:
            pawn = untried & -untried
            untried ^= pawn
            at = pawn.bit_length() - 1
            for aside in (-1, 0, 1):
                if 0 <= at % self.columns + aside < self.columns:
                    to = at + aside + (-self.columns if turn else self.columns)
                    if not (mine if aside else mine | theirs) >> to & 1:
                        own, other = mine ^ pawn | 1 << to, theirs & ~(1 << to)
                        after = (other, own, 0) if turn else (own, other, 1)
                        yield f"{self.names[at]}-{self.names[to]}", after
