import dataclasses
import enum
import errno
import os
import struct
import sys
import zlib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import networkx
import pytest

import zermelo
from zermelo.formats.rules_file import game_in
from zermelo.formats.solution_file import container
from zermelo.games import ConnectFour, TicTacToe

TESTS = Path(__file__).parents[1]
PAYOFFS = (0.1, Fraction(-1, 3), Decimal("2.50"), -(10**30), 7, 0)


class Side(enum.Enum):
    LEFT = "l"
    RIGHT = "r"


class Spot(NamedTuple):
    x: int
    y: int


@dataclasses.dataclass(frozen=True)
class State:
    side: Side
    last: Spot | None
    trail: tuple
    wide: int


class Walk(zermelo.Game):
    def __init__(self, steps=4):
        self.steps = steps

    def start(self):
        return State(Side.LEFT, None, (), 1)

    def turn(self, p):
        return p.side is Side.RIGHT

    def payoff(self, p):
        return PAYOFFS[sum(p.trail) % 6] if len(p.trail) == self.steps else None

    def moves(self, p):
        other = Side.LEFT if p.side is Side.RIGHT else Side.RIGHT
        for n in (-1, 0, 2):
            yield n, State(other, Spot(n, len(p.trail)), (*p.trail, n), p.wide << 20)


def facts(solution):
    """Everything that a solution says, at every position that play can reach."""
    found, waiting = {}, [solution.start]
    while waiting:
        if (p := waiting.pop()) not in found:
            value, moves = solution.value(p), solution.moves(p)
            found[p] = (value, type(value), solution.distance(p), moves)
            waiting += [move.position for move in moves]
    return found, len(solution), solution.mover_counts, solution.longest, solution.engine


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.zml"


def test_a_saved_solution_says_the_same_and_verifies(solve, file):
    solution = solve(Walk())
    solution.save(file)
    loaded = zermelo.load(file, Walk())
    assert facts(loaded) == facts(solution)
    zermelo.verify(loaded)
    loaded.save(file)
    assert facts(zermelo.load(file, Walk())) == facts(solution)


@pytest.mark.parametrize("symmetry", [True, False])
def test_a_built_in_game_needs_nothing_else(solve, file, symmetry):
    game = ConnectFour(3, height=3)
    solution = solve(game, symmetry=symmetry, position=game.parse("12"))
    solution.save(file)
    assert facts(zermelo.load(file)) == facts(solution)
    with pytest.raises(zermelo.ZermeloError, match="other rules, or other parameters"):
        zermelo.load(file, ConnectFour(3, 4))


def test_a_solution_of_many_blocks_is_read_back_whole(file):
    solution = zermelo.solve(ConnectFour(4, 5), symmetry=False)
    solution.save(file)
    loaded = zermelo.load(file)
    zermelo.verify(loaded)
    assert len(loaded) == 1_706_255
    assert list(loaded.best_line()) == list(solution.best_line())
    assert file.stat().st_size < 1.5 * len(loaded)


@pytest.mark.parametrize("name", ["scored.csv", "repetition.csv"])
def test_a_graph_needs_nothing_else(tmp_path, file, name):
    source = tmp_path / name
    source.write_bytes((TESTS / "cases" / name).read_bytes())
    (solution := zermelo.solve(source)).save(file)
    assert facts(zermelo.load(file, source)) == facts(solution)
    source.write_text(source.read_text().replace("A,T", "B,T").replace(",4,", ",5,"))
    with pytest.raises(zermelo.ZermeloError, match="another graph"):
        zermelo.load(file, source)
    source.unlink()
    zermelo.verify(loaded := zermelo.load(file))
    assert facts(loaded) == facts(solution)


def test_a_networkx_graph_keeps_its_ints(file):
    zermelo.solve(networkx.path_graph(4, networkx.DiGraph)).save(file)
    assert [zermelo.load(file).value(node) for node in range(4)] == [1, -1, 1, -1]


def test_a_file_changed_in_any_byte_or_cut_anywhere_is_refused(file):
    zermelo.solve(TESTS / "cases" / "scored.csv").save(file)
    whole = file.read_bytes()
    for place in range(len(whole)):
        changed = whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :]
        for data in (changed, whole[: place or 1], whole + b"\0"):
            file.write_bytes(data)
            with pytest.raises(zermelo.ZermeloError, match="damaged"):
                zermelo.load(file)


def test_in_a_file_too_large_to_sum_at_once_each_block_is_checked(file, monkeypatch):
    monkeypatch.setattr(container.Reader, "always_summed", 0)
    zermelo.solve(TESTS / "cases" / "scored.csv").save(file)
    whole = file.read_bytes()
    for place in range(20, len(whole) - 16, 3):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        with pytest.raises(zermelo.ZermeloError, match="damaged"):
            zermelo.verify(zermelo.load(file))


def test_a_newer_format_is_refused_as_that(file):
    zermelo.solve(TicTacToe(2)).save(file)
    opening = container.MAGIC + struct.pack("<I", container.VERSION + 1)
    file.write_bytes(opening + struct.pack("<I", zlib.crc32(opening)) + file.read_bytes()[20:])
    with pytest.raises(zermelo.ZermeloError, match=r"newer version of zermelo\. "):
        zermelo.load(file)


def test_a_full_disk_leaves_the_earlier_file_whole(file, monkeypatch):
    zermelo.solve(TicTacToe(2)).save(file)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(zermelo.ResourceError, match="No space"):
        zermelo.solve(TicTacToe(3)).save(file)
    assert zermelo.load(file).game.size == 2
    assert list(file.parent.iterdir()) == [file]


RULES = '''
import enum
import functools
import zermelo
import limits

TAKES = (1, 2)
LOOK_UP = {0: 1}.get

class Unit(enum.Enum):
    ONE = 1

class Scale:
    def __init__(self):
        self.by = 1

def bonus():
    return Scale().by * sum(unit.value for unit in Unit) * LOOK_UP(0) * bonus.size

bonus.size = 1

@functools.cache
def allowed(left, least=0):
    return [n for n in TAKES if left - n >= least]

class Heap(zermelo.Game):
    """A heap."""
    prize = 1
    factor_1 = 1

    def __init__(self):
        self.size, self.seen = 7, {}

    def start(self):
        return self.size, 0

    def turn(self, p):
        self.seen[p] = True  # scratch
        return p[1]

    def moves(self, p):
        return [(n, (p[0] - n, 1 - p[1])) for n in allowed(p[0]) if n <= limits.most()]

    def stuck(self, p):
        return self.loss(p) * self.prize * bonus() * getattr(self, f"factor_{1}")

    def show(self, p):
        return str(p)
'''


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ('"""A heap."""', '"""Stones."""', True),
        ("return p[1]", "# whose turn\n        return (p[1])", True),
        ("return str(p)", "return repr(p)", True),
        ("Heap", "Stones", True),
        ("(1, 2)", "(1, 3)", False),
        ("least=0", "least=1", False),
        ("left - n >=", "left - n >", False),
        ("prize = 1", "prize = 2", False),
        ("= 7, {}", "= 8, {}", False),
        ("self.loss", "self.win", False),
        ("return 5", "return 1", False),
        ("self.by = 1", "self.by = 2", False),
        ("ONE = 1", "ONE = 2", False),
        ("{0: 1}", "{0: 2}", False),
        ("bonus.size = 1", "bonus.size = 2", False),
        ("factor_1 = 1", "factor_1 = 2", False),
    ],
)
def test_a_file_outlives_an_edit_only_if_the_rules_are_the_same(
    tmp_path, file, monkeypatch, old, new, same
):
    def game(edit):
        monkeypatch.delitem(sys.modules, "limits", raising=False)
        monkeypatch.setattr(sys, "path", [p for p in sys.path if "pytest-" not in p])
        (tmp_path / "limits.py").write_text(edit("def most():\n    return 5\n"))
        (tmp_path / "heap.py").write_text(edit(RULES))
        return game_in(tmp_path / "heap.py")()

    zermelo.solve(used := game(str)).save(file)
    assert zermelo.load(file, used).value() == 1
    edited = game(lambda text: text.replace(old, new))
    if same:
        assert zermelo.load(file, edited).value() == 1
    else:
        with pytest.raises(zermelo.ZermeloError, match="other rules"):
            zermelo.load(file, edited)


class Bag(zermelo.Game):
    """Its positions cannot be packed, so they are saved as text."""

    def start(self):
        return frozenset({"a", "b", 1.5, None})

    def turn(self, p):
        return len(p) % 2

    def moves(self, p):
        return [(item, p - {item}) for item in sorted(p, key=str)]

    def stuck(self, p):
        return 3


def test_positions_that_cannot_be_packed_are_saved_as_text(file):
    (solution := zermelo.solve(Bag())).save(file)
    zermelo.verify(loaded := zermelo.load(file, Bag()))
    assert facts(loaded) == facts(solution)


class Halves(zermelo.Game):
    """Take a half or a whole. Whoever faces a multiple of one and a half loses."""

    def __init__(self, heap):
        self.heap = heap

    def start(self):
        return self.heap, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        heap, turn = p
        return [(n, (heap - n, 1 - turn)) for n in (self.heap / 8, 1) if n <= heap]

    def stuck(self, p):
        return self.loss(p)


@pytest.mark.parametrize("stored", [Fraction, Decimal, float])
@pytest.mark.parametrize("asked", [Fraction, Decimal, float, int])
def test_a_saved_position_is_found_by_an_equal_number_of_any_class(file, stored, asked):
    zermelo.solve(Halves(stored(4))).save(file)
    zermelo.verify(loaded := zermelo.load(file, Halves(stored(4))))
    assert [loaded.value((asked(heap), 1)) for heap in (3, 2, 1, 0)] == [1, -1, -1, 1]
    assert (asked(5), 1) not in loaded


def test_a_file_of_rules_that_extend_a_built_in_game_outlives_a_rewrite_of_it(
    tmp_path, monkeypatch
):
    class Mine(zermelo.games.ConnectFour):
        pass

    zermelo.solve(Mine(4, 3)).save(path := tmp_path / "mine.zml")
    expected = zermelo.load(path, Mine(4, 3)).moves()
    monkeypatch.setattr(zermelo.games.ConnectFour, "turn", lambda self, p: self.tier(p) & 1)
    assert zermelo.load(path, Mine(4, 3)).moves() == expected
    monkeypatch.setattr(Mine, "loss", lambda self, p: self.win(p))
    with pytest.raises(zermelo.ZermeloError, match="made from other rules"):
        zermelo.load(path, Mine(4, 3))


def test_a_whole_number_is_the_same_parameter_as_its_float(file):
    zermelo.solve(zermelo.games.Go(2, 1, komi=1)).save(file)
    assert zermelo.load(file).value() == zermelo.load(file, zermelo.games.Go(2, 1, 1.0)).value()
    with pytest.raises(zermelo.ZermeloError, match="other parameters"):
        zermelo.load(file, zermelo.games.Go(2, 1, komi=10))
