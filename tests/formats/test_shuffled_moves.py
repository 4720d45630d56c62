"""Rules may give their moves in another order each time. Each label must stay with its move."""

import csv
import random

import zermelo


class Shuffled(zermelo.Game):
    """Take 1 to 3 stones. The winning move leaves a multiple of 4."""

    def start(self):
        return 60, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        moves = [(n, (p[0] - n, 1 - p[1])) for n in (1, 2, 3) if n <= p[0]]
        random.shuffle(moves)
        return moves


def test_a_table_names_the_right_moves(tmp_path):
    zermelo.solve(game := Shuffled()).write_table(tmp_path / "table.csv")
    with open(tmp_path / "table.csv", encoding="utf-8-sig") as file:
        rows = [(game.parse(row["position"])[0] % 4, row) for row in csv.DictReader(file)]
    assert len(rows) > 100
    assert all(row["move"] == str(left) for left, row in rows if left)


def test_arrays_name_the_right_moves():
    arrays = zermelo.solve(Shuffled()).to_arrays()
    for (stones, _), moves, best in zip(arrays["position"], arrays["moves"], arrays["best"]):
        if stones % 4:
            assert arrays["move_names"][moves[best]].tolist() == [str(stones % 4)]
