"""Random graphs with cycles, numeric payoffs and side swaps, by every method, in small parts."""

import random
import signal
import subprocess
import sys
from functools import cache
from itertools import pairwise

import pytest

import zermelo
from tests.support.dense import Numbered, Unmoved
from tests.support.graphs import (
    PAYOFFS,
    Graph,
    GraphGame,
    TieredGraphGame,
    layered_graph,
    with_mirror_image,
)
from tests.support.oracles import by_thresholds
from tests.support.pieces import pieces_in
from tests.support.processes import ROOT
from tests.support.small_parts import cut_small
from tests.support.tables import answers, entries
from zermelo.formats.rules_file import game_in
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate import hashing, lookahead, tier_group
from zermelo.solvers.external.disk.workspace import DiskWorkspace
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.cycles import passes
from zermelo.solvers.methods.cycles.passer import Passer
from zermelo.solvers.methods.cycles.retrograde import Retrograde
from zermelo.solvers.plan import Plan
from zermelo.store.index import Block
from zermelo.store.lookup import Lookup
from zermelo.store.workspace import Workspace

LAYERS = [(0, 2500, 0.9), (1, 40, 0), (2, 1500, 0.8), (3, 300, 1)]
ROOTS = range(0, 90, 3)
METHODS = {
    "hashing, passes": (GraphGame, "hashing", "passes"),
    "sorting, passes": (GraphGame, "sorting", "passes"),
    "tiers, passes": (TieredGraphGame, "sorting", "passes"),
    "tiers, retrograde": (TieredGraphGame, "sorting", "retrograde"),
    "dense, passes": (Numbered, "dense", "passes"),
    "dense from the start, passes": (Numbered, "dense", "passes"),
    "dense, unmoves": (Unmoved, "dense", "unmoves"),
}


class FromTheStart(Numbered, zermelo.DenseTables):
    positions = zermelo.Game.positions


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    cut_small(monkeypatch.setattr)


@cache
def tangle(payoffs):
    graph = layered_graph(len(payoffs), PAYOFFS[payoffs], LAYERS)
    graph.successors[0] = list(ROOTS)[1:]
    graph = with_mirror_image(graph, random.Random(1))
    return graph, by_thresholds(graph)


def solve(method, graph, **options):
    cls, *plan = METHODS[method]
    cls = FromTheStart if "from the start" in method else cls
    game = cls(graph, range(len(graph)) if issubclass(cls, Numbered) else ())
    return zermelo.solve(game, trust=True, _plan=Plan("compiled", *plan), **options)


def check(solution, method, graph, truth):
    is_whole = method.startswith("dense,")
    kept = {
        graph.representatives[p] for p in graph.reachable(range(len(graph)) if is_whole else [0])
    }
    assert entries(solution) == {p: truth[p] for p in kept}
    for_mover = [truth[p][0] * (-1 if graph.turns[p] else 1) for p in kept]
    won, lost = sum(value > 0 for value in for_mover), sum(value < 0 for value in for_mover)
    assert tuple(solution.mover_counts) == (won, len(kept) - won - lost, lost)
    assert solution.longest == max(truth[p][1] or 0 for p in kept)


@pytest.mark.parametrize("payoffs", ["wins", "ints", "mixed"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_the_true_values(method, payoffs):
    for threads in (1, 3):
        check(solve(method, tangle(payoffs)[0], threads=threads), method, *tangle(payoffs))


@pytest.mark.parametrize("method", ["sorting, passes", "tiers, passes", "dense, passes"])
@pytest.mark.parametrize("payoffs", ["wins", "ints"])
@pytest.mark.parametrize("share", [0, 1.1], ids=["retrograde soon", "passes alone"])
@pytest.mark.parametrize("room", [0, 0.5, 1])
def test_passes_may_end_at_any_time_and_need_not_store_arcs(
    method, payoffs, share, room, monkeypatch
):
    rng = random.Random(0)
    monkeypatch.setattr(passes, "_WORTH_GOING_ON", (share, share))
    monkeypatch.setattr(passes, "_WORTH_A_PASS", 0)
    monkeypatch.setattr(Workspace, "has_room", lambda *_: rng.random() < room)
    check(solve(method, tangle(payoffs)[0]), method, *tangle(payoffs))


def test_the_first_pass_takes_less_at_a_time_if_the_index_has_used_up_the_memory(monkeypatch):
    prepare, exits, go_over = Lookup.prepare, BackwardPass.exits, Passer.go_over

    def largest_batch_and_part(spare_once_open):
        spare, batches, parts = [1 << 30], [], []

        def opening(*args):
            prepare(*args)
            spare.append(spare_once_open)

        def stepping(self, tier, keys):
            batches.append(len(keys))
            return exits(self, tier, keys)

        def going_over(self, job):
            parts.extend(part.stop - part.start for part in job.parts if not part.is_stored)
            return go_over(self, job)

        monkeypatch.setattr(Work, "spare", lambda _: spare[-1])
        monkeypatch.setattr(Lookup, "prepare", opening)
        monkeypatch.setattr(BackwardPass, "exits", stepping)
        monkeypatch.setattr(Passer, "go_over", going_over)
        check(solve("sorting, passes", tangle("wins")[0], threads=1), "sorting", *tangle("wins"))
        return max(batches), max(parts)

    ample, short = largest_batch_and_part(1 << 30), largest_batch_and_part(1000)
    assert 4 * short[0] < ample[0]
    assert 2 * short[1] < ample[1]


@pytest.mark.parametrize(("spare", "fits"), [(50, False), (100, True)])
def test_passes_go_on_unless_retrograde_analysis_has_room_for_the_exits(spare, fits, monkeypatch):
    """Each position of a ring can leave it for a gain. The few great gains take a pass each."""
    graph, size, analyses, usual = Graph(), 2000, [], Retrograde.solve
    for p in range(size):
        way_out = size + (p % 2 if p % 100 else 2 + p // 100)
        graph.add(p % 2, [(p - 1) % size, (p + 1) % size, way_out])
    for payoff in (1, -1, *range(2, 22)):
        graph.add(0, payoff=payoff)
    monkeypatch.setattr(Workspace, "has_room", lambda *_: True)
    monkeypatch.setattr(Work, "spare", lambda _: spare * size)
    monkeypatch.setattr(Retrograde, "solve", lambda self: analyses.append(self) or usual(self))
    check(solve("sorting, passes", graph), "sorting", graph, by_thresholds(graph))
    assert bool(analyses) == fits


class Long(GraphGame):
    """Its keys take two words, and grow as it is solved."""

    def start(self):
        return 0, 0

    def turn(self, p):
        return self.turns[p[0]]

    def payoff(self, p):
        return self.payoffs[p[0]]

    def stuck(self, p):
        return self.stuck_payoffs[p[0]]

    def moves(self, p):
        for move, q in enumerate(self.successors[p[0]]):
            yield move, (q, q * 0x9E3779B97F4A7 % (1 << 56 + 6 * (q % 401 == 400)))

    canonical = zermelo.Game.canonical


@pytest.mark.parametrize("on_disk", [False, True])
def test_long_keys_take_the_same_paths(tmp_path, on_disk):
    graph, truth = tangle("ints")
    plan, workdir = Plan("compiled", "sorting", "passes"), tmp_path if on_disk else None
    solution = zermelo.solve(Long(graph), workdir=workdir, _plan=plan)
    assert solution.core.table.codec.words == 2
    found = {p: entry for (p, _), entry in entries(solution).items()}
    assert found == {p: truth[p] for p in graph.reachable([0])}


def test_a_game_that_outgrows_its_hash_table_is_sorted(monkeypatch):
    handed, usual = [], hashing.Hashing._as_group
    monkeypatch.setattr(hashing, "_MOST_BYTES", (9000,) * 3)
    monkeypatch.setattr(hashing.Hashing, "_as_group", lambda *a: handed.append(1) or usual(*a))
    check(solve("hashing, passes", tangle("ints")[0]), "hashing", *tangle("ints"))
    assert handed


@pytest.mark.parametrize("share", [0, 1.1], ids=["retrograde soon", "passes alone"])
def test_distances_may_outgrow_a_byte(share, monkeypatch):
    monkeypatch.setattr(passes, "_WORTH_GOING_ON", (share, share))
    monkeypatch.setattr(passes, "_WORTH_A_PASS", 0)
    graph, order = Graph(), [0, *random.Random(0).sample(range(1, 300), 299)]
    following = dict(pairwise(order))
    for p in range(300):  # a line in random order, where the winner may also go back to the start
        is_winner = order.index(p) % 2 == 0
        if p in following:
            graph.add(1 - is_winner, [following[p]] + [0] * is_winner)
        else:
            graph.add(0, payoff=1)
    solution = solve("sorting, passes", graph)
    check(solution, "sorting", graph, by_thresholds(graph))
    assert solution.distance() == 299


ON_DISK = [method for method in METHODS if "hashing" not in method]


@pytest.mark.parametrize("method", ON_DISK)
def test_it_goes_on_from_its_checkpoints(method, tmp_path, monkeypatch):
    class Stop(BaseException):
        pass

    def save_and_stop(self, *given):
        save(self, *given)
        saves.append(None)
        if len(saves) in stops:
            raise Stop

    save, saves, stops, (graph, truth) = DiskWorkspace.save, [], [], tangle("ints")
    monkeypatch.setattr(DiskWorkspace, "save", save_and_stop)
    solve(method, graph, workdir=tmp_path / "whole", threads=2)
    whole, rng = len(saves), random.Random(1)
    stops += [whole + rng.randrange(n * whole // 5, (n + 1) * whole // 5) + 1 for n in range(4)]
    for _ in stops:
        with pytest.raises(Stop):
            solve(method, graph, workdir=tmp_path, threads=2)
    check(solve(method, graph, workdir=tmp_path, threads=2), method, graph, truth)
    assert len(saves) <= 2 * whole + 3 * len(stops)
    assert not pieces_in(tmp_path, "part") + pieces_in(tmp_path, "state")


@pytest.mark.parametrize("solvers", [("unmoves", "passes"), ("passes", "unmoves")])
def test_another_solver_s_checkpoint_is_passed_over(solvers, tmp_path, monkeypatch):
    def save_and_stop(self, method, state):
        save(self, method, state)
        if method == solvers[0]:
            raise KeyboardInterrupt

    save, (graph, truth) = DiskWorkspace.save, tangle("ints")
    monkeypatch.setattr(DiskWorkspace, "save", save_and_stop)
    game, plans = Unmoved(graph, range(len(graph))), [Plan("compiled", solver=s) for s in solvers]
    with pytest.raises(KeyboardInterrupt):
        zermelo.solve(game, workdir=tmp_path, _plan=plans[0])
    assert (
        answers(zermelo.solve(game, workdir=tmp_path, _plan=plans[1]), range(len(graph))) == truth
    )


KILLED = """
import itertools, os, sys
from tests.solvers.test_large_cycles import cut_small, solve, tangle
from zermelo.formats.solution_file.container import Writer
cut_small()
write, count = Writer._write, itertools.count()
Writer._write = lambda *a: write(*a) if next(count) < int(sys.argv[3]) else os.kill(os.getpid(), 9)
solve(sys.argv[2], tangle("ints")[0], workdir=sys.argv[1])
"""


@pytest.mark.parametrize("method", ["sorting, passes", "dense, unmoves"])
def test_it_survives_kills_at_random_moments_and_a_lost_part(method, tmp_path):
    rng, had_state = random.Random(2), False
    for kill in range(4):  # the whole solve makes over 1,000 writes
        command = [sys.executable, "-c", KILLED, tmp_path, method, str(rng.randrange(150, 250))]
        assert subprocess.run(command, cwd=ROOT).returncode == -signal.SIGKILL
        had_state |= bool(pieces_in(tmp_path, "state"))
        for part in pieces_in(tmp_path, "part")[:kill:2] if kill == 2 else ():
            part.write_bytes(b"damaged")
    assert had_state
    check(solve(method, tangle("ints")[0], workdir=tmp_path), method, *tangle("ints"))


@pytest.mark.parametrize("method", ["sorting, passes", "dense from the start, passes"])
def test_a_cluster_shares_the_work_on_one_tier(method, tmp_path, monkeypatch):
    functions, usual = set(), DiskWorkspace.map

    def noted(self, function, host, jobs, *more, is_large=True):
        functions.update([function.__name__] * (self.is_shared and is_large and len(jobs) > 1))
        return usual(self, function, host, jobs, *more, is_large=is_large)

    monkeypatch.setattr(DiskWorkspace, "map", noted)
    solution = solve(method, tangle("ints")[0], workdir=tmp_path, cluster="local:2")
    check(solution, method, *tangle("ints"))
    assert {"glance", "go_over", "_step" if "dense" in method else "expand"} <= functions


FAR_RULES = """
import os, zermelo
STEP = int(os.getenv("STEP"))

class Ring(zermelo.Game):
    def start(self):
        return 0
    def turn(self, p):
        return p % 2
    def payoff(self, p):
        return (1 if p % STEP else -1) if p % 17 == 16 else None
    def moves(self, p):
        for factor in (2, 3, 5):
            yield factor, (factor * p + 1) % 3001
"""


def test_workers_with_other_rules_are_found_out_though_their_parts_are_gone(tmp_path, monkeypatch):
    (tmp_path / "ring.py").write_text(FAR_RULES)
    monkeypatch.setenv("STEP", "3")
    game, plan = game_in(tmp_path / "ring.py")(), Plan("compiled", "sorting", "passes")
    monkeypatch.setenv("STEP", "4")
    with pytest.raises(zermelo.ZermeloError, match="workers' rules are not those"):
        zermelo.solve(game, workdir=tmp_path, cluster="local:1", _plan=plan)
    assert not pieces_in(tmp_path)


class Grid(zermelo.Game):
    """Hundreds of narrow layers, each with keys all through the others'."""

    def start(self):
        return 0, 0

    def turn(self, p):
        return sum(p) % 2

    def payoff(self, p):
        return 1 if p == (59, 899) else None

    def moves(self, p):
        x, y = p
        yield from [("x", ((x + 1) % 60, y)), ("y", (x, (y + 1) % 900))]


def test_a_deep_game_does_not_read_all_its_keys_again_for_each_layer(monkeypatch):
    read, usual = [], Block.keys
    monkeypatch.setattr(Block, "keys", lambda block: read.append(len(block.gaps)) or usual(block))
    monkeypatch.setattr(tier_group, "NARROW", 20)
    monkeypatch.setattr(lookahead, "_NARROW", 0)
    solution = zermelo.solve(Grid(), _plan=Plan("compiled", "sorting", "passes"))
    assert len(solution) == 54_000
    assert sum(read) < 150 * 54_000  # to read them for each of its 958 layers would be 480 times
