"""Positions as people write them, through everything that takes or gives a position."""

import csv
from functools import cache

import numpy as np
import pytest

import zermelo
from tests.rules import styles
from tests.rules.styles import STYLES, Ring
from zermelo.solvers.plan import Plan

each_style = pytest.mark.parametrize("style", STYLES)


@cache
def truth():
    """Each position of the game on tuples, with its value and distance."""
    solution, found = zermelo.solve(Ring()), {}
    waiting = [solution.start]
    for p in waiting:
        if p not in found:
            found[p] = solution.value(p), solution.distance(p)
            waiting += [after for _, after in Ring().moves(p)]
    assert {value for value, _ in found.values()} == {-1, 0, 1}
    return found


@cache
def solved(style):
    return zermelo.solve(style(), _plan=Plan("compiled"))


def plain(game, p):
    cells, mover = game.read(p)
    return tuple(cells), mover


def assert_right(solution, game):
    assert len(solution) == len(truth())
    for p, expected in truth().items():
        own = game.make(*p)
        assert (solution.value(own), solution.distance(own)) == expected


@each_style
def test_every_value_is_that_of_the_game_on_tuples(style, solve):
    solution = solve(style())
    assert_right(solution, style())
    zermelo.verify(solution)
    assert zermelo.check(style()).ok


@each_style
def test_moves_and_strategies_give_positions_of_the_games_own(style):
    game, solution = style(), solved(style)
    assert type(solution.start) is type(game.start()) and type(solution.game) is style
    for p in list(truth())[::7]:
        listed = solution.moves(game.make(*p))
        assert {m.move: plain(game, m.position) for m in listed} == dict(Ring().moves(p))
        assert all(m.value == truth()[plain(game, m.position)][0] for m in listed)
        for step in solution.best_line(game.make(*p)):
            assert truth()[plain(game, step.position)][0] == truth()[p][0]
    for own, move in solution.strategy(0).items():
        p = plain(game, own)
        assert truth()[dict(Ring().moves(p))[move]][0] == truth()[p][0]


@each_style
def test_a_look_up_leaves_the_position_as_it_was(style):
    game = style()
    solved(style).moves(p := game.start())
    assert plain(game, p) == (styles.START, 0)


@each_style
def test_text_reads_back(style):
    game = style()
    for p in list(truth())[::11]:
        assert plain(game, game.parse(game.show(game.make(*p)))) == p


@each_style
def test_a_solution_file_opens_and_verifies(style, solve, tmp_path):
    solve(style()).save(tmp_path / "ring.zs")
    opened = zermelo.load(tmp_path / "ring.zs", style())
    assert_right(opened, style())
    zermelo.verify(opened)


@each_style
def test_on_disk(style, tmp_path):
    assert_right(zermelo.solve(style(), workdir=tmp_path, _plan=Plan("compiled")), style())


@each_style
def test_exports_name_the_right_moves(style, tmp_path):
    game = style()
    solved(style).write_table(tmp_path / "ring.csv")
    with open(tmp_path / "ring.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(truth())
    for row in rows:
        p = plain(game, game.parse(row["position"]))
        assert int(row["value"]) == truth()[p][0]
        if row["move"]:
            value, distance = truth()[dict(Ring().moves(p))[row["move"]]]
            assert (value, (distance and distance + 1) or None) in (
                truth()[p],
                (truth()[p][0], None),
            )
    assert sorted(solved(style).to_arrays()["value"]) == sorted(v for v, _ in truth().values())
    assert solved(style).to_networkx().number_of_nodes() == len(truth())


@each_style
def test_search_gives_a_line_that_can_be_played(style, engine):
    game = style()
    p = max(truth(), key=lambda p: truth()[p][1] or 0)
    result = zermelo.search(game, game.make(*p), _plan=Plan(engine))
    assert (result.value, result.distance) == truth()[p]
    assert plain(game, result.position) == p
    for move in result.line:
        p = dict(Ring().moves(p))[move]
    assert truth()[p] == (result.value, 0)


@each_style
def test_an_agent_is_given_its_own_positions(style):
    def first_by_name(game, p):
        return min(move for move, _ in game.moves(p))

    expected = zermelo.grade(Ring(), first_by_name)
    grade = zermelo.grade(style(), first_by_name)
    assert grade.keeps_value == expected.keeps_value < 1


def test_an_array_of_another_dtype_is_looked_up_if_it_holds_the_same():
    solution = solved(styles.Arrays)
    assert solution.value(np.array([*styles.START, 0])) == solution.value()
    with pytest.raises(KeyError):
        solution.value(np.array([*styles.START, 0.5]))


@pytest.mark.parametrize("style", [styles.Lists, styles.Sets, styles.Objects])
def test_a_symmetry_and_tiers_take_and_give_such_positions(style, solve):
    class Mirrored(zermelo.Symmetries, style):
        def images(self, p):
            cells, mover = self.read(p)
            return [self.make(cells[::-1], mover)]

        def tier(self, p):
            return sum(cell == 0 for cell in self.read(p)[0])

    solution = solve(Mirrored())
    zermelo.verify(solution)
    assert len(solution) < len(truth())
    for p, (value, _) in truth().items():
        assert solution.value(style().make(*p)) == value


def test_an_objects_own_equality_decides_which_positions_are_the_same(tmp_path):
    game = styles.OwnEquality()
    solution = zermelo.solve(game, _plan=Plan("compiled"))
    assert_right(solution, game)
    assert "differ in p.last, which __eq__ leaves out" in solution.note
    solution.save(tmp_path / "ring.zs")
    assert_right(zermelo.load(tmp_path / "ring.zs", game), game)
