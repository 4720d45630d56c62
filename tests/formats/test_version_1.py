"""Files that release 0.1.0 wrote, in format version 1. Every later release must pass this.

Never write the samples again: they stand for the files that users hold. Only add to them.
"""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import zermelo
from tests.formats.version_1.rules import Chase, Letters, Stones, Walk
from tests.support.chance import by_iteration, graph_of
from tests.support.oracles import by_thresholds

SAMPLES = Path(__file__).with_name("version_1")

# Each sample's number of positions, and its rules if they are a user's.
STORED = {
    "keyed-tic-tac-toe": (765, None),  # keys: texts
    "keyed-connect-four": (12_031, None),  # packed, in many tiers; 4x3 without symmetry
    "keyed-go": (27, None),  # packed, with cycles
    "keyed-stones": (69_998, Stones(50_000)),  # packed, in several blocks, from another start
    "keyed-walk": (121, Walk()),  # packed in several words
    "keyed-walk-texts": (121, Walk()),
    "keyed-letters": (55, Letters()),  # texts, of sets and long ints
    "dense-chase": (832, Chase()),
    "dense-checkers": (3_548, None),
    "dense-chess": (50_477, None),
    "dense-mill": (527, None),
    "chance-pig": (604, None),  # bounds in floats
    "chance-pig-exact": (22, None),
    "chance-ur": (218, None),
    "graph-scored": (8, None),  # these three are from tests/cases
    "graph-alternating": (4, None),
    "graph-chance": (4, None),
}


def load(name):
    return zermelo.load(SAMPLES / f"{name}.zml", STORED[name][1])


def assert_agrees_with_oracle(solution):
    positions, graph = graph_of(solution.game)
    assert [(solution.value(p), solution.distance(p)) for p in positions] == by_thresholds(graph)


def test_no_sample_is_left_out():
    assert {path.stem for path in SAMPLES.glob("*.zml")} == set(STORED)


@pytest.mark.parametrize("name", STORED)
def test_a_sample_opens_and_every_position_is_proved(name):
    solution = load(name)
    assert len(solution) == STORED[name][0]
    zermelo.verify(solution)


@pytest.mark.parametrize(
    "name",
    sorted(
        {name for name in STORED if name.startswith(("keyed", "dense"))}
        - {"keyed-stones", "dense-chess"}
    ),
)
def test_every_position_has_the_value_and_distance_that_an_oracle_finds(name):
    assert_agrees_with_oracle(load(name))


@pytest.mark.parametrize("name", [name for name in STORED if name.startswith("chance")])
def test_with_chance_every_position_has_the_value_that_plain_iteration_finds(name):
    solution = load(name)
    positions, graph = graph_of(solution.game)
    found = [float(solution.value(p)) for p in positions]
    assert found == pytest.approx(by_iteration(graph), abs=1e-9)


def test_the_stones_are_lost_every_seven():
    solution = load("keyed-stones")
    assert solution.start == (35_000, 0)
    for heap in range(0, 34_990, 11):
        value = -1 if heap % 7 in (0, 2) else 1
        assert (solution.value((heap, 0)), solution.value((heap, 1))) == (value, -value)


def test_the_rook_mates_in_sixteen_at_most():
    solution = load("dense-chess")
    mate_in_one = solution.game.parse("k7/8/1K6/8/8/8/8/7R w - - 0 1")
    rook_lost = solution.game.parse("kR6/8/8/8/8/8/8/7K b - - 0 1")
    assert (str(solution.best_move(mate_in_one)), solution.distance(mate_in_one)) == ("h1h8", 1)
    assert (solution.value(rook_lost), solution.longest) == (0, 2 * 16)


@pytest.mark.parametrize(
    ("name", "values", "move"),
    [
        ("graph-scored", {"s": 2, "a": 2, "b": 2, "c": 3, "four": 4, "minus": -1}, "right"),
        ("graph-alternating", {"R": 1, "A": 1, "B": -1, "T": -1}, "B"),
        ("graph-chance", {"s": Fraction(1, 2), "coin": Fraction(1, 2), "prize": 1}, "flip"),
    ],
)
def test_a_graph_has_the_values_worked_out_on_paper(name, values, move):
    solution = load(name)
    assert {node: solution.value(node) for node in values} == values
    assert solution.best_move() == move


def test_a_work_directory_is_taken_up_as_it_is(tmp_path):
    def pieces():
        return {path.name: path.stat().st_mtime_ns for path in folder.glob("*/*.piece")}

    folder = shutil.copytree(SAMPLES / "workdir", tmp_path / "work")
    before = pieces()
    assert_agrees_with_oracle(zermelo.solve(Chase(), hooks=False, workdir=folder))
    assert before and pieces() == before
