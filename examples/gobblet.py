"""Gobblet Gobblers: tic-tac-toe in which a piece may cover a smaller one, and may be moved again.

Each player has two pieces of each size. Three uncovered pieces in a line win, and if a move leaves
both players with a line, the one who moved loses. The solvers possibly-wrong/gobblet and
severzemlya/gobblet-cuda agree that there are 341,024,631 positions, up to symmetry and colour, and
that the first player wins in 13 plies.
"""

import zermelo

LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
NAMES = [file + rank for rank in "123" for file in "abc"]
TURNED, FLIPPED = [6, 3, 0, 7, 4, 1, 8, 5, 2], [2, 1, 0, 5, 4, 3, 8, 7, 6]


def moved(squares, places):
    return sum(1 << place for square, place in enumerate(places) if squares >> square & 1)


# For each of the board's eight symmetries, the image of every set of squares.
IMAGES = [list(range(512))]
for _ in range(3):
    IMAGES.append([moved(squares, TURNED) for squares in IMAGES[-1]])
IMAGES += [[moved(squares, FLIPPED) for squares in image] for image in IMAGES]
HAS_LINE = [any(squares & line == line for line in LINES) for squares in range(512)]


class Gobblet(zermelo.Symmetries, zermelo.Game):
    """A position is (first's pieces, second's pieces, player).

    A player's pieces are a set of squares for each size, from the largest, with a bit for a square.
    """

    def __init__(self, sizes=3):
        self.sizes = sizes

    def start(self):
        return (0,) * self.sizes, (0,) * self.sizes, 0

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        mine = theirs = covered = 0
        for own, other in zip(p[p[2]], p[1 - p[2]]):
            mine, theirs = mine | own & ~covered, theirs | other & ~covered
            covered |= own | other
        if HAS_LINE[mine]:
            return self.win(p)
        return self.loss(p) if HAS_LINE[theirs] else None

    def moves(self, p):
        player = p[2]
        mine, theirs, covered = p[player], p[1 - player], 0
        for size in range(self.sizes):
            own = mine[size]
            free, covered = own & ~covered, covered | own | theirs[size]
            sources = [square for square in range(9) if free >> square & 1]
            for source in sources + [None] * (own.bit_count() < 2):
                rest = own if source is None else own ^ 1 << source
                for target in range(9):
                    if not covered >> target & 1:
                        after = mine[:size] + (rest | 1 << target,) + mine[size + 1 :]
                        name = ("LMS"[size] if source is None else NAMES[source]) + NAMES[target]
                        yield name, (theirs, after, 0) if player else (after, theirs, 1)

    def stuck(self, p):
        return self.loss(p)

    def tier(self, p):
        """The pieces placed."""
        return sum(squares.bit_count() for squares in p[0] + p[1])

    def canonical(self, p):
        """The mover plays the first colour, and the board may be turned or flipped."""
        mine, theirs = p[p[2]], p[1 - p[2]]
        return min(
            (tuple(image[s] for s in mine), tuple(image[s] for s in theirs), 0) for image in IMAGES
        )

    def images(self, p):
        for image in IMAGES:
            first, second = (tuple(image[squares] for squares in side) for side in p[:2])
            yield first, second, p[2]
            yield second, first, 1 - p[2]
