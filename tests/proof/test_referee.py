"""The proof in plain Python accepts the truth and nothing else, and catches a false compiler."""

import pytest

import zermelo
from tests.support import chance
from tests.support.graphs import PAYOFFS, GraphGame, game_of, layered_graph, small_graph
from tests.support.plans import COMPILED
from tests.support.processes import run_python
from tests.support.tables import stored
from zermelo.games import ConnectFour, Pig
from zermelo.model.rules import Rules
from zermelo.proof import replay
from zermelo.solvers.plan import IN_FLOATS
from zermelo.solvers.proving import verifying


def passes(solution, **options):
    try:
        zermelo.verify(solution, interpreted=True, **options)
    except zermelo.VerificationError:
        return False
    return True


@pytest.mark.parametrize("mirrored", [False, True])
def test_any_one_value_or_distance_changed_is_refused(mirrored):
    for seed in range(12):
        solution = zermelo.solve(game_of(small_graph(seed, PAYOFFS["ints"], mirrored=mirrored)))
        for _, tier, row in stored(solution):
            for column in (tier.codes, tier.distances):
                column[row] += 1
                assert not passes(solution)
                column[row] -= 1
        assert passes(solution)


def test_a_bound_that_excludes_the_true_value_is_refused():
    for seed in range(12):
        solution = zermelo.solve(chance.game_of(chance.small_graph(seed)), _plan=IN_FLOATS)
        for _, tier, row in stored(solution):
            for name, step in (("lower", 1e-6), ("upper", -1e-6)):
                column, kept = tier.columns[name], tier.columns[name][row]
                column[row] += step * max(abs(kept), 1)
                assert not passes(solution)
                column[row] = kept
        assert passes(solution)


def test_bounds_on_representatives_prove_the_unreduced_game():
    assert passes(solution := zermelo.solve(Pig(12)))
    assert solution.trusted == []


def test_several_processes_share_the_work_and_any_may_find_the_fault(monkeypatch):
    monkeypatch.setattr(replay, "_A_TASK", 50)
    solution = zermelo.solve(ConnectFour(4, 3))
    assert passes(solution, threads=2)
    solution.core.table.tiers[-1].distances[-1] += 1
    assert not passes(solution, threads=2)


@pytest.mark.parametrize("interpreted", [False, True])
def test_a_small_game_is_replayed_whole(interpreted, monkeypatch):
    """Python is made to differ from the machine code, at one position in some thousands."""
    monkeypatch.setattr(verifying, "LEAST_REPLAY", 600)
    graph = layered_graph(1, [1, -1], [(0, 5000, 1)])
    solution = zermelo.solve(GraphGame(graph, range(5000)), symmetry=False, _plan=COMPILED)
    odd, usual = graph.successors.index([], 2500), Rules._expansion

    def expansion(rules, p):
        return usual(rules, p)._replace(payoff=7) if p == odd else usual(rules, p)

    monkeypatch.setattr(Rules, "_expansion", expansion)
    with pytest.raises(zermelo.VerificationError, match=rf"osition {odd}\b"):
        zermelo.verify(solution, interpreted=interpreted)


def test_a_file_is_proved_with_no_compiler_and_no_solver(tmp_path):
    zermelo.solve(ConnectFour(4, 3)).save(path := tmp_path / "game.zml")
    done = run_python(
        tmp_path,
        f"""
        import sys
        import zermelo

        zermelo.verify(zermelo.load({str(path)!r}), interpreted=True)
        print(*sys.modules)
        """,
    )
    engines = "llvmlite", "numba", "zermelo.compiler", "zermelo.solvers"
    assert "zermelo.proof.referee" in done.stdout
    assert [name for name in done.stdout.split() if name.startswith(engines)] == []
