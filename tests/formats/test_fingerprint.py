import os
import subprocess
import sys
from pathlib import Path

import pytest

from zermelo.formats.rules_file import game_in
from zermelo.formats.solution_file.identity import Identity
from zermelo.games import BUILT_IN

ROOT = Path(__file__).parents[2]
RULES = '''
import dataclasses, enum, functools, typing
import zermelo

class Side(enum.IntEnum):
    LEFT = 0
    RIGHT = 1

class Spot(typing.NamedTuple):
    x: int
    y: int = 0

@functools.total_ordering
@dataclasses.dataclass(frozen=True, slots=True)
class State:
    spot: Spot
    side: Side = Side.LEFT

    def __lt__(self, other: "State") -> bool:
        return self.spot < other.spot

NAMES = {"a", "b", "c", "d"}
SIDES = frozenset(Side)

class Walk(zermelo.Game):
    far: int = 3

    def start(self) -> State:
        """At home."""
        return State(Spot(0))

    def turn(self, p: State) -> int:
        return p.side

    def moves(self, p: State) -> typing.Iterator[tuple[str, State]]:
        def step(n: int) -> Spot:
            return p.spot._replace(x=p.spot.x + n)

        (other,) = SIDES - {p.side}
        left: int = self.far - p.spot.x
        for n, name in enumerate(sorted(NAMES)[:left], 1):
            yield f"{name!r:>{n}}{'+'}", dataclasses.replace(p, spot=step(n), side=other)

    def stuck(self, p):
        return self.loss(p)
'''
# What Python 3.11 gave. If the hash is changed on purpose, every earlier file needs a proof.
HASH = "5c94b2b5dd3f1daafffb642011250e545f20e5b3efca516fe69ef0f99f332a52"


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_hash_is_the_same_in_every_process_and_under_every_python(tmp_path, seed):
    (path := tmp_path / "walk.py").write_text(RULES)
    program = (
        "import sys; from zermelo.formats import games; "
        "from zermelo.formats.solution_file import identity; "
        "found = identity.Identity(games.open_game(sys.argv[1]).game); "
        "print(found.fingerprint, found.opaque)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": seed}
    said = subprocess.check_output(
        [sys.executable, "-c", program, path], env=environment, text=True
    )
    assert said.split() == [HASH, "None"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_no_example_is_opaque(path):
    assert Identity(game_in(path)()).opaque is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_rules_that_extend_a_built_in_game_are_not_opaque(name):
    assert Identity(BUILT_IN[name]()).entry["kind"] == "built-in"
    assert Identity(type("Mine", (BUILT_IN[name],), {})()).opaque is None
