"""Compares solved chess endings with others' tables. As a script, it checks all 35 of 3 and 4 men.

Each `check_` function takes a solution and one ending in it, and gives how much it compared.
"""

import bisect
import csv
import random
import sys
from collections import Counter
from itertools import combinations, product
from pathlib import Path

import chess
import chess.syzygy
import numpy as np

import zermelo

DATA = Path(__file__).parents[3] / "shared/data/chess"
RESULTS = {1: "won", 0: "drawn", -1: "lost"}
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
NUMBERS = (NUMBERS + "fifteen sixteen").split()


def published():
    """Each ending's row of counts.csv."""
    rows = csv.DictReader((DATA / "counts.csv").read_text().splitlines())
    return {row.pop("ending"): {key: int(n) for key, n in row.items()} for row in rows}


def ending_of(game, p):
    return game.table_for(p).removeprefix("material=")


def endings_in(game):
    """Those of 3 and 4 men that a game's tables hold."""
    starts = {name: zermelo.games.Chess(name).start() for name in published()}
    return [name for name, start in starts.items() if game.tier(start) in game.tables()]


def for_mover(solution, fen):
    p = solution.game.parse(fen)
    return solution.value(p) * solution.game.win(p)


def mate_in(solution, fen):
    """In moves: negative if the mover is mated, and 0 for a draw."""
    plies = solution.distance(solution.game.parse(fen)) or 0
    return for_mover(solution, fen) * ((plies + 1) // 2)


def _stored(solution, ending):
    """The turn, White's values and the distances of each run of positions without en passant."""
    table = solution.core.table  # there are too many positions to ask about one by one
    for tier in table.tiers:

        def position(slot, tier=tier):
            return table.codec.position(int(tier.index.read(slice(slot, slot + 1))[0, 0]))

        if ending_of(solution.game, position(0)) == ending and not position(0).passant:
            count = len(tier.index)
            split = bisect.bisect(range(count), 0, key=lambda slot: position(slot).turn)
            for turn, run in enumerate([slice(0, split), slice(split, count)]):
                yield turn, np.sign(tier.codes[run]), tier.distances[run]


def _with_twins_reflected(letter):
    """The positions in which a reflection only exchanges two like pieces, one of each class."""
    diagonal = range(0, 64, 9)
    for white, black, (rank, file), turn in product(
        diagonal[:4], diagonal, combinations(range(8), 2), chess.COLORS
    ):
        men = {white: "K", black: "k", 8 * rank + file: letter, 8 * file + rank: letter}
        board = chess.Board(None)
        board.set_piece_map({square: chess.Piece.from_symbol(s) for square, s in men.items()})
        board.turn = turn
        if len(men) == 4 and not board.was_into_check():
            yield board


def check_counts(solution, ending):
    """The positions won, drawn and lost with each side to move, and each side's longest mate."""
    expected, (white, black) = published()[ending], ending.split("v")
    found, compared = Counter(dict.fromkeys(expected, 0)), 0
    has_twins = len(set(white)) < len(white)  # the published counts tell like men apart
    for turn, values, distances in _stored(solution, ending):
        values = -values if turn else values
        moves = (int(distances[values > 0].max(initial=0)) + 1) // 2
        compared += len(values)
        for side in (0, 1) if white == black else (turn,):
            for value, result in RESULTS.items():
                count = int(np.count_nonzero(values == value))
                found[f"{'wb'[side]}tm_{result}"] += count * (1 + has_twins)
            longest = f"longest_{('white', 'black')[side]}_mate"
            found[longest] = max(found[longest], moves)
    if has_twins and white[1] != "P":
        for board in _with_twins_reflected(white[1]):
            found[f"{'bw'[board.turn]}tm_{RESULTS[for_mover(solution, board.fen())]}"] -= 1
    assert dict(found) == expected, (ending, dict(found), expected)
    return compared


def _epd(name, game, ending):
    for line in (DATA / name).read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            fen = " ".join(line.split()[:4])
            if ending_of(game, game.parse(fen)) == ending:
                yield fen, chess.Board.from_epd(line)[1]


def check_mates(solution, ending):
    rows = list(_epd("endgame-dm-4.epd", solution.game, ending))
    for fen, known in rows:
        assert mate_in(solution, fen) == known["dm"], fen
    return len(rows)


def check_results(solution, ending):
    rows = list(_epd("endgame.epd", solution.game, ending))
    for fen, known in rows:
        assert 2 * for_mover(solution, fen) == known["wdl"], fen
    return len(rows)


def check_krkopt(solution, ending):
    rows = (DATA / "krkopt.data").read_text().split() if ending == "KRvK" else []
    for row in rows:
        *places, depth = row.split(",")
        board = chess.Board("8/8/8/8/8/8/8/8 b - -")
        for letter, file, rank in zip("KRk", places[::2], places[1::2]):
            board.set_piece_at(chess.parse_square(file + rank), chess.Piece.from_symbol(letter))
        p = solution.game.parse(board.fen())
        expected = (0, None) if depth == "draw" else (1, 2 * NUMBERS.index(depth))
        assert (solution.value(p), solution.distance(p)) == expected, row
    return len(rows)


def random_boards(ending):
    """In either colours. With a pawn each, one board in four is set up for en passant."""
    rng, (white, black) = random.Random(ending), ending.split("v")
    while True:
        board, squares = chess.Board(None), rng.sample(range(64), len(white + black))
        board.turn = rng.random() < 0.5
        if ending == "KPvKP" and rng.random() < 0.25:
            squares[1], squares[3] = rng.sample([left := rng.randrange(32, 39), left + 1], 2)
            board.turn, board.ep_square = chess.WHITE, squares[3] + 8
        for square, letter in zip(squares, white + black.lower()):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if len(set(squares)) == len(squares) and board.is_valid():
            yield board.mirror() if rng.random() < 0.5 else board


def check_syzygy(solution, ending, samples=2000):
    with chess.syzygy.open_tablebase(DATA / "syzygy") as tables:
        for _, board in zip(range(samples), random_boards(ending)):
            assert 2 * for_mover(solution, board.fen()) == tables.probe_wdl(board), board.fen()
    return samples


CHECKS = {
    "positions counted": check_counts,
    "rows of krkopt.data": check_krkopt,
    "rows of endgame-dm-4.epd": check_mates,
    "rows of endgame.epd": check_results,
    "Syzygy samples": check_syzygy,
}


def main():
    if not DATA.is_dir():
        sys.exit(f"The published tables are not in {DATA}.")
    left, totals = set(published()), Counter()
    for material in ("KPvKP", "KPPvK"):  # between them, they lead to every other
        solution = zermelo.solve(zermelo.games.Chess(material), progress=True)
        zermelo.verify(solution, progress=True)
        print(f"{material} and all it leads to: {len(solution):,} positions, verified", flush=True)
        for ending in sorted(left.intersection(endings_in(solution.game))):
            totals.update({name: check(solution, ending) for name, check in CHECKS.items()})
            left.remove(ending)
            print(f"  {ending} agrees", flush=True)
    assert not left, left
    compared = ", ".join(f"{count:,} {name}" for name, count in totals.items())
    print(f"All {len(published())} endings agree: {compared}.")


if __name__ == "__main__":
    main()
