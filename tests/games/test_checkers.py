import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import pytest

import zermelo
from tests.support.tables import answers
from zermelo.games import Checkers

GAME = Checkers()
OPENING = "B:W21-32:B1-12"

# The rules again, the plain way: a board is a dict from (row, column) to b, B, w or W.
CELLS = [(row, column) for row in range(8) for column in range(8) if (row + column) % 2]
NUMBERS = {cell: n for n, cell in enumerate(CELLS, 1)}
FAR_ROW = {"b": 7, "w": 0}
FORWARDS = {"b": [1], "w": [-1], "B": [1, -1], "W": [1, -1]}


def landed(board, cell, piece):
    return {**board, cell: piece.upper() if cell[0] == FAR_ROW.get(piece) else piece}


def without(board, cell):
    return {other: piece for other, piece in board.items() if other != cell}


def plain_jumps(board, cell, piece):
    """The piece is in the hand, and each that it takes leaves the board at once."""
    for dr, dc in product(FORWARDS[piece], (1, -1)):
        over, to = (cell[0] + dr, cell[1] + dc), (cell[0] + 2 * dr, cell[1] + 2 * dc)
        if board.get(over, piece).lower() != piece.lower() and to in NUMBERS and to not in board:
            rest = without(board, over)
            onwards = [] if to[0] == FAR_ROW.get(piece) else list(plain_jumps(rest, to, piece))
            for text, after in onwards or [(NUMBERS[to], landed(rest, to, piece))]:
                yield f"{NUMBERS[cell]}x{text}", after


def plain_moves(board, side):
    jumps, steps = [], []
    for cell, piece in board.items():
        if piece.lower() == side:
            rest = without(board, cell)
            jumps += plain_jumps(rest, cell, piece)
            for dr, dc in product(FORWARDS[piece], (1, -1)):
                if (to := (cell[0] + dr, cell[1] + dc)) in NUMBERS and to not in board:
                    steps.append((f"{NUMBERS[cell]}-{NUMBERS[to]}", landed(rest, to, piece)))
    return jumps or steps


def fen(board, side):
    def listed(colour):
        cells = [cell for cell in sorted(board) if board[cell].lower() == colour]
        return ",".join("K" * board[cell].isupper() + str(NUMBERS[cell]) for cell in cells)

    return f"{side.upper()}:W{listed('w')}:B{listed('b')}"


def random_boards(count, most=24):
    rng = random.Random(1)
    for _ in range(count):
        board, size = {}, rng.randint(2, most)
        blacks = rng.randint(max(1, size - 12), min(12, size - 1))
        for i, cell in enumerate(rng.sample(CELLS, size)):
            board = landed(board, cell, rng.choice("bB" if i < blacks else "wW"))
        yield board, rng.choice("bw")


def random_positions(count, most=24):
    return [GAME.parse(fen(board, side)) for board, side in random_boards(count, most)]


def moves_at(text):
    return {move: GAME.show(after) for move, after in GAME.moves(GAME.parse(text))}


def test_the_moves_are_those_of_a_plain_generator():
    longest = 0
    for board, side in random_boards(5000):
        other = "w" if side == "b" else "b"
        expected = [(move, fen(after, other)) for move, after in plain_moves(board, side)]
        moves = GAME.moves(GAME.parse(fen(board, side)))
        assert sorted((move, GAME.show(after)) for move, after in moves) == sorted(expected)
        longest = max([longest] + [move.count("x") for move, _ in expected])
    assert longest >= 5


def test_the_opening_has_the_published_move_counts():
    lines, counts = Counter([GAME.parse(OPENING)]), []
    for _ in range(8):
        before, lines = lines, Counter()
        for p, ways in before.items():
            for _, after in GAME.moves(p):
                lines[after] += ways
        counts.append(lines.total())
    assert counts == [7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931]


def test_crowning_ends_a_move_but_a_king_jumps_on():
    assert moves_at("B:W26,27:B22") == {"22x31": "W:W27:BK31"}
    assert moves_at("B:W26,27:BK22") == {"22x31x24": "W:W:BK24"}


def test_a_king_may_return_to_its_square_or_pass_over_it_and_takes_each_piece_once():
    assert moves_at("B:W14,15,22,23:BK10") == {
        "10x17x26x19x10": "W:W:BK10",
        "10x19x26x17x10": "W:W:BK10",
    }
    assert moves_at("B:W6,14,15,22,23:BK10")["10x17x26x19x10x1"] == "W:W:BK1"


def test_the_longest_jump_takes_nine():
    moves = moves_at("B:W6,7,8,14,15,16,22,23,24:BK1")
    board = {CELLS[n - 1]: "w" for n in (6, 7, 8, 14, 15, 16, 22, 23, 24)} | {CELLS[0]: "B"}
    assert moves == {move: fen(after, "w") for move, after in plain_moves(board, "b")}
    assert max(move.count("x") for move in moves) == 9


def test_a_representative_is_the_board_turned_round_with_the_colours_exchanged():
    exchange = str.maketrans("bBwW", "wWbB")
    for board, _ in random_boards(500):
        turned = {(7 - r, 7 - c): piece.translate(exchange) for (r, c), piece in board.items()}
        p, q = GAME.parse(fen(board, "w")), GAME.parse(fen(turned, "b"))
        assert GAME.canonical(p) == GAME.canonical(q) == q
        assert GAME.tier(p) == GAME.tier(q)
        assert -1 < GAME.evaluate(p) == -GAME.evaluate(q) < 1


def test_every_position_has_a_slot_however_many_its_pieces():
    tables = Checkers(24).tables()
    for p in map(GAME.canonical, random_positions(2000)):
        assert 0 <= GAME.slot(p) < tables[GAME.tier(p)]
        assert GAME.position_at(GAME.tier(p), GAME.slot(p)) == p
        assert all(GAME.tier(after) >= GAME.tier(p) for _, after in GAME.moves(p))


def test_the_tables_hold_exactly_the_representatives_of_the_positions():
    game = Checkers(2)
    placed = [game.position_at(t, s) for t, size in game.tables().items() for s in range(size)]
    positions = list(game.positions())
    assert len(positions) == len(set(positions)) == 2 * len(list(filter(None, placed)))
    assert set(map(game.canonical, positions)) == set(filter(None, placed))


def test_unmoves_are_the_moves_within_a_tier_taken_back():
    for p in random_positions(1500, most=8):
        for _, after in GAME.moves(p):
            assert (p in GAME.unmoves(after)) == (GAME.tier(after) == GAME.tier(p))
        for before in GAME.unmoves(p):
            assert p in dict(GAME.moves(before)).values()


def test_the_tables_have_the_published_numbers_of_placements():
    """Those count boards of one colour, which a table holds only once a piece has been taken."""

    @cache
    def clashing(black_men, white_men):
        """The share of slots where men of both colours stand on one square."""
        pairs = product(combinations(range(28), black_men), combinations(range(4, 32), white_men))
        return Counter(not set(black).isdisjoint(white) for black, white in pairs)

    placements = Counter()
    for tier, size in Checkers(6).tables().items():
        p = next(filter(None, (GAME.position_at(tier, slot) for slot in range(size))))
        pieces = (p.black | p.white).bit_count()
        if pieces <= 5:
            men = sorted((side & ~p.kings).bit_count() for side in (p.black, p.white))
            shares = clashing(*men)
            placements[pieces] += size * shares[False] // shares.total() * (1 if p.black else 2)
    assert placements == {1: 120, 2: 6_972, 3: 261_224, 4: 7_092_774, 5: 148_688_232}


def test_king_against_king_has_the_published_results():
    solution = zermelo.solve(Checkers(2))
    duels = [GAME.parse(f"B:WK{w}:BK{b}") for w, b in product(range(1, 33), repeat=2) if w != b]
    assert Counter(map(solution.value, duels)) == {1: 230, 0: 654, -1: 108}
    assert max(solution.distance(p) or 0 for p in duels) == 11 == solution.distance()


def test_three_pieces_are_solved_alike_with_and_without_the_hooks():
    dense, plain = (zermelo.solve(Checkers(3), hooks=hooks) for hooks in (True, False))
    assert (dense.engine, len(dense)) == ("compiled", len(plain))
    positions = random_positions(500, most=3)
    assert answers(dense, positions) == answers(plain, positions)
    zermelo.verify(dense)
    with pytest.raises(zermelo.ZermeloError, match="pieces=5"):
        dense.value(GAME.parse("B:W18-20:B1,2"))


def test_a_table_that_cannot_fit_is_refused_with_an_estimate():
    with pytest.raises(zermelo.ZermeloError, match="would take about"):
        zermelo.solve(Checkers(10))


def test_the_opening_is_searched_as_a_plain_search_would_whatever_the_table():
    def minimax(p, depth):
        values = [minimax(after, depth - 1) for _, after in GAME.moves(p)] if depth else []
        return (min if p.turn else max)(values, default=GAME.evaluate(p))

    opening = GAME.parse(OPENING)
    found = zermelo.search(Checkers(2), opening, depth=4)
    assert (found.value, found.note) == (minimax(opening, 4), None)


def test_a_position_is_read_as_people_write_it():
    for text in ["b: w 18, k24 : b12", "B:B12:WK24,18.", '[FEN "B:W18,K24:B12:H0:F1"]']:
        assert GAME.show(GAME.parse(text)) == "B:W18,K24:B12"
    assert GAME.show(GAME.parse("W:WK1-3,30 - 31:B9")) == "W:WK1,K2,K3,30,31:B9"
    assert GAME.parse(OPENING) == Checkers(24).start()
    line = GAME.parse("1. 11-15 22-18 2. 15x22 25x18")
    assert line == GAME.parse("B:W18,21,23,24,26-32:B1-10,12")


def test_a_jump_may_be_written_by_its_ends():
    line = "9-14 22-18 5-9 26-22 1-5 18-15 "
    assert GAME.parse(line + "10x26") == GAME.parse(line + "10x19x26")
    with pytest.raises(ValueError, match="not legal: Black can play 10x19x26, 11x18"):
        GAME.parse(line + "10x19")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "the side to move comes first"),
        ("W18:B12", "the side to move comes first"),
        ("B:W18", "one list of squares after :W, and one after :B"),
        ("B:W18:W19:B1", "one list of squares after :W, and one after :B"),
        ("B:W33:B1", "'33' is not a square from 1 to 32"),
        ("B:W0:B1", "'0' is not a square"),
        ("B:W20-18:B1", "'20-18' is not a square"),
        ("B:WQ18:B1", "'Q18' is not a square"),
        ("B:W18:BK18", "square 18 is named twice"),
        ("B:W3:B12", "White's man on 3 would have been crowned. Write K3"),
        ("B:W18:B30", "Black's man on 30 would have been crowned"),
        ("B:W20-32:B1", "White has 13 pieces"),
        ("B:W:B1", "White has no pieces, so cannot have moved last"),
        ("11-15 22-18 9-13", r"move 3 \(9-13\) is not legal: Black can play 15x22"),
        ("11-15 resigns", "'resigns' is not a move"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.parse(text)


@pytest.mark.parametrize("pieces", [1, 25])
def test_a_bad_number_of_pieces_is_refused(pieces):
    with pytest.raises(ValueError, match="from 2 to 24"):
        Checkers(pieces)


def test_a_position_names_the_table_that_holds_it():
    assert GAME.table_for(GAME.parse("B:W18-20:B1,2")) == "pieces=5"
    assert GAME.table_for(GAME.parse("B:W18-21:B")) == "pieces=5"


def test_the_board_is_drawn_beside_its_numbers():
    lines = GAME.draw(GAME.parse("B:W6,K29:B1,K8")).splitlines()
    assert lines[:2] == ["  b   .   .   .       1   2   3   4", ".   w   .   B       5   6   7   8"]
    assert lines[7] == "W   .   .   .      29  30  31  32"


@pytest.mark.parametrize(
    "text",
    [
        "1. 09-14 22-18* 2. 05-09 *",
        "1.9-14! 22-18(?) 2.5-9?! $14 1/2-1/2",
        "{Double corner} 9-14 1... 22-18 (22-17 (24-19 {or this)})) % 11-15\n5-9 1-1",
        '[Event "a \\"]\\" b"]\n[GameType "21"]\n\n1. 9-14 22-18 2. 5-9 0-1',
        '[FEN "W:W21-32:B01-08,10-12,14"] 1. ... 22-18 2. 5-9',
    ],
)
def test_moves_are_read_as_pdn_has_them(text):
    assert GAME.parse(text) == GAME.parse("9-14 22-18 5-9")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1. 11-15 22-17 * 1. 9-13", "Give one game"),
        ('[FEN "B:W18:B1"] [FEN "B:W19:B1"]', "Give one game"),
        ('[GameType "25"] 11-15', "GameType is 25"),
        ("11-15 (9-14 22-18", "is not a move"),
        ("11-15 {22-18", "is not a move"),
    ],
)
def test_pdn_that_is_not_one_game_of_checkers_is_refused(text, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.parse(text)
