"""King and one piece against king, by retrograde analysis on python-chess's moves: Q or R.

python-chess has no solver, so this is what its user would write. As in zermelo, positions that
mirror each other count once, and the bare kings are part of the ending.
"""

import json
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import permutations

import chess

Position = tuple[bool, tuple[int, ...]]  # the turn; White's king, Black's, and the piece if any

FLIPS = [[square ^ mask for square in chess.SQUARES] for mask in (0, 7, 56, 63)]
MIRRORS = FLIPS + [[square % 8 * 8 + square // 8 for square in flip] for flip in FLIPS]


def canonical(squares: tuple[int, ...]) -> tuple[int, ...]:
    return min(tuple(map(mirror.__getitem__, squares)) for mirror in MIRRORS)


def legal_boards(piece: str) -> Iterator[tuple[Position, chess.Board]]:
    men, board = [chess.Piece.from_symbol(symbol) for symbol in f"Kk{piece}"], chess.Board(None)
    corner = {canonical((square,))[0] for square in chess.SQUARES}
    for count, turns in ((2, [chess.WHITE]), (3, chess.COLORS)):  # bare kings' sides are alike
        for squares in permutations(chess.SQUARES, count):
            if squares[0] in corner and squares == canonical(squares):
                board.set_piece_map(dict(zip(squares, men)))
                for board.turn in turns:
                    if not board.was_into_check():
                        yield (board.turn, squares), board


def after(position: Position, move: chess.Move) -> Position:
    turn, squares = position
    left = [square for square in squares if square != move.to_square]
    left[left.index(move.from_square)] = move.to_square
    return not turn, canonical(tuple(left))


def solve(piece: str) -> dict[str, object]:
    parents, open_moves, plies = defaultdict(list), {}, {}
    for position, board in legal_boards(piece):
        children = {after(position, move) for move in board.legal_moves}
        open_moves[position] = len(children)
        for child in children:
            parents[child].append(position)
        if not children and board.is_check():
            plies[position] = 0
    queue = deque(plies)
    while queue:  # the mover loses in an even number of plies, and wins in an odd one
        child = queue.popleft()
        for parent in parents[child]:
            open_moves[parent] -= 1
            if parent not in plies and (plies[child] % 2 == 0 or not open_moves[parent]):
                plies[parent] = plies[child] + 1
                queue.append(parent)
    counts = Counter("won" if count % 2 else "lost" for count in plies.values())
    counts["drawn"] = len(open_moves) - len(plies)
    return {"positions": len(open_moves), "mover_counts": counts, "longest": max(plies.values())}


if __name__ == "__main__":
    print(json.dumps(solve(sys.argv[1])))
