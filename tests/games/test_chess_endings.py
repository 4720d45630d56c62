"""The quickest endings against others' tables and python-chess. `make endings` checks all 35."""

from itertools import islice

import chess
import pytest

import zermelo
from tests.games import endings
from zermelo.games import Chess
from zermelo.games.chess._board import PAWN, advance_of, colour_of, kind_of

needs_data = pytest.mark.skipif(not endings.DATA.is_dir(), reason="the shared data is absent")


def compare(solution, held):
    """How many rows of krkopt.data and of the two EPD files were in those endings, and agreed."""
    for ending in held:
        endings.check_counts(solution, ending)
        endings.check_syzygy(solution, ending, samples=300)
    checks = endings.check_krkopt, endings.check_mates, endings.check_results
    return [sum(check(solution, ending) for ending in held) for check in checks]


@needs_data
def test_the_endings_of_three_men_agree_with_the_published_tables():
    solution = zermelo.solve(Chess("KPvK"))
    zermelo.verify(solution)
    held = endings.endings_in(solution.game)
    assert (len(held), *compare(solution, held)) == (5, 28_056, 4, 5)


@needs_data
def test_an_ending_with_a_piece_each_agrees_with_the_published_tables():
    solution = zermelo.solve(Chess("KQvKR"))
    assert (solution.engine, solution.note) == ("compiled", None)
    compare(solution, ["KQvKR"])


def has_arrived(man):
    return kind_of(man) == PAWN and advance_of(man) >= 5


class Race(Chess, zermelo.DenseTables):
    """KPvKP, won by the first pawn on its sixth rank. That spares the endings after a promotion."""

    def __init__(self):
        super().__init__("KPvKP")
        self._lineups = [
            lineup
            for lineup in self._lineups
            if all(kind_of(man) == PAWN and advance_of(man) <= 5 for man in lineup if man)
        ]

    def payoff(self, p):
        arrivals = sum(1 - 2 * colour_of(man) for man in p.men if has_arrived(man))
        return arrivals if any(has_arrived(man) for man in p.men) else None


def test_pawn_against_pawn_backs_up_along_the_moves_of_python_chess():
    solution = zermelo.solve(game := Race(), trust=True)
    assert (solution.engine, solution.note) == ("compiled", None)
    zermelo.verify(solution, trust=True)

    def standing(board, side):
        """Greater is better for that side: a quicker win, or a slower defeat."""
        p = game.parse(board.fen())
        return side * solution.value(p) * (1000 - (solution.distance(p) or 0))

    boards = endings.random_boards("KPvKP")
    unfinished = (b for b in boards if game.payoff(game.parse(b.fen())) is None)
    passant_is_best = set()
    for board in islice(filter(lambda b: any(b.legal_moves), unfinished), 400):
        side, after = 1 if board.turn == chess.WHITE else -1, {}
        for move in board.legal_moves:
            board.push(move)
            after[move] = standing(board, side)
            board.pop()
        best = max(after, key=after.get)
        assert standing(board, side) == after[best] - (after[best] > 0) + (after[best] < 0)
        passant_is_best |= {board.turn} if board.is_en_passant(best) else set()
    assert passant_is_best == {chess.WHITE, chess.BLACK}


def test_the_basic_rules_give_the_same_answers_as_the_tables():
    game = Chess("KRvK")
    dense, keyed = zermelo.solve(game), zermelo.solve(game, hooks=False)
    unreduced = zermelo.solve(game, symmetry=False)
    assert dense.mover_counts == keyed.mover_counts == (21_959, 2_796 + 462, 25_260)
    assert len(unreduced) == 2 * (175_168 + 223_944 + 3_612)
    assert dense.longest == keyed.longest == unreduced.longest == 2 * 16
    assert dense.moves() == keyed.moves() == unreduced.moves()
    with pytest.raises(zermelo.ZermeloError, match="table for material=KQvKR"):
        dense.value(game.parse("3qk3/8/8/8/8/8/8/R3K3 w - -"))
