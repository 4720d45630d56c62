"""A game that is changed after it was solved, as in a later cell of a notebook."""

import time

import numpy as np
import pytest

import zermelo
from zermelo.api import watching
from zermelo.games import ConnectFour, Pig
from zermelo.solvers.proving import tables

NOTEBOOK = """
import functools, os, types, networkx, numpy, zermelo

EXTRA, TABLE, ARRAY, GRAPH = 0, [[0], [0]], numpy.zeros(3, int), networkx.Graph()

def helper(default=0):
    return default

def counter():
    count = 0
    def add(n):
        nonlocal count
        count += n
    return (lambda: count), add

closed, add = counter()

class Heap(zermelo.Game):
    shared = 0
    def __init__(self, heap=30):
        self.heap, self.own, self.options = heap, 0, types.SimpleNamespace(n=0)
        self.calls, self.memo = 0, {}
    @functools.cached_property
    def lazy(self):
        return 0
    def start(self):
        return self.heap, 0
    def turn(self, p):
        self.calls += 1
        return self.memo.setdefault(p, p[1])
    def rare(self):
        outer = EXTRA + TABLE[1][0] + ARRAY[1] + len(GRAPH) + helper() + closed() + abs(0)
        return outer + self.own + self.shared + self.lazy + self.options.n
    def moves(self, p):
        takes = (1,) if p[0] == self.rare() else (1, 2, 3)
        return [(take, (p[0] - take, 1 - p[1])) for take in takes if take <= p[0]]
    def stuck(self, p):
        return self.loss(p)

game = Heap()
"""
CHANGES = [
    "game.own = 18",
    "game.shared = 18",
    "game.lazy = 18",
    "game.options.n = 18",
    "game.rare = lambda: 18",
    "Heap.shared = 18",
    "Heap.rare = lambda self: 18",
    "Heap.payoff = lambda self, p: self.loss(p) if p[0] == 18 else None",
    "game.__class__ = type('Other', (Heap,), {'shared': 18})",
    "EXTRA = 18",
    "TABLE[1][0] = 18",
    "ARRAY[1] = 18",
    "ARRAY = numpy.full(3, 18)",
    "GRAPH.add_nodes_from(range(18))",
    "def helper(): return 18",
    "helper.__defaults__ = (18,)",
    "helper.__code__ = (lambda default: 18).__code__",
    "add(18)",
    "abs = lambda n: 18",
]


def notebook(text=NOTEBOOK):
    exec(text, cells := {"__name__": "notebook"})
    return cells


@pytest.fixture
def proofs(monkeypatch):
    made, prove = [], tables.prove
    monkeypatch.setattr(tables, "prove", lambda *a: made.append(a) or prove(*a))
    return made


@pytest.mark.parametrize("change", CHANGES)
def test_a_solution_gives_no_move_and_saves_no_lie_once_its_game_is_another(change, tmp_path):
    cells = notebook()
    solution = zermelo.solve(cells["game"])
    assert solution.best_move() == 2
    exec(change, cells)
    for ask in (
        solution.best_move,
        solution.to_networkx,
        solution.to_arrays,
        lambda: list(solution.strategy(0)),
        lambda: solution.write_table(tmp_path / "t.csv"),
        lambda: zermelo.report(solution),
        lambda: zermelo.grade(solution, "uniform"),
    ):
        with pytest.raises(zermelo.ZermeloError, match="has changed since it was solved"):
            ask()
    assert (solution.value(), solution.distance()) == (1, 15)
    solution.save(file := tmp_path / "heap.zml")
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, cells["game"])
    assert zermelo.load(file, notebook()["game"]).value((18, 0)) == 1


def test_it_answers_again_once_the_change_is_undone():
    solution = zermelo.solve(game := notebook()["game"])
    game.own = 18
    with pytest.raises(zermelo.ZermeloError, match="Undo the change"):
        solution.moves()
    game.own = 0
    assert solution.best_move() == 2


def test_a_harmless_change_costs_one_proof_and_does_not_hide_a_later_one(proofs):
    solution = zermelo.solve(game := notebook()["game"])
    game.own = 99
    assert (len(list(solution.best_line())), len(proofs)) == (15, 1)
    game.own = 18
    with pytest.raises(zermelo.ZermeloError, match="has changed"):
        solution.moves()


def test_the_rules_own_caches_and_what_they_never_read_cost_no_proof(proofs):
    cells = notebook(NOTEBOOK.replace("len(GRAPH)", "0"))
    solution = zermelo.solve(game := cells["game"])
    cells["heap"] = cells["unused"] = 5
    game.moves(game.parse("(40, 1)"))
    assert (len(list(solution.best_line())), proofs) == (15, [])


def test_the_file_keeps_the_start_that_was_solved(tmp_path):
    game = notebook()["game"]
    whole, part = zermelo.solve(game), zermelo.solve(game, position=(9, 0))
    game.heap = 9
    for solution in (whole, part):
        solution.save(file := tmp_path / "heap.zml")
        assert zermelo.load(file, notebook()["game"]).start == solution.start


def test_rules_that_read_the_environment_are_checked_where_they_are_asked(monkeypatch):
    monkeypatch.setenv("RARE", "0")
    solution = zermelo.solve(notebook(NOTEBOOK.replace("abs(0)", "int(os.getenv('RARE'))"))["game"])
    monkeypatch.setenv("RARE", "18")
    with pytest.raises(zermelo.ZermeloError, match="has changed"):
        solution.best_move((18, 0))


def test_a_value_is_not_looked_up_through_a_symmetry_that_has_changed():
    solution = zermelo.solve(game := ConnectFour(4, 3))
    position, game.width = game.parse("1"), 3
    with pytest.raises(zermelo.ZermeloError, match="has changed"):
        solution.value(position)
    assert solution.value() == 0


def test_a_built_in_game_that_was_changed_is_not_saved_under_its_parameters(tmp_path):
    game = Pig(6)
    game.goal = 9
    (solution := zermelo.solve(game)).save(file := tmp_path / "pig.zml")
    with pytest.raises(zermelo.ZermeloError, match="needs its rules"):
        zermelo.load(file)
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, Pig(6))
    assert zermelo.load(file, game).value() == solution.value()


def test_a_large_table_is_not_read_again_for_every_answer(monkeypatch):
    monkeypatch.setattr(watching, "_ALLOWANCE", 0.05)
    cells = notebook(NOTEBOOK.replace("numpy.zeros(3, int)", "numpy.zeros(1 << 21, int)"))
    solution, reads = zermelo.solve(cells["game"]), []
    contiguous = np.ascontiguousarray
    monkeypatch.setattr(np, "ascontiguousarray", lambda a: reads.append(0) or contiguous(a))
    assert {solution.best_move() for _ in range(300)} == {2}
    assert len(reads) < 100
    cells["ARRAY"][1] = 18
    time.sleep(1)
    with pytest.raises(zermelo.ZermeloError, match="has changed"):
        solution.best_move()
