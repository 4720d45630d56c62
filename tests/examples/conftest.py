from functools import cache
from pathlib import Path

import pytest

import zermelo
from zermelo.formats.rules_file import game_in

FOLDER = Path(__file__).parents[2] / "examples"
# Their default sizes are jobs of `make bench`.
LARGE = {
    "dobutsu": {"back": ".L."},
    "gobblet": {"sizes": 2},
    "neutreeko": {"width": 4, "height": 4},
    "quixo": {"size": 3},
}


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.py")))


@cache
def _load(name):
    return game_in(FOLDER / f"{name}.py")


@pytest.fixture
def example():
    """Makes the game of a file in the gallery, given its name and parameters."""
    return lambda name, **parameters: _load(name)(**parameters)


@pytest.fixture(scope="session")
def solved():
    """Solves a game of the gallery at its default size, or a smaller if that is large, once."""
    return cache(lambda name: zermelo.solve(_load(name)(**LARGE.get(name, {}))))


@pytest.fixture
def readme():
    return (FOLDER / "README.md").read_text(encoding="utf-8")
