"""Files in format version 2. Never write the samples again: they stand for users' files."""

from pathlib import Path

import pytest

import zermelo
from tests.rules import styles
from tests.support import rewards
from tests.support.processes import run_here

SAMPLES = sorted(Path(__file__).with_name("version_2").glob("*.zml"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_with_frozen_positions_opens_and_is_proved(path):
    solution = zermelo.load(path, getattr(styles, path.stem.partition("-")[2])())
    assert solution.mover_counts == zermelo.solve(styles.Ring()).mover_counts
    zermelo.verify(solution)


@pytest.mark.parametrize("name", ["packed", "texts"])
def test_a_sample_of_a_search_s_proof_is_checked(name, tmp_path):
    path = Path(__file__).with_name("version_2") / "proofs" / f"{name}.zml"
    status, text, _ = run_here(tmp_path, ["verify", str(path)])
    assert status == 0 and "the value is 1" in text and "distance of 5 plies" in text


@pytest.mark.parametrize("kind", ["ints", "floats"])
def test_a_sample_with_rewards_opens_and_is_proved(kind):
    game = rewards.Scoring(range(3), kind)
    solution = zermelo.load(Path(__file__).with_name("version_2") / "sums" / f"{kind}.zml", game)
    assert {p: solution.value(p) for p in game.positions()} == rewards.values(game)
    zermelo.verify(solution)


def test_a_sample_with_folded_positions_opens_and_is_proved():
    solution = zermelo.load(Path(__file__).with_name("version_2") / "folded" / "pig.zml")
    truth, position = zermelo.solve(solution.game, exact=True), solution.game.parse("0+2 v 3")
    assert solution.core.table.is_folded
    assert solution.bounds(position)[0] <= truth.value(position) <= solution.bounds(position)[1]
    zermelo.verify(solution)
