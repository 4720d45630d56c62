"""Notakto: both players mark crosses, and whoever completes a line loses.

The first player wins on 3 by 3, by taking the centre, and the second on 4 by 4 (Plambeck and
Whitehead, "The Secrets of Notakto", 2013, and Chow's question on MathOverflow).
"""

import numpy as np

import zermelo


class Notakto(zermelo.Game):
    """A position is a NumPy array, with 1.0 for a cross."""

    def __init__(self, size=4):
        self.size = size

    def start(self):
        return np.zeros((self.size, self.size))

    def turn(self, board):
        return np.count_nonzero(board) % 2

    def payoff(self, board):
        is_straight = board.all(axis=0).any() or board.all(axis=1).any()
        is_slanted = self.size in (np.trace(board), np.trace(np.fliplr(board)))
        return self.win(board) if is_straight or is_slanted else None

    def moves(self, board):
        for row, column in zip(*np.where(board == 0)):
            after = board.copy()
            after[row, column] = 1
            yield (int(row), int(column)), after
