"""The methods of a large search, its work directory, its progress and its cluster."""

from pathlib import Path

import pytest

import zermelo
from zermelo.formats.rules_file import game_in
from zermelo.searchers.table import helping, search, team
from zermelo.searchers.table.methods import methods
from zermelo.solvers.plan import Plan

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name, *parameters):
    return game_in(EXAMPLES / f"{name}.py")(*parameters)


@pytest.mark.parametrize("method", methods(True, True), ids=str)
@pytest.mark.parametrize(
    "name, size", [("nogo", (3, 4)), ("breakthrough", (5, 3)), ("kalah", (3, 3))]
)
def test_every_method_finds_what_the_solver_does(name, size, method, monkeypatch):
    def forced(self):
        usual(self)
        self.commons.method = method

    usual, game = team.Team._restart, example(name, *size)
    monkeypatch.setattr(team.Team, "_restart", forced)
    monkeypatch.setattr(team, "_FIRST_RACE", float("inf"))
    found, solution = zermelo.search(game, _plan=Plan("compiled")), zermelo.solve(game)
    assert (found.value, found.distance) == (solution.value(), solution.distance())


def test_the_second_player_wins_nogo_on_4_by_4_after_a_race(monkeypatch):
    raced, usual = [], team.race
    monkeypatch.setattr(team, "_FIRST_RACE", 0)
    monkeypatch.setattr(team, "race", lambda *given: raced.append(usual(*given)) or raced[-1])
    assert zermelo.search(example("nogo", 4, 4), winner=True).winner == "second" and raced


def test_a_work_directory_saves_most_of_a_second_search(tmp_path):
    first, second = (
        zermelo.search(example("nogo", 4, 4), winner=True, workdir=tmp_path) for _ in range(2)
    )
    assert first.winner == second.winner == "second" and second.nodes < first.nodes / 10
    with pytest.raises(zermelo.ZermeloError, match="other rules, or other parameters"):
        zermelo.search(example("nogo", 3, 4), workdir=tmp_path)


def test_progress_gives_the_bounds_and_the_first_moves(monkeypatch):
    monkeypatch.setattr(search, "_QUIET_SECONDS", 0)
    heard = []
    zermelo.search(example("nogo", 4, 4), winner=True, progress=heard.append)
    assert any("value -1 to 1" in one.phase and "of 16 first moves" in one.phase for one in heard)


def test_workers_answer_for_subtrees_and_one_may_be_killed(monkeypatch):
    replies, usual = [], helping.Helpers._reply

    def reply(self, future):
        replies.append(usual(self, future))
        self._cluster._processes[0].kill()
        return replies[-1]

    monkeypatch.setattr(helping.Helpers, "_reply", reply)
    game = example("nogo", 4, 5)
    assert zermelo.search(game, winner=True, cluster="local:2", threads=1).winner == "first"
    assert any(one and one.answer for one in replies)
