"""Dobutsu shogi: shogi on 3 by 4 squares. A captured piece may be dropped again, as your own.

You win by catching the lion, or by bringing your own to the far rank where it cannot be caught.
Play stops as soon as either is certain. Tetsuro Tanaka ("An analysis of a board game Doubutsu
Shogi", 2009) counts 246,803,167 positions in that way, and finds that the second player wins.
"""

import zermelo

CHICK, ELEPHANT, GIRAFFE, HEN, LION = range(1, 6)
LETTERS = ".CEGHL"
DIAGONAL = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
STRAIGHT = [(0, -1), (0, 1), (-1, 0), (1, 0)]
STEPS = {
    CHICK: [(0, 1)],
    ELEPHANT: DIAGONAL,
    GIRAFFE: STRAIGHT,
    HEN: STRAIGHT + [(-1, 1), (1, 1)],
    LION: STRAIGHT + DIAGONAL,
}
NAMES = [file + rank for rank in "1234" for file in "abc"]


def targets(piece, square):
    """The first player's pieces are positive, and go up the ranks."""
    forwards, (y, x) = 1 if piece > 0 else -1, divmod(square, 3)
    steps = [(x + dx, y + dy * forwards) for dx, dy in STEPS.get(abs(piece), [])]
    return [3 * y + x for x, y in steps if 0 <= x < 3 and 0 <= y < 4]


TARGETS = [[targets(piece, square) for square in range(12)] for piece in range(-LION, LION + 1)]
MIRRORED = [square + 2 - square % 3 * 2 for square in range(12)]


class Dobutsu(zermelo.Symmetries, zermelo.Game):
    """A position is (board, hands, player). The hands count each player's C, E and G."""

    def __init__(self, back="ELG", front=".C."):
        self.half = tuple(map(LETTERS.index, back + front))

    def start(self):
        return self.half + tuple(-piece for piece in reversed(self.half)), (0,) * 6, 0

    def turn(self, p):
        return p[2]

    def payoff(self, p):
        board, _, player = p
        side = 1 - 2 * player
        lion = board.index(-side * LION)
        for square in TARGETS[2 * LION][lion]:
            if board[square] * side > 0 and lion in TARGETS[board[square] + LION][square]:
                return self.win(p)
        return self.loss(p) if lion // 3 == 3 * player else None

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        board, hands, player = p
        side = 1 - 2 * player
        for square, piece in enumerate(board):
            if piece * side > 0:
                for target in TARGETS[piece + LION][square]:
                    taken = -side * board[target]
                    if taken >= 0:
                        promotes = piece == side * CHICK and target // 3 == 3 - 3 * player
                        after, held = list(board), list(hands)
                        after[square], after[target] = 0, side * HEN if promotes else piece
                        if taken:
                            held[3 * player + (CHICK if taken == HEN else taken) - 1] += 1
                        yield NAMES[square] + NAMES[target], (tuple(after), tuple(held), 1 - player)
            elif piece == 0:
                for kind in (CHICK, ELEPHANT, GIRAFFE):
                    if hands[3 * player + kind - 1]:
                        after, held = list(board), list(hands)
                        after[square] = side * kind
                        held[3 * player + kind - 1] -= 1
                        name = f"{LETTERS[kind]}*{NAMES[square]}"
                        yield name, (tuple(after), tuple(held), 1 - player)

    def canonical(self, p):
        """The mover sits at the near side, and the board may be mirrored."""
        board, hands, player = p
        if player == 1:
            board, hands = tuple(-piece for piece in reversed(board)), hands[3:] + hands[:3]
        return min(board, tuple(board[square] for square in MIRRORED)), hands, 0

    def images(self, p):
        board, hands, player = p
        for view in (board, tuple(board[square] for square in MIRRORED)):
            yield view, hands, player
            yield tuple(-piece for piece in reversed(view)), hands[3:] + hands[:3], 1 - player
