import json
import socket
import subprocess
import sys

import pytest

import zermelo
from tests.rules import marks
from tests.support.pieces import assert_same, pieces_in
from zermelo.formats.rules_file import game_in
from zermelo.games import ConnectFour
from zermelo.solvers.external.cluster import connection, executor
from zermelo.solvers.external.disk import on_disk
from zermelo.solvers.proving import tables

HELPER = "def takes(heap):\n    return [take for take in (1, 3, 4) if take <= heap]\n"
RULES = """
from typing import NamedTuple
import zermelo
from heap_helper import takes

class Heap(NamedTuple):
    left: int
    turn: int

class Stones(zermelo.Game):
    def __init__(self, heap=9):
        self.heap = heap
    def start(self):
        return Heap(self.heap, 0)
    def turn(self, p):
        return p.turn
    def tier(self, p):
        return -p.left
    def moves(self, p):
        return [(take, Heap(p.left - take, 1 - p.turn)) for take in takes(p.left)]
    def stuck(self, p):
        return self.loss(p)
"""


def test_a_worker_that_is_killed_costs_only_its_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(on_disk, "MOST_BLOCKS", 2)
    run, killed = executor.Cluster.run, []

    def run_and_kill(self, worker, tasks):
        for result in run(self, worker, tasks):
            if len(tasks) > 2 and not killed:
                killed.append(self._processes[0])
                killed[0].kill()
            yield result

    monkeypatch.setattr(executor.Cluster, "run", run_and_kill)
    solution = zermelo.solve(ConnectFour(4, 5), workdir=tmp_path, cluster="local:2")
    assert killed
    assert_same(solution, zermelo.solve(ConnectFour(4, 5)))


def test_a_rules_file_and_its_helper_reach_the_workers_of_a_running_scheduler(tmp_path):
    (tmp_path / "heap_helper.py").write_text(HELPER)
    (tmp_path / "stones.py").write_text(RULES)
    with (
        connection._local_scheduler() as cluster,
        connection._local_worker(cluster.scheduler_address),
    ):
        command = [sys.executable, "-m", "zermelo", "solve", "stones.py", "heap=701", "--json"]
        options = ["--cluster", cluster.scheduler_address, "--workdir", "work", "--verify"]
        there, here = (
            json.loads(subprocess.check_output(command + more, cwd=tmp_path))
            for more in (options, [])
        )
    keys = ("value", "distance", "positions", "mover_counts")
    assert [there[key] for key in keys] == [here[key] for key in keys]


def test_workers_that_read_other_data_are_found_out(tmp_path, monkeypatch):
    helper = "import os\nTAKES = (1, 3, int(os.getenv('LARGEST_TAKE')))\n" + HELPER
    (tmp_path / "far_helper.py").write_text(helper.replace("(1, 3, 4)", "TAKES"))
    (tmp_path / "stones.py").write_text(RULES.replace("heap_helper", "far_helper"))
    monkeypatch.setenv("LARGEST_TAKE", "4")
    game = game_in(tmp_path / "stones.py")(100)
    monkeypatch.setenv("LARGEST_TAKE", "2")
    with pytest.raises(zermelo.ZermeloError, match="workers' rules are not those"):
        zermelo.solve(game, workdir=tmp_path, cluster="local:1")
    assert not pieces_in(tmp_path)
    monkeypatch.setenv("LARGEST_TAKE", "4")
    monkeypatch.setattr(tables, "prove", lambda *_: pytest.fail("the hashes should settle it"))
    assert zermelo.solve(game, workdir=tmp_path, cluster="local:1").value() == -1
    edited = game_in(tmp_path / "stones.py")
    edited.stuck = edited.win
    with pytest.raises(zermelo.ZermeloError, match="with other rules"):
        zermelo.solve(edited(100), workdir=tmp_path, cluster="local:1")


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "_ANSWER_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(zermelo.ZermeloError, match=f"No Dask scheduler answers at {address}"):
            zermelo.solve(ConnectFour(4, 3), workdir=tmp_path, cluster=address)


@pytest.mark.parametrize(
    "text", ["local:0", "local:many", "local", "localhost", "a b:1", "h:99999"]
)
def test_a_cluster_that_cannot_be_read_is_refused(tmp_path, text):
    with pytest.raises(zermelo.ZermeloError, match="local:N"):
        zermelo.solve(ConnectFour(4, 3), workdir=tmp_path, cluster=text)


def test_positions_that_are_frozen_reach_the_workers(tmp_path):
    game = zermelo.adapt(marks)
    solution = zermelo.solve(game, workdir=tmp_path, cluster="local:1")
    assert solution.mover_counts == zermelo.solve("tic-tac-toe", symmetry=False).mover_counts
