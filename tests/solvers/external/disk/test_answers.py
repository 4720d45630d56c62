import random

import pytest

import zermelo
from tests.support.dense import Numbered, Unmoved
from tests.support.graphs import PAYOFFS, game_of, layered_graph, with_mirror_image
from tests.support.oracles import by_thresholds
from tests.support.pieces import assert_same, pieces_in
from tests.support.plans import UNMOVES
from tests.support.tables import answers
from zermelo.games import ConnectFour, Pig
from zermelo.store import lookup, windows

LAYERS = [(0, 150, 0.8), (3, 40, 0), (4, 400, 0.7), (9, 60, 0.9)]


@pytest.fixture
def no_room(monkeypatch):
    """Gives the windows that have been opened."""
    opened, gather = [], windows.Windows._gather
    monkeypatch.setattr(lookup.Lookup, "_room", lambda self: 800 << 10)
    monkeypatch.setattr(lookup, "BYTES_A_THREAD", 0)
    monkeypatch.setattr(
        windows.Windows, "_gather", lambda *args: opened.append(args[1]) or gather(*args)
    )
    return opened


def test_tiers_in_several_pieces_are_solved_saved_and_verified(tmp_path, in_memory):
    solution = zermelo.solve(ConnectFour(4, 5), workdir=tmp_path)
    assert len(pieces_in(tmp_path, "keys")) > 2 * len(solution.core.table.tiers)
    assert not pieces_in(tmp_path, "runs")
    assert_same(solution, in_memory)
    assert solution.moves() == in_memory.moves()
    solution.save(tmp_path / "saved.zml")
    zermelo.verify(loaded := zermelo.load(tmp_path / "saved.zml"))
    assert_same(loaded, in_memory)


def test_a_later_tier_that_does_not_fit_is_read_in_windows(tmp_path, in_memory, no_room):
    solution = zermelo.solve(ConnectFour(4, 5), workdir=tmp_path)
    assert max(no_room) > 0
    assert_same(solution, in_memory)
    no_room.clear()
    zermelo.verify(solution)
    assert max(no_room) > 0


def test_in_windows_the_verifier_still_finds_a_wrong_value(no_room):
    solution = zermelo.solve(ConnectFour(4, 5))
    largest = max(solution.core.table.tiers, key=lambda tier: len(tier.index))
    largest.distances[largest.distances.argmax()] -= 1
    with pytest.raises(zermelo.VerificationError, match="is stored with"):
        zermelo.verify(solution)
    assert no_room


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("cls", [None, Numbered, Unmoved])
def test_games_with_cycles_keyed_or_dense_are_solved_as_brute_force_does(tmp_path, cls, whole):
    graph = with_mirror_image(layered_graph(5, PAYOFFS["fractions"], LAYERS), random.Random(5))
    game = cls(graph, range(len(graph) * whole)) if cls else game_of(graph, whole)
    reached, truth = (
        sorted(graph.reachable(range(len(graph)) if whole else [0])),
        by_thresholds(graph),
    )
    for _ in range(2):  # the second time, with some pieces lost
        solution = zermelo.solve(game, workdir=tmp_path, _plan=UNMOVES)
        assert answers(solution, reached) == [truth[p] for p in reached]
        zermelo.verify(solution)
        for piece in pieces_in(tmp_path)[::2]:
            piece.unlink()


class Walk(zermelo.Game):
    """A large tier with cycles, which is reached from a large one without, and outgrows its key."""

    def start(self):
        return 0, 0, 0

    def turn(self, p):
        return p[1] % 2

    def tier(self, p):
        return p[0]

    def payoff(self, p):
        return p[1] % 5 - 2 if p[0] == 7 and p[1] % 11 == 0 else None

    def moves(self, p):
        stage, place, rare = p
        for step in range(1, 8):
            if stage < 7:
                yield step, (stage + 1, place * 7 + step, rare)
            elif step < 3:
                yield step, (stage, place * step % 999_983 + step, rare)
        if (stage, place) == (6, 77_777):
            yield 0, (7, 0, 1 << 30)


def test_a_large_tier_with_cycles_is_not_cut_and_a_wider_key_starts_again(tmp_path):
    solution, expected = zermelo.solve(Walk(), workdir=tmp_path), zermelo.solve(Walk())
    assert (len(solution), solution.mover_counts) == (len(expected), expected.mover_counts)
    zermelo.verify(solution)


def test_a_game_with_chance_has_the_same_bounds(tmp_path):
    solution = zermelo.solve(Pig(goal=30), workdir=tmp_path)
    assert pieces_in(tmp_path, "values")
    assert solution.bounds() == pytest.approx(zermelo.solve(Pig(goal=30)).bounds(), abs=1e-9)
    zermelo.verify(solution)
