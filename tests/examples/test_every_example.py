"""What every game in the gallery must do."""

import zermelo
from tests.support.graphs import graph_of
from tests.support.oracles import by_thresholds
from tests.support.tables import answers
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules

WITH_REWARDS_OR_CHANCE = ("awari", "dots_and_boxes", "hypergammon", "kalah")
# Parameters that make each game small enough to walk in plain Python.
SMALL = {
    "awari": {"stones": 3},
    "breakthrough": {"rows": 4, "columns": 2},
    "bridg_it": {"rows": 2, "columns": 2},
    "chomp": {"rows": 3, "columns": 5},
    "clobber": {"rows": 2, "columns": 4},
    "cram": {"rows": 3, "columns": 3},
    "dobutsu": {"back": ".L.", "front": "..."},
    "dodgem": {"size": 3},
    "domineering": {"rows": 3, "columns": 4},
    "dots_and_boxes": {"rows": 1, "columns": 3},
    "fox_and_hounds": {"fox": "e5", "hounds": "h8 g7"},
    "gobblet": {"sizes": 1},
    "hare_and_hounds": {"length": 3},
    "hex": {"rows": 3, "columns": 2},
    "hexapawn": {"files": 4, "ranks": 3},
    "hypergammon": {"checkers": 1},
    "kalah": {"houses": 2, "seeds": 5},
    "kayles": {"pins": 12},
    "l_game": {"neutrals": 0},
    "mu_torere": {"stones": 4},
    "neutreeko": {"width": 3, "height": 3},
    "nim": {"heaps": 4},
    "nogo": {"rows": 2, "columns": 3},
    "notakto": {"size": 3},
    "othello": {"rows": 3, "columns": 4},
    "quixo": {"size": 2},
    "sim": {"dots": 4},
    "toads_and_frogs": {"toads": 3, "gaps": 2, "frogs": 3},
    "wythoff": {"x": 9, "y": 14},
}


def test_each_engine_solves_it_as_a_plain_solver_does_and_verifies(solve, example, name):
    """The plain solver never calls `canonical`, so this tests that too."""
    game = example(name, **SMALL[name])
    if name in WITH_REWARDS_OR_CHANCE:  # those are compared with others in their own tests
        zermelo.verify(solve(game), interpreted=True)
        return
    positions, graph = graph_of(Rules(game).game)  # whose positions can be hashed
    solution = solve(game)
    assert len(solution) == len(set(map(game.canonical, positions)))
    assert answers(solution, positions) == by_thresholds(graph)
    zermelo.verify(solution)


def test_its_moves_have_different_names_and_its_positions_read_back(example, name):
    game = (rules := Rules(example(name, **SMALL[name]))).game
    for p in sample_positions(rules, 400):
        assert game.parse(game.show(p)) == p
        moves = rules.expand(p).moves
        assert len({str(move) for move, _ in moves}) == len(moves)


def test_its_default_size_is_compiled_unless_it_is_tiny(solved, name):
    expected = "interpreted" if name == "mu_torere" else "compiled"
    assert (solved(name).engine, solved(name).note) == (expected, None)


def test_it_is_in_the_readme(name, readme):
    assert f"]({name}.py)" in readme
