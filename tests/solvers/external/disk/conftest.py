import pytest

import zermelo
from tests.support.pieces import SMALL_PIECES
from zermelo.games import ConnectFour


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    for (module, name), value in SMALL_PIECES.items():
        monkeypatch.setattr(module, name, value)


@pytest.fixture(scope="package")
def in_memory():
    return zermelo.solve(ConnectFour(4, 5))
