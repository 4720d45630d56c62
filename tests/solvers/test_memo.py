"""A second run of a compiled game skips the interpreting that showed it to be large."""

import pytest

import zermelo
from tests.rules.lines import Lines
from tests.support.pieces import assert_same
from tests.support.plans import COMPILED
from zermelo.games import ConnectFour
from zermelo.solvers import memo, solving


@pytest.fixture
def measured(monkeypatch, tmp_path):
    calls, usual = [], solving.record_if_small
    monkeypatch.setattr(memo, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(solving, "record_if_small", lambda *a: calls.append(1) or usual(*a))
    return calls


def test_a_second_run_gives_the_same_table_sooner(measured):
    first, second = zermelo.solve(ConnectFour(4, 4)), zermelo.solve(ConnectFour(4, 4))
    assert len(measured) == 1
    assert_same(second, first)


def test_other_parameters_another_start_and_a_small_game_are_measured(measured):
    game = ConnectFour(4, 4)
    zermelo.solve(game)
    assert zermelo.solve(ConnectFour(3, 3)).engine == "interpreted"
    assert zermelo.solve(game, position=game.parse("1122334")).engine == "interpreted"
    zermelo.solve(Lines(3), _plan=COMPILED)
    assert zermelo.solve(Lines(3)).engine == zermelo.solve(Lines(3)).engine == "interpreted"


@pytest.mark.parametrize("text", ["", "[", '["record", "Gone"]', '["number", "int", 0, 3]', "7"])
def test_a_wrong_note_costs_only_time(measured, tmp_path, text):
    first = zermelo.solve(ConnectFour(4, 4))
    next(tmp_path.glob("layouts/*")).write_text(text)
    assert zermelo.solve(ConnectFour(4, 4)).mover_counts == first.mover_counts
