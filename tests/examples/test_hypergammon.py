"""Every position before a roll, against the database that GNU Backgammon makes."""

import os
import shutil
import subprocess
from contextlib import suppress
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np
import pytest

import zermelo

MAKEHYPER = shutil.which("makehyper", path=f"{os.environ['PATH']}:/usr/games")


def number(points):
    """GNU Backgammon's: the rank of 25 bars among the checkers, as a combination."""
    place, rank = 24 + sum(map(bool, points)), 0
    for point in range(1, 26):
        rank += comb(place, 26 - point)
        place -= points.count(point) + 1
    return rank


def cubeless_equities(path, checkers):
    """A record begins with the chances of a win, a gammon, a backgammon, and those two losses."""
    side = comb(25 + checkers, checkers)
    records = np.fromfile(path, np.uint8, offset=40).reshape(side, side, 28)
    chances = records[..., :15].reshape(side, side, 5, 3) @ [1, 1 << 8, 1 << 16] / (2**24 - 1)
    return chances @ [2, 1, 1, -1, -1] - 1


@pytest.mark.skipif(not MAKEHYPER, reason="it needs makehyper, from GNU Backgammon")
@pytest.mark.parametrize("checkers", [1, 2])
def test_hypergammon_agrees_with_makehyper(example, checkers, tmp_path):
    command = [MAKEHYPER, "-c", str(checkers), "-f", "hyper.bd"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    theirs = cubeless_equities(tmp_path / "hyper.bd", checkers)
    game = example("hypergammon", checkers=checkers)
    solution, compared = zermelo.solve(game, trust=True), 0
    for mine, other in product(combinations_with_replacement(range(26), checkers), repeat=2):
        with suppress(KeyError):
            if any(mine) and any(other):
                value = solution.value(game.start()._replace(mine=mine, theirs=other))
                assert abs(value - theirs[number(mine), number(other)]) < 1e-5, (mine, other)
                compared += 1
    assert compared > 0.7 * theirs.size
