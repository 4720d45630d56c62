"""The plan, and that every choice in it gives the same answers."""

import pytest

import zermelo
from tests.rules.lines import Lines
from tests.rules.piglet import Piglet
from tests.support.dense import Numbered, Unmoved
from tests.support.graphs import PAYOFFS, GraphGame, layered_graph
from tests.support.oracles import by_thresholds
from tests.support.plans import COMPILED
from tests.support.tables import answers
from zermelo.games import ConnectFour
from zermelo.model.rules import Rules
from zermelo.solvers import plan as planning
from zermelo.solvers import solving
from zermelo.solvers.plan import Plan, make_plan
from zermelo.solvers.size import Size

GRAPH = layered_graph(1, PAYOFFS["ints"], [(0, 150, 0.8), (3, 40, 0), (4, 400, 0.7)])
TINY, SMALL, LARGE = Size(100, 300, True), Size(5000, 20_000, True), Size(10**6, 10**7)


@pytest.mark.parametrize(
    ("game", "size", "expected"),
    [
        (Lines(3), SMALL, "interpreted, recorded, retrograde"),
        (Lines(4), LARGE, "compiled, hashing, passes"),
        (ConnectFour(), LARGE, "compiled, sorting, retrograde or passes"),
        (Numbered(GRAPH), LARGE, "compiled, dense, retrograde or passes"),
        (Unmoved(GRAPH), LARGE, "compiled, dense, retrograde, passes or unmoves"),
        (Piglet(2), TINY, "interpreted, recorded, strategy iteration"),
        (Piglet(2), SMALL, "interpreted, recorded, value iteration"),
        (Piglet(2), LARGE, "compiled, sorting, value iteration"),
    ],
)
def test_the_plan_goes_by_the_size_and_by_what_the_game_declares(game, size, expected):
    assert ", ".join(make_plan(Rules(game), size)[:3]) == expected


def test_on_disk_even_a_small_game_without_tiers_is_compiled_and_sorted():
    assert make_plan(Rules(Lines(3)), SMALL, on_disk=True)[:2] == ("compiled", "sorting")


def test_a_given_choice_that_cannot_serve_is_passed_over():
    given = Plan("compiled", "hashing", "unmoves")
    assert make_plan(Rules(ConnectFour()), SMALL, given=given)[:3] == (
        "compiled",
        "sorting",
        "retrograde or passes",
    )


@pytest.mark.parametrize(
    ("cls", "plan"),
    [
        (GraphGame, Plan("interpreted", "recorded", "retrograde")),
        (GraphGame, Plan("compiled", "hashing", "passes")),
        (GraphGame, Plan("compiled", "sorting", "retrograde")),
        (Unmoved, Plan("compiled", "dense", "retrograde")),
        (Unmoved, Plan("compiled", "dense", "unmoves")),
        (Unmoved, Plan("compiled", "dense", "retrograde, passes or unmoves")),
    ],
)
def test_every_plan_is_kept_to_and_gives_the_true_values(cls, plan, monkeypatch):
    monkeypatch.setattr(planning, "_FEW_POSITIONS", 0)
    monkeypatch.setattr(planning, "_MOST_STORED_ARCS", 500)  # between the tiers' sizes
    driven, usual = [], solving.drive
    monkeypatch.setattr(solving, "drive", lambda s, *a: driven.append(s.plan) or usual(s, *a))
    solution = zermelo.solve(cls(GRAPH, range(len(GRAPH))), symmetry=cls is Unmoved, _plan=plan)
    assert driven[0][:3] == plan[:3]
    assert answers(solution, range(len(GRAPH))) == by_thresholds(GRAPH)


def test_a_game_without_tiers_is_one_tier_on_disk_and_is_resumed(tmp_path):
    def pieces():
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("*/*.piece")}

    expected, first = (
        zermelo.solve(Lines(3), _plan=COMPILED),
        zermelo.solve(Lines(3), workdir=tmp_path),
    )
    before, again = pieces(), zermelo.solve(Lines(3), workdir=tmp_path)
    assert first.mover_counts == again.mover_counts == expected.mover_counts == (2836, 1068, 1574)
    assert before and pieces() == before


@pytest.mark.parametrize("game", [Lines(3), ConnectFour(4, 4), Piglet(2)])
def test_check_gives_the_plan_that_solve_follows(game, monkeypatch):
    predicted, driven, usual = zermelo.check(game).plan, [], solving.drive
    monkeypatch.setattr(solving, "drive", lambda s, *a: driven.append(s.plan) or usual(s, *a))
    zermelo.solve(game)
    assert predicted[:3] == driven[0][:3]


def test_the_memory_grows_with_the_positions_and_with_the_arcs():
    sizes = [Size(10**7, 10**7), Size(10**7, 10**8), Size(10**8, 10**8)]
    few_arcs, more_arcs, more_positions = (make_plan(Rules(Lines(4)), s).memory for s in sizes)
    assert few_arcs < more_arcs < more_positions
