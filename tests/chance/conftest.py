import math

import pytest

import zermelo
from zermelo.api import solving


@pytest.fixture
def floats_first(monkeypatch):
    monkeypatch.setattr(solving, "EXACT_FIRST", 0)


@pytest.fixture
def floats_only(floats_first, monkeypatch):
    """As in a large game, where fractions cannot come to the rescue."""
    monkeypatch.setattr(solving, "EXACT_LIMIT", 0)


@pytest.fixture(params=["exact", "interpreted", "compiled"])
def method(request, monkeypatch):
    """Runs a test in fractions, and in floats on each engine. Gives the method's name."""
    if request.param != "exact":
        request.getfixturevalue("floats_only")
        monkeypatch.setattr(solving, "SMALL_GAME", 0 if request.param == "compiled" else math.inf)
    return request.param


@pytest.fixture
def solve(method):
    """`zermelo.solve` by each method. It fails if another was used."""

    def solve_by_method(game, **options):
        solution = zermelo.solve(game, exact=method == "exact", **options)
        assert (solution.core.table.is_exact, solution.note) == (method == "exact", None)
        if isinstance(game, zermelo.Game):
            assert (solution.engine == "compiled") == (method == "compiled")
        return solution

    return solve_by_method
