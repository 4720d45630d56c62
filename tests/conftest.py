"""Fixtures for every test, and the rule that nothing may skip in CI."""

import os
import tempfile

import pytest
from hypothesis import settings

import zermelo
from zermelo.runtime import jit
from zermelo.runtime.work import Work
from zermelo.solvers.plan import Plan
from zermelo.solvers.proving import verifying

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if "ZERMELO_CACHE_DIR" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="zermelo-cache-")
        config.add_cleanup(folder.cleanup)
        os.environ["ZERMELO_CACHE_DIR"] = folder.name


@pytest.fixture(autouse=True)
def short_replay(monkeypatch):
    """Hundreds of tests verify. Those of the replay itself give it more time."""
    monkeypatch.setattr(verifying, "LEAST_REPLAY", 0.05)


def _fail_skip_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


def _run_small_kernels_uncompiled(monkeypatch):
    """As in a fresh process, whatever earlier tests have compiled."""
    usual = jit.kernel.__call__

    def call(kernel, *args):
        if jit._largest(args) > jit._SMALL_ARRAY:
            return usual(kernel, *args)
        return kernel._function(*jit._as_views(args))

    monkeypatch.setattr(jit.kernel, "__call__", call)


@pytest.fixture(params=["plain", "jitted"])
def kernels(request, monkeypatch):
    """Runs a test on the kernels' source, and again on their machine code."""
    if request.param == "plain":
        _run_small_kernels_uncompiled(monkeypatch)
    else:
        request.getfixturevalue("work").compile_kernels()


@pytest.fixture(params=["interpreted", "compiled"])
def engine(request, monkeypatch):
    """Runs a test once for each stepper. Gives its name, for a plan."""
    if request.param == "interpreted":
        _run_small_kernels_uncompiled(monkeypatch)
    return request.param


@pytest.fixture
def solve(engine):
    """`zermelo.solve` on each engine. It fails if the rules ran on the other one."""

    def solve_on_engine(game, **options):
        solution = zermelo.solve(game, **{"_plan": Plan(engine), **options})
        assert (solution.engine, solution.note) == (engine, None)
        return solution

    return solve_on_engine


@pytest.fixture
def work():
    with Work(threads=2) as job:
        yield job
