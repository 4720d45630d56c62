import pytest

import zermelo
from tests.support.pieces import SMALL_PIECES
from zermelo.games import ConnectFour
from zermelo.solvers.methods import minimax


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(minimax, "STORED_ARCS", 60)
    for (module, name), value in SMALL_PIECES.items():
        monkeypatch.setattr(module, name, value)


@pytest.fixture(scope="package")
def in_memory():
    return zermelo.solve(ConnectFour(4, 5))
