"""Files in format version 2. Never write the samples again: they stand for users' files."""

from pathlib import Path

import pytest

import zermelo
from tests.rules import styles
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
