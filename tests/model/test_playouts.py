import pytest

import zermelo
from zermelo.games import ConnectFour, TicTacToe
from zermelo.model.playouts import guess_arcs, sample_positions
from zermelo.model.rules import Rules


class Wide(zermelo.Game):
    listed = 0

    def start(self):
        return 0

    def turn(self, p):
        return 0

    def payoff(self, p):
        return 1 if p else None

    def moves(self, p):
        self.listed += 5000
        return [(q, q) for q in range(1, 5001)]


def test_sampling_a_game_with_many_moves_lists_few_of_them():
    game = Wide()
    sample = sample_positions(Rules(game), 200)
    assert len(sample) > 1
    assert game.listed <= 25_000


def test_the_guess_for_tic_tac_toe_is_near_its_published_count():
    assert guess_arcs(Rules(TicTacToe(), symmetry=False)) == pytest.approx(16_167, rel=0.3)


def test_a_large_game_is_seen_to_be_large():
    assert guess_arcs(Rules(ConnectFour(6, 4))) > 60_000
