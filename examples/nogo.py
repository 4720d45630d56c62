"""NoGo: Go in which no move may capture, or be a suicide. Whoever cannot move loses.

The second player wins on 4 by 4, and the first on 4 by 5, 4 by 6 and 5 by 5 (Du, Wei and Müller,
"Solving NoGo on Small Rectangular Boards"). Those need `zermelo search --winner`.
"""

import zermelo


class NoGo(zermelo.Game):
    """A position is (black, white, turn), with a bit for each point and a spare one in each row."""

    def __init__(self, rows=3, columns=4):
        self.stride = columns + 1
        self.board = sum(((1 << columns) - 1) << row * self.stride for row in range(rows))

    def start(self):
        return 0, 0, 0

    def turn(self, p):
        return p[2]

    def stuck(self, p):
        return self.loss(p)

    def beside(self, points):
        return points << 1 | points >> 1 | points << self.stride | points >> self.stride

    def all_breathe(self, stones, empty):
        reached = stones & self.beside(empty)
        while reached != stones:
            if (more := stones & (reached | self.beside(reached))) == reached:
                return False
            reached = more
        return True

    def moves(self, p):
        black, white, turn = p
        untried = empty = self.board & ~(black | white)
        while untried:
            point = untried & -untried
            untried ^= point
            after = (black, white | point, 0) if turn else (black | point, white, 1)
            if self.all_breathe(after[0], empty ^ point) and self.all_breathe(
                after[1], empty ^ point
            ):
                row, column = divmod(point.bit_length() - 1, self.stride)
                yield f"{chr(ord('a') + column)}{row + 1}", after
