"""What every built-in game must do."""

import inspect
from functools import cache

import pytest

import zermelo
from tests.support.chance import by_iteration, graph_of, steps
from tests.support.oracles import by_thresholds
from tests.support.tables import answers
from zermelo.games import BUILT_IN
from zermelo.solvers.plan import IN_FLOATS

# Parameters that make each game small enough to walk in plain Python, with wins for both sides.
SMALL = {
    "tic-tac-toe": {"size": 3},
    "connect-four": {"width": 4, "height": 3},
    "chess": {"material": "KvK"},
    "checkers": {"pieces": 2},
    "go": {"width": 3, "height": 2},
    "mill": {"men": 3},
    "pig": {"goal": 9},
    "ur": {"pieces": 1},
    "whole-chess": {"fen": "k7/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/K7 w - - 0 1"},
}

pytestmark = pytest.mark.parametrize("name", BUILT_IN)


@cache
def walked(name):
    assert name in SMALL, f"list small parameters for {name}"
    game = BUILT_IN[name](**SMALL[name])
    positions, graph = graph_of(game)
    return game, positions, graph, (by_iteration if graph.weights else by_thresholds)(graph)


def test_it_is_public_and_described_and_needs_no_parameters(name):
    cls = BUILT_IN[name]
    assert getattr(zermelo.games, cls.__name__) is cls
    assert cls.__name__ in zermelo.games.__all__
    assert cls.__doc__
    assert all(p.annotation is not p.empty for p in inspect.signature(cls).parameters.values())
    game = cls()
    assert steps(game, game.start())


def test_each_position_has_a_line_of_text_that_reads_back(name):
    game, positions, _, _ = walked(name)
    for p in positions:
        assert game.show(p).isprintable()
        assert game.parse(game.show(p)) == p
    with pytest.raises(ValueError):
        game.parse("no such position")


def test_the_moves_of_a_position_have_different_names(name):
    game, positions, graph, _ = walked(name)
    for p, successors in zip(positions, graph.successors):
        if successors:
            assert len({str(move) for move, _, _ in steps(game, p)}) == len(successors)


def test_no_move_lowers_the_tier(name):
    game, positions, graph, _ = walked(name)
    tiers = [game.tier(p) for p in positions]
    assert all(tiers[p] <= tiers[q] for p in range(len(graph)) for q in graph.successors[p])


def test_a_representative_is_its_own_and_has_the_same_future(name):
    """A built-in game is solved with no proof of its `canonical`, so it is tested here."""
    game, positions, _, _ = walked(name)

    def future(p, sign):
        if (payoff := game.payoff(p)) is not None:
            return sign * payoff
        return {(game.canonical(q), game.turn(q) == game.turn(p), w) for _, q, w in steps(game, p)}

    for p in positions:
        chosen = game.canonical(p)
        assert (game.canonical(chosen), game.tier(chosen)) == (chosen, game.tier(p))
        assert future(p, 1) == future(chosen, 1 if game.turn(p) == game.turn(chosen) else -1)


def test_a_position_and_its_images_have_one_representative(name):
    game, positions, _, _ = walked(name)
    for p in positions:
        images = set(game.images(p)) if isinstance(game, zermelo.Symmetries) else {p}
        chosen = game.canonical(p)
        assert p in images and {game.canonical(image) for image in images} == {chosen}
        assert chosen in images or game.payoff(p) is not None


@pytest.mark.parametrize("symmetry", [True, False])
def test_it_is_solved_as_a_plain_solver_solves_it_and_verifies(solve, engine, name, symmetry):
    game, positions, graph, truth = walked(name)
    assert {1, -1} <= set(graph.payoffs) or "chess" in name  # no ending with a mate is so small
    solution = solve(game, symmetry=symmetry, _plan=IN_FLOATS._replace(stepper=engine))
    assert len(solution) == len(set(map(game.canonical, positions)) if symmetry else positions)
    if graph.weights:
        assert [solution.value(p) for p in positions] == pytest.approx(truth, abs=1e-9)
    else:
        assert answers(solution, positions) == truth
    assert ("canonical" in solution.trusted) == (symmetry and name != "whole-chess")
    zermelo.verify(solution)
    assert solution.trusted == []
