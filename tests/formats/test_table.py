import csv
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zermelo
from zermelo.formats.table import from_cell, to_cell
from zermelo.games import ConnectFour, TicTacToe


class Tangle(zermelo.Game):
    """A random graph with cycles and several payoffs, whose symmetry swaps the sides."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.pays = [chance.choice([-2, -1, 0, Fraction(1, 3), 1, *[None] * 12]) for _ in range(30)]
        self.arcs = [
            [(chance.randrange(30), chance.randrange(2)) for _ in range(chance.randint(1, 4))]
            for _ in range(30)
        ]

    def start(self):
        return (0, 0)

    def positions(self):
        return [(node, 0) for node in range(30)]

    def turn(self, p):
        return p[1]

    def payoff(self, p):
        return self.pays[p[0]] and self.pays[p[0]] * self.win(p)

    def moves(self, p):
        return [(i, (node, p[1] ^ swap)) for i, (node, swap) in enumerate(self.arcs[p[0]])]

    def canonical(self, p):
        return (p[0], p[0] % 2)


class Chain(zermelo.Game):
    """Each name is a position, and the move to it."""

    def __init__(self, *names):
        self.names = names

    def start(self):
        return 0

    def turn(self, p):
        return 0

    def moves(self, p):
        return [(name, p + 1) for name in self.names[p + 1 : p + 2]]

    def stuck(self, p):
        return -2

    def show(self, p):
        return self.names[p]


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["position", "player", "value", "distance", "move"]
    return rows


def assert_rows_agree(solution, rows, step=1):
    assert len({row[0] for row in rows}) == len(rows) == len(solution)
    for text, player, value, distance, move in rows[::step]:
        p = solution.game.parse(text)
        assert player == ("first", "second")[solution.game.turn(p)]
        assert Fraction(value) == solution.value(p)
        assert (distance or "None") == str(solution.distance(p))
        assert (move or "None") == str(solution.best_move(p))


@pytest.mark.parametrize("game", [TicTacToe(), *map(Tangle, range(20))])
def test_every_row_agrees_with_the_solution(tmp_path, game):
    solution = zermelo.solve(game)
    solution.write_table(tmp_path / "t.csv")
    assert_rows_agree(solution, read(tmp_path / "t.csv"))


def test_a_game_of_many_batches_gives_one_table_on_any_number_of_threads(tmp_path):
    solution, phases = zermelo.solve(ConnectFour(4, 4), symmetry=False), set()
    solution.write_table(tmp_path / "1.csv", threads=1, progress=lambda p: phases.add(p.phase))
    solution.write_table(str(tmp_path / "3.csv"), threads=3)
    rows = read(tmp_path / "1.csv")
    assert rows == read(tmp_path / "3.csv")
    assert len(rows) == 161_029
    assert "writing the table" in phases
    assert_rows_agree(solution, rows, step=97)


def test_names_stay_text_and_values_stay_numbers(tmp_path):
    names = ["=1+1", "+a", "-b", "@c", " =d", "'=e", "'f'", 'g,"h"\r\n', "♞"]
    zermelo.solve(Chain(*names)).write_table(tmp_path / "t.csv")
    rows = sorted(read(tmp_path / "t.csv"), key=lambda row: -int(row[3]))
    cells = ["'=1+1", "'+a", "'-b", "'@c", "' =d", "''=e", "'f'", 'g,"h"\r\n', "♞"]
    assert [row[0] for row in rows] == cells
    assert [row[4] for row in rows] == [*cells[1:], ""]
    assert {row[2] for row in rows} == {"-2"}


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("'=+-@ \t\ra1"))
def test_a_cell_is_never_a_formula_and_gives_its_text_back(text):
    assert not to_cell(text).lstrip(" ").startswith(tuple("=+-@"))
    assert from_cell(to_cell(text)) == text


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "t.csv").write_text(earlier := "position,player,value,distance,move\n")
    solution = zermelo.solve(Chain("a", "b", 3))
    with pytest.raises(zermelo.ZermeloError, match=r"show\(\)"):
        solution.write_table(path)
    with pytest.raises(zermelo.ResourceError, match="writing the table"):
        solution.write_table(path, memory="2M")
    solution.game.names = ("a", "b", "c", "d")
    with pytest.raises(zermelo.ZermeloError, match="has changed since it was solved"):
        solution.write_table(path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, earlier)]


def test_payoffs_too_large_for_a_float_are_told_apart(tmp_path):
    zermelo.solve([10**400, 10**400 + 1, 10**400 - 1]).write_table(tmp_path / "t.csv")
    assert read(tmp_path / "t.csv")[0] == ["root", "first", str(10**400 + 1), "1", "1"]
