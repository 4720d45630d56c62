"""The value of Connect Four, by easyAI's negamax with a transposition table: WIDTH HEIGHT.

The rules have all that easyAI's guide to speed asks for: `unmake_move`, `ttentry`, and the likely
moves first. They use bitboards, since the Connect Four that it ships is slower, and 7x6 only.
"""

import json
import sys

from easyAI import Negamax, TranspositionTable, TwoPlayerGame

WIN = 100


class ConnectFour(TwoPlayerGame):
    def __init__(self, width: int, height: int) -> None:
        self.current_player = 1
        self.height = height
        self.columns = sorted(range(width), key=lambda column: abs(2 * column + 1 - width))
        self.filled = [0] * width
        self.stones = {1: 0, 2: 0}  # each column has a bit for each row, and one to spare

    def possible_moves(self) -> list[int]:
        return [column for column in self.columns if self.filled[column] < self.height]

    def make_move(self, column: int) -> None:
        self.stones[self.current_player] ^= 1 << column * (self.height + 1) + self.filled[column]
        self.filled[column] += 1

    def unmake_move(self, column: int) -> None:
        self.filled[column] -= 1
        self.stones[self.current_player] ^= 1 << column * (self.height + 1) + self.filled[column]

    def is_lost(self) -> bool:
        stones = self.stones[self.opponent_index]
        for step in (1, self.height, self.height + 1, self.height + 2):
            pairs = stones & stones >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def is_over(self) -> bool:
        return min(self.filled) == self.height or self.is_lost()

    def scoring(self) -> int:
        return -WIN if self.is_lost() else 0

    def ttentry(self) -> tuple[int, int]:
        return self.stones[1], self.stones[2]


if __name__ == "__main__":
    width, height = map(int, sys.argv[1:])
    negamax = Negamax(width * height, win_score=WIN, tt=TranspositionTable())
    negamax(ConnectFour(width, height))
    print(json.dumps({"value": (negamax.alpha >= WIN) - (negamax.alpha <= -WIN)}))
