import pytest

from zermelo.games import ConnectFour, TicTacToe
from zermelo.model.playouts import guess_arcs
from zermelo.model.rules import Rules


def test_the_guess_for_tic_tac_toe_is_near_its_published_count():
    assert guess_arcs(Rules(TicTacToe(), symmetry=False)) == pytest.approx(16_167, rel=0.3)


def test_a_large_game_is_seen_to_be_large():
    assert guess_arcs(Rules(ConnectFour(6, 4))) > 60_000
