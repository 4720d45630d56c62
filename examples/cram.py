"""Cram: the players take turns to lay a domino either way round. Whoever cannot loses.

By mirroring, the second player wins if both sides of the board are even, and the first if just
one is (Berlekamp, Conway and Guy, "Winning Ways").
"""

import zermelo

FILES = "abcdefgh"


class Cram(zermelo.Game):
    """A position is a dict. A move is text such as "a1-a2", which `play` reads back."""

    def __init__(self, rows=4, columns=5):
        self.rows, self.columns = rows, columns

    def start(self):
        return {"covered": [[False] * self.columns for _ in range(self.rows)], "mover": 0}

    def turn(self, state):
        return state["mover"]

    def stuck(self, state):
        return self.loss(state)

    def legal_moves(self, covered):
        for y, row in enumerate(covered):
            for x, is_covered in enumerate(row):
                if not is_covered and x + 1 < self.columns and not row[x + 1]:
                    yield f"{FILES[x]}{y + 1}-{FILES[x + 1]}{y + 1}"
                if not is_covered and y + 1 < self.rows and not covered[y + 1][x]:
                    yield f"{FILES[x]}{y + 1}-{FILES[x]}{y + 2}"

    def play(self, state, move):
        covered = [row[:] for row in state["covered"]]
        for square in move.split("-"):
            covered[int(square[1:]) - 1][FILES.index(square[0])] = True
        return {"covered": covered, "mover": 1 - state["mover"]}

    def moves(self, state):
        return [(move, self.play(state, move)) for move in self.legal_moves(state["covered"])]
