import pytest

import zermelo
from zermelo.solvers.plan import IN_FLOATS


@pytest.fixture(params=["exact", "interpreted", "compiled"])
def method(request):
    """Runs a test in fractions, and in floats on each stepper. Gives the method's name."""
    return request.param


@pytest.fixture
def solve(method):
    """`zermelo.solve` by each method. It fails if another was used."""

    def solve_by_method(game, **options):
        how = (
            {"exact": True} if method == "exact" else {"_plan": IN_FLOATS._replace(stepper=method)}
        )
        solution = zermelo.solve(game, **how, **options)
        assert (solution.core.table.is_exact, solution.note) == (method == "exact", None)
        if isinstance(game, zermelo.Game):
            assert (solution.engine == "compiled") == (method == "compiled")
        return solution

    return solve_by_method
