"""RANDOM_RULES_SEEDS="100 2000" runs other seeds."""

import os

import pytest
from tests.compiler import fuzz

SEEDS = range(*map(int, os.environ.get("RANDOM_RULES_SEEDS", "0 30").split()))


@pytest.mark.parametrize("seed", SEEDS)
def test_compiled_and_interpreted_rules_give_the_same_game(seed, tmp_path):
    trial = fuzz.try_rules(seed, tmp_path)
    assert trial.compared and not trial.wrong
    assert len(trial.needless) <= fuzz.POSITIONS // 10


def test_so_they_do_when_the_classes_of_a_position_override_methods(tmp_path):
    trials = [fuzz.try_rules_with_overrides(seed, tmp_path) for seed in range(8)]
    assert [wrong for trial in trials for wrong in trial.wrong] == []
    assert any(trial.compared for trial in trials)
