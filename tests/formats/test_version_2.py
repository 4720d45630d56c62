"""Files in format version 2. Never write the samples again: they stand for users' files."""

from pathlib import Path

import pytest

import zermelo
from tests.rules import styles

SAMPLES = sorted(Path(__file__).with_name("version_2").glob("*.zml"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_with_frozen_positions_opens_and_is_proved(path):
    solution = zermelo.load(path, getattr(styles, path.stem.partition("-")[2])())
    assert solution.mover_counts == zermelo.solve(styles.Ring()).mover_counts
    zermelo.verify(solution)
