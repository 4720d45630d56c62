"""Hex on a tuple of cells, with a plain flood fill. The gallery's has a slower, recursive one."""

import zermelo

AROUND = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


class Hex(zermelo.Game):
    def __init__(self, size=5):
        self.size = size
        self.neighbours = [
            [(r + a) * size + c + b for a, b in AROUND if 0 <= r + a < size and 0 <= c + b < size]
            for r in range(size)
            for c in range(size)
        ]

    def start(self):
        return (0,) * self.size**2, 0

    def turn(self, p):
        return p[1]

    def payoff(self, p):
        (cells, turn), n = p, self.size
        stone = 2 - turn  # of the player who has just moved
        todo = [i for i in (range(n) if turn else range(0, n * n, n)) if cells[i] == stone]
        seen = set(todo)
        while todo:
            i = todo.pop()
            if (i // n if turn else i % n) == n - 1:
                return 1 if turn else -1
            for j in self.neighbours[i]:
                if cells[j] == stone and j not in seen:
                    seen.add(j)
                    todo.append(j)
        return None

    def moves(self, p):
        cells, turn = p
        for i, cell in enumerate(cells):
            if not cell:
                yield i, ((*cells[:i], turn + 1, *cells[i + 1 :]), 1 - turn)
