"""What a long solve says of itself. Here it begins to say it at once."""

import math

import pytest

import zermelo
from tests.rules.lines import Lines
from tests.support.plans import INTERPRETED
from zermelo.games import ConnectFour, Mill
from zermelo.runtime.memory import resident
from zermelo.runtime.progress import Display, describe
from zermelo.runtime.work import Forecast, Progress
from zermelo.solvers import forecast


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(forecast, "FIRST_SECONDS", 0.05)


def forecasts_of(game, **options):
    told = []
    solution = zermelo.solve(game, progress=lambda p: told.append(p.forecast), **options)
    return [f for f in told if f], solution


@pytest.mark.parametrize("on_disk", [False, True])
def test_it_is_corrected_until_it_is_exact(tmp_path, on_disk):
    told, solution = forecasts_of(ConnectFour(5, 4), workdir=tmp_path if on_disk else None)
    assert told[-1].positions == len(solution)
    assert len({f.positions for f in told}) > 2
    assert all(f.memory > 1 << 20 and f.seconds > 0 for f in told)


def test_interpreted_rules_have_one_too():
    told, solution = forecasts_of(ConnectFour(4, 4), _plan=INTERPRETED)
    assert told[0].positions != told[-1].positions == len(solution)


def test_no_more_is_expected_after_the_last_tier(monkeypatch):
    add_tier, changes = forecast.Forecaster.add_tier, []

    def adding(self, *tier):
        before = self._work.forecast
        add_tier(self, *tier)
        changes.append(self._work.forecast is not before)

    monkeypatch.setattr(forecast.Forecaster, "add_tier", adding)
    forecasts_of(ConnectFour(5, 4))
    assert any(changes) and not changes[-1]


def test_a_game_that_cannot_fit_is_refused_long_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(forecast, "_SAMPLING_SHARE", 5)
    found = []
    with pytest.raises(zermelo.ResourceError, match=r"seems to have [\d,]+ positions.*--workdir"):
        zermelo.solve(
            ConnectFour(), memory=resident() + 2**30, progress=lambda p: found.append(p.positions)
        )
    assert max(found) < 150_000_000


def test_a_game_that_fits_is_not_refused_though_it_grows_until_it_ends():
    assert len(zermelo.solve(Lines(4), memory=resident() + 2**31)) == 9_722_011


def test_the_display_shows_a_forecast_only_when_it_is_news(capsys):
    with Display() as display:
        for positions in (1_000_000, 1_100_000, 2_340_000):
            display(Progress("finding", 1, None, 1, 1, None, Forecast(positions, 1 << 30, 600)))
    assert capsys.readouterr().err.splitlines() == [
        "Expecting about 1,000,000 positions, 1.0 GiB of memory, and 10 min more.",
        "Expecting about 2,300,000 positions, 1.0 GiB of memory, and 10 min more.",
    ]


def test_a_bell_curve_is_extended_from_its_first_third():
    sizes = [int(1e9 * math.exp(-((n - 30) ** 2) / 60)) + 1 for n in range(61)]
    assert forecast.still_to_come(sizes[:21]) == pytest.approx(sum(sizes[21:]), rel=0.05)


def test_dense_tables_are_expected_to_stay_as_full_as_they_have_been(tmp_path):
    zermelo.solve(Mill(men=6), workdir=tmp_path / "warm")  # or compiling uses up the first wait
    told, solution = forecasts_of(Mill(men=6), workdir=tmp_path / "timed")
    assert len(solution) / 3 < told[0].positions < 3 * len(solution)
    assert told[-1].positions == len(solution)


def test_positions_from_an_earlier_run_do_not_count_towards_the_rate(tmp_path):
    def stop_midway(progress):
        if progress.phase.startswith("finding") and progress.positions > 500_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        zermelo.solve(ConnectFour(5, 4), workdir=tmp_path, progress=stop_midway)
    told = []
    zermelo.solve(ConnectFour(5, 4), workdir=tmp_path, progress=told.append)
    last = [p for p in told if p.phase.startswith("finding")][-1]
    assert 100_000 < last.earlier < last.positions
    assert ", 1,000/s" in describe(last._replace(positions=last.earlier + 2000, seconds=2))
