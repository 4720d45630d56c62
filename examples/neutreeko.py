"""Neutreeko: a piece slides in any of eight directions until it is blocked. Three in a row win.

Its inventor, Jan Kristian Haugland, found that it is a draw, and that the longest win takes 51
plies.
"""

import zermelo

DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class Neutreeko(zermelo.Game):
    """A position is (black, white, side). Each player's pieces are a frozenset of (x, y)."""

    def __init__(self, width=5, height=5):
        self.width, self.height = width, height
        self.squares = {(x, y) for x in range(width) for y in range(height)}
        rows = (
            frozenset({(x - dx, y - dy), (x, y), (x + dx, y + dy)})
            for x, y in self.squares
            for dx, dy in DIRECTIONS
        )
        self.lines = {row for row in rows if row <= self.squares}

    def start(self):
        x, top = self.width // 2, self.height - 1
        black = frozenset({(x - 1, 0), (x + 1, 0), (x, top - 1)})
        return black, frozenset((x, top - y) for x, y in black), 0

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        return self.loss(p) if p[1 - p[2]] in self.lines else None

    def stuck(self, p):
        return 0

    def name(self, square):
        return "abcdefgh"[square[0]] + str(square[1] + 1)

    def moves(self, p):
        black, white, side = p
        taken = black | white
        for old in p[side]:
            for dx, dy in DIRECTIONS:
                new = old
                while (ahead := (new[0] + dx, new[1] + dy)) in self.squares and ahead not in taken:
                    new = ahead
                if new != old:
                    mine = p[side] - {old} | {new}
                    after = (black, mine, 0) if side else (mine, white, 1)
                    yield f"{self.name(old)}-{self.name(new)}", after
