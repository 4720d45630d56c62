"""Chess with any number of men, against python-chess and published counts of moves."""

import json
import random

import pytest

import zermelo
from tests.compiler.harness import check_game
from tests.support.processes import run_here
from zermelo.games import WholeChess

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PROMOTIONS = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"
PINNED_PASSANT = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
OPERA = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 1"  # Morphy, Paris 1858


def perft(game, p, depth):
    return sum(perft(game, q, depth - 1) for _, q in game.moves(p)) if depth else 1


@pytest.mark.parametrize(
    "fen, depth, count", [(KIWIPETE, 2, 2039), (PROMOTIONS, 2, 264), (PINNED_PASSANT, 3, 2812)]
)
def test_perft(fen, depth, count):
    game = WholeChess(fen)
    assert perft(game, game.start(), depth) == count


@pytest.mark.parametrize("fen", [KIWIPETE, PROMOTIONS, PINNED_PASSANT, WholeChess().fen])
def test_random_games_have_the_moves_of_python_chess(fen):
    chess, game, choose = pytest.importorskip("chess"), WholeChess(), random.Random(0).choice
    for _ in range(3):
        board, p = chess.Board(fen), game.parse(fen)
        for _ in range(60):
            moves = dict(game.moves(p))
            assert sorted(moves) == sorted(move.uci() for move in board.legal_moves)
            assert game.parse(game.show(p)) == p == game.parse(board.fen(en_passant="fen"))
            if not moves:
                break
            move = choose(sorted(moves))
            assert game.spell(p, move) == board.san(board.parse_uci(move))
            board.push_uci(move)
            p = moves[move]


def test_it_compiles():
    check_game(WholeChess(KIWIPETE), most=60)


def test_search_proves_a_mate_with_many_men(tmp_path):
    _, out, _ = run_here(
        tmp_path, ["search", "chess", "--position", OPERA, "--json", "-o", "m.zml"]
    )
    found = json.loads(out)
    assert (found["line"], found["distance_proved"]) == (["b3b8", "d7b8", "d1d8"], True)
    assert run_here(tmp_path, ["verify", "m.zml", "--interpreted"])[0] == 0


def test_castling_can_be_the_mate():
    game = WholeChess()
    lasker = "rn3r2/pbppq1p1/1p2pN2/8/3P2NP/6P1/PPP1BP1R/R3K1k1 w Q - 5 18"  # v. Thomas, 1912
    assert zermelo.search(game, game.parse(f"{lasker} moves O-O-O")).value == 1
