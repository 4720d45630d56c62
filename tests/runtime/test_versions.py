import tomllib
from importlib.metadata import metadata

from tests.support.processes import ROOT


def test_the_newest_python_that_is_declared_is_the_newest_that_numba_supports():
    """`make newest` tests on the last that is declared."""

    def minors(classifiers):
        prefix = "Programming Language :: Python :: 3."
        return [int(line.removeprefix(prefix)) for line in classifiers if line.startswith(prefix)]

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert minors(project["classifiers"])[-1] == max(
        minors(metadata("numba").get_all("Classifier"))
    )
