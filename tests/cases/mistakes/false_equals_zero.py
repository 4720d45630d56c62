# Tic-tac-toe: 0 is an empty cell, True is X, False is O. But False == 0.
import zermelo

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts(zermelo.Game):
    def start(self):
        return (0,) * 9, True

    def turn(self, p):
        return 0 if p[1] else 1

    def payoff(self, p):
        last = not p[1]
        return self.loss(p) if any(all(p[0][i] is last for i in line) for line in LINES) else None

    def stuck(self, p):
        return 0

    def moves(self, p):
        board, x = p
        for i, cell in enumerate(board):
            if cell is not True and cell is not False:
                yield i, (board[:i] + (x,) + board[i + 1 :], not x)
