"""Quixo: take a blank cube or your own from the rim, and push it back in, marked, at a far end.

A full line of your marks wins, unless the move made one for your opponent too. Tanaka, Bonnet,
Tixeuil and Tamura ("Quixo is solved", 2020) find that the first player wins 3 by 3 in 7 plies, and
4 by 4 in 21.
"""

import zermelo


def bits(cells):
    return sum(1 << cell for cell in cells)


def image_table(cells):
    """Every bitboard's image, when cell i goes to cells[i]."""
    table = [0]
    for cell in cells:
        table += [board | 1 << cell for board in table]
    return table


class Quixo(zermelo.Symmetries, zermelo.Game):
    """A position is (crosses, noughts, player), with a bit for each cell."""

    def __init__(self, size=4):
        if not 2 <= size <= 4:
            raise ValueError("size must be from 2 to 4")
        grid = [[row * size + column for column in range(size)] for row in range(size)]
        lines = grid + [list(column) for column in zip(*grid)]
        diagonals = [[grid[i][i] for i in range(size)], [grid[i][-1 - i] for i in range(size)]]
        self.lines = [bits(line) for line in lines + diagonals]
        rim = set(grid[0] + grid[-1] + lines[size] + lines[-1])
        # (the cube taken, where it goes in, the cubes that slide, and by how many bits up and down)
        self.pushes = [
            (cell, line[0], bits(line[:at]), max(line[1] - line[0], 0), max(line[0] - line[1], 0))
            for line in lines + [line[::-1] for line in lines]
            for at, cell in enumerate(line)
            if at and cell in rim
        ]
        self.symmetries = []
        for _ in range(4):
            grid = [list(row) for row in zip(*grid[::-1])]
            for view in (grid, grid[::-1]):
                self.symmetries.append(image_table(cell for row in view for cell in row))

    def start(self):
        return 0, 0, 0

    def turn(self, p):
        return p[2]

    def has_line(self, marks):
        return any(marks & line == line for line in self.lines)

    def payoff(self, p):
        player = p[2]
        if self.has_line(p[player]):
            return self.win(p)
        return self.loss(p) if self.has_line(p[1 - player]) else None

    def moves(self, p):
        player = p[2]
        mine, theirs = p[player], p[1 - player]
        for taken, entry, sliding, up, down in self.pushes:
            if not theirs >> taken & 1:
                still = ~(sliding | 1 << taken)
                own = mine & still | (mine & sliding) << up >> down | 1 << entry
                other = theirs & still | (theirs & sliding) << up >> down
                yield f"{taken}>{entry}", (other, own, 0) if player else (own, other, 1)

    def images(self, p):
        crosses, noughts, player = p
        for image in self.symmetries:
            yield image[crosses], image[noughts], player
