"""One scheduler and two workers, started by their own commands, serve every test here."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import zermelo
from tests.solvers.external.cluster.test_cluster import HELPER, RULES
from tests.support.pieces import assert_same, pieces_in
from tests.support.plans import COMPILED
from zermelo.games import ConnectFour
from zermelo.solvers.external.cluster import executor
from zermelo.solvers.external.disk.checkpoints import CheckpointStore

KEY_GROWS = Path(__file__).parents[3] / "cases" / "scale" / "key_grows.py"
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    scheduler = f"tcp://127.0.0.1:{port}"
    worker = ["worker", scheduler, "--nthreads", "1", "--memory-limit", "0", "--no-nanny"]
    with ExitStack() as stack:
        for arguments in (["scheduler", "--port", str(port)], worker, worker):
            command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        from distributed import Client

        with Client(scheduler, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield scheduler


def solve(folder, *arguments):
    command = [sys.executable, "-m", "zermelo", "solve", *map(str, arguments), "--json"]
    answer = json.loads(subprocess.check_output(command, cwd=folder))
    return [answer[key] for key in ("value", "distance", "positions", "mover_counts")]


def test_it_serves_one_job_after_another(address, tmp_path):
    for size in [(4, 3), (3, 4), (4, 3)]:
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        solution = zermelo.solve(
            ConnectFour(*size), workdir=tmp_path / "work", cluster=address, _plan=COMPILED
        )
        assert_same(solution, zermelo.solve(ConnectFour(*size), _plan=COMPILED))


def test_a_changed_rules_file_is_not_taken_for_the_old_one(address, tmp_path):
    (tmp_path / "stones.py").write_text(RULES)
    answers = []
    for work, takes in (("old", "(1, 3, 4)"), ("new", "(1, 3, 5, 6)")):
        (tmp_path / "heap_helper.py").write_text(HELPER.replace("(1, 3, 4)", takes))
        answers += [
            solve(tmp_path, "stones.py", "heap=60", "--cluster", address, "--workdir", work)
        ]
        assert answers[-1] == solve(tmp_path, "stones.py", "heap=60")
    assert answers[0] != answers[1]


def test_a_key_may_grow(address, tmp_path):
    there = solve(tmp_path, KEY_GROWS, "--cluster", address, "--workdir", "work")
    assert there == solve(tmp_path, KEY_GROWS)


def test_a_job_that_was_stopped_goes_on_and_a_piece_is_mended(address, tmp_path, monkeypatch):
    run, rounds = executor.Cluster.run, []

    def run_with_mishaps(self, worker, tasks):
        yield from run(self, worker, tasks)
        rounds.append(tasks[0].name)
        if len(rounds) == 4:
            raise KeyboardInterrupt
        if len(rounds) == 7:
            (worker.spec.store.folder / f"{tasks[0].name}.piece").write_bytes(b"spoilt")

    monkeypatch.setattr(executor.Cluster, "run", run_with_mishaps)
    with pytest.raises(KeyboardInterrupt):
        zermelo.solve(ConnectFour(4, 4), workdir=tmp_path, cluster=address, _plan=COMPILED)
    assert pieces_in(tmp_path)
    solution = zermelo.solve(ConnectFour(4, 4), workdir=tmp_path, cluster=address, _plan=COMPILED)
    assert rounds.count(rounds[6]) == 2
    assert_same(solution, zermelo.solve(ConnectFour(4, 4), _plan=COMPILED))


def test_a_piece_that_is_slow_to_show_is_waited_for(address, tmp_path, monkeypatch):
    """As on NFS: once a look-up has missed, it goes on missing for a while."""
    stat, missed, discard, discarded = os.stat, {}, CheckpointStore.discard, []

    def remembering_stat(path, **options):
        if time.monotonic() < missed.get(str(path), 0):
            raise FileNotFoundError(2, "No such file or directory")
        try:
            return stat(path, **options)
        except FileNotFoundError:
            if Path(path).name.startswith(("keys", "values")):
                missed[str(path)] = time.monotonic() + 0.5
            raise

    monkeypatch.setattr(os, "stat", remembering_stat)
    monkeypatch.setattr(
        CheckpointStore, "discard", lambda s, name: (discarded.append(name), discard(s, name))
    )
    solution = zermelo.solve(ConnectFour(4, 3), workdir=tmp_path, cluster=address, _plan=COMPILED)
    assert missed and all(name.startswith("runs") for name in discarded)
    assert_same(solution, zermelo.solve(ConnectFour(4, 3), _plan=COMPILED))


def test_rules_from_a_notebook_compile_on_the_workers(address, tmp_path):
    cell = RULES.replace("from heap_helper import takes", HELPER)
    script = f"""
import linecache
linecache.cache["<cell>"] = 0, None, {cell.splitlines(True)!r}, "<cell>"
exec(compile({cell!r}, "<cell>", "exec"))
print(zermelo.solve(Stones(58), workdir="work", cluster={address!r}).value())
"""
    assert subprocess.check_output(
        [sys.executable, "-"], input=script, text=True, cwd=tmp_path
    ) == ("-1\n")
