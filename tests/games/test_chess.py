"""The rules, the notation and the numbering, in plain Python and against python-chess."""

import random
from itertools import islice

import chess
import pytest

import zermelo
from zermelo.games import Chess

GAME = Chess()
PASSANT = [
    "8/8/8/8/k2Pp2R/8/8/4K3 b - d3",  # taking would uncover the rook
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3",  # taking ends the check
    "8/8/8/k7/2pPp3/8/8/4K3 b - d3",
    "4k3/8/8/PpP5/8/8/8/4K3 w - b6",
    "4k3/8/8/pPp5/8/8/8/4K3 w - a6",
    "4k3/8/8/pPp5/8/8/8/4K3 w - c6",
    "4k3/8/8/p6P/8/8/8/4K3 w - a6",
    "8/8/8/8/k3p2R/8/3P4/4K3 w - -",
    "4k3/1p6/8/P1P5/8/8/8/4K3 b - -",
]
RIVALS = ["6k1/8/8/8/8/Q7/8/Q1Q1K3 w - -", "7k/8/8/R7/8/8/8/R3K3 w - -"]


def random_board(rng):
    """Up to five men, often crowded together. The side that is not to move may be in check."""
    board, low = chess.Board(None), rng.randrange(5) * 8
    squares = rng.sample(rng.choice([range(64), range(low, low + 32)]), rng.randint(2, 5))
    for square, letter in zip(squares, ["K", "k", *rng.choices("QRBNPPPqrbnppp", k=3)]):
        if letter not in "Pp" or 8 <= square < 56:
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
    board.turn = rng.random() < 0.5
    return board


def legal_boards(count):
    rng = random.Random(count)
    boards = (random_board(rng) for _ in range(count))
    return [*map(chess.Board, PASSANT + RIVALS), *(b for b in boards if not b.was_into_check())]


def test_moves_their_names_and_ends_are_those_of_python_chess():
    for board in legal_boards(1000):
        p = GAME.parse(board.fen(en_passant="fen"))
        assert GAME.show(p) == board.fen()
        moves = list(GAME.moves(p))
        assert sorted(move for move, _ in moves) == sorted(m.uci() for m in board.legal_moves)
        for move, after in moves:
            assert GAME.spell(p, move) == board.san(chess.Move.from_uci(move))
            board.push_uci(move)
            assert GAME.show(after) == board.epd() + " 0 1"
            board.pop()
        mated = (-1 if board.turn else 1) if board.is_check() else 0
        assert GAME.stuck(p) == mated
        assert -1 < GAME.evaluate(p) == -GAME.evaluate(GAME.parse(board.mirror().fen())) < 1


def test_the_side_that_is_not_to_move_may_not_be_in_check():
    rng = random.Random(1)
    boards = [board for _ in range(500) if (board := random_board(rng)).was_into_check()]
    assert len(boards) > 50
    for board in boards:
        with pytest.raises(ValueError, match=r"is in check, but|next to each other"):
            GAME.parse(board.fen())


def test_every_image_of_a_position_has_one_representative_among_them():
    for board in legal_boards(600):
        images = [board, board.mirror()]
        flips = [] if board.pawns else [chess.flip_vertical, chess.flip_diagonal]
        for flip in [chess.flip_horizontal, *flips]:
            images += [image.transform(flip) for image in images]
        positions = {GAME.parse(image.fen()) for image in images}
        (chosen,) = set(map(GAME.canonical, positions))
        assert chosen in positions
        assert set(map(GAME.tier, positions)) == {GAME.tier(chosen)}


def test_each_representative_has_a_slot_and_moves_are_undone_within_a_tier():
    for board in legal_boards(300):
        p = GAME.canonical(GAME.parse(board.fen()))
        tables = Chess(GAME.table_for(p).removeprefix("material=")).tables()
        tier = GAME.tier(p)
        assert 0 <= GAME.slot(p) < tables[tier]
        assert GAME.position_at(tier, GAME.slot(p)) == p
        for _, after in GAME.moves(p):
            assert GAME.tier(after) in tables
            assert GAME.tier(after) >= tier
            assert (p in GAME.unmoves(after)) == (GAME.tier(after) == tier)
        for before in islice(GAME.unmoves(p), 3):
            assert p in dict(GAME.moves(GAME.parse(GAME.show(before)))).values()


def test_positions_and_slots_never_change():
    """Solution files depend on them."""
    p = GAME.canonical(GAME.parse("8/8/8/k7/2pPp3/8/8/4K3 b - d3"))
    q = GAME.canonical(Chess("KQvKR").start())
    assert [(GAME.show(r), GAME.tier(r), GAME.slot(r)) for r in (p, q)] == [
        ("4k3/8/8/2PpP3/K7/8/8/8 w - d6 0 1", 266, 1128102),
        ("3k3r/8/8/8/8/8/8/3KQ3 w - - 0 1", 1755, 827711),
    ]


@pytest.mark.parametrize("text", ["KQvKR", "KQKR", "kqvkr", "KRvKQ", " KR vs KQ ", "KQ-KR"])
def test_an_ending_has_one_name(text):
    assert Chess(text).material == "KQvKR"


def test_however_it_is_spelt_an_ending_makes_the_same_file(tmp_path):
    for text in ("KvK", "kk"):
        zermelo.solve(Chess(text)).save(tmp_path / text)
    assert (tmp_path / "KvK").read_bytes() == (tmp_path / "kk").read_bytes()


@pytest.mark.parametrize("material", ["KvK", "KPvKP", "KQQvKQ", "KQQBvK", "KNNNvK", "KPPvKP"])
def test_the_start_is_a_legal_position_of_the_ending(material):
    game = Chess(material)
    assert chess.Board(game.show(game.start())).is_valid()
    assert game.table_for(game.start()) == f"material={material}"


@pytest.mark.parametrize(
    ("material", "reason"),
    [("KQ", "as in KQvKR"), ("KXvK", "as in"), ("KKvK", "as in"), (4, "as in"), ("KQRvKQR", "5")],
)
def test_bad_material_is_refused(material, reason):
    with pytest.raises(ValueError, match=reason):
        Chess(material)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("4k3/8/8/8/8/8/8/R3K3", "4 to 6 fields"),
        ("4k3/8/8/8/8/8/R3K3 w - -", "8 ranks"),
        ("4k3/8/8/8/8/8/8/R3K4 w - -", "rank 1 has 9 squares"),
        ("4k3/8/8/8/8/8/8/X3K3 w - -", "rank 1 has 'X'"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"),
        ("8/8/8/8/8/8/8/R3K3 w - -", "Black has 0 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "last rank, as on a8"),
        ("4k3/8/8/8/8/8/8/P3K3 w - -", "last rank, as on a1"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "next to each other"),
        ("4k3/8/8/8/8/8/8/R3K3 x - -", "w or b"),
        ("4k3/8/8/8/8/8/8/R3K3 w Q -", "castling is left out"),
        ("4k3/8/8/8/8/8/8/R3K3 w - z9", "a square or -"),
        ("4k3/8/8/8/8/8/8/R3K3 w - a1", "no black pawn can just have passed a1"),
        ("4k3/1n6/8/Pp6/8/8/8/4K3 w - b6", "no black pawn can just have passed b6"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - x 1", "count moves"),
        ("4k3/8/8/8/8/8/PPPP4/4K3 w - -", "6 men"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - moves Ra7 Ke7", r"move 2 \('Ke7'\) is not legal"),
    ],
)
def test_a_bad_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.parse(text)


def test_moves_may_follow_a_fen_and_the_clocks_are_ignored():
    p = GAME.parse("4k3/8/8/8/8/8/8/R3K3 w - - 99 80 moves Ra8+ e8e7")
    assert GAME.show(p) == "R7/4k3/8/8/8/8/8/4K3 w - - 0 1"
    assert [line[3:] for line in GAME.draw(p).splitlines()] == [
        *str(chess.Board(GAME.show(p))).splitlines(),
        "a b c d e f g h",
    ]


@pytest.mark.parametrize(
    "text",
    [
        '[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]',
        "4k3/8/8/8/8/8/8/R3K3_w_-_-_0_1",
        '4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7 Kd2; id "moves; Ra8"; noop;',
        "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 dm 12;",
    ],
)
def test_a_fen_is_read_from_a_tag_a_web_address_and_epd(text):
    assert GAME.parse(text) == GAME.parse("4k3/8/8/8/8/8/8/R3K3 w - -")
    assert GAME.show(GAME.parse(f"{text} moves Ra7!")) == "4k3/R7/8/8/8/8/8/4K3 b - - 0 1"


@pytest.mark.parametrize("rest", ["Ra7 Kd8", "move Ra7", "moves Ra7;", "bm Ra7; Ra7"])
def test_moves_are_never_skipped_as_if_they_were_epd(rest):
    with pytest.raises(ValueError, match=r"follows the FEN|not legal"):
        GAME.parse(f"4k3/8/8/8/8/8/8/R3K3 w - - {rest}")
