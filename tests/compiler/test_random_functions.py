"""RANDOM_FUNCTIONS_SEEDS="100 2000" runs other seeds."""

import os

import pytest
from tests.compiler import fuzz

SEEDS = range(*map(int, os.environ.get("RANDOM_FUNCTIONS_SEEDS", "0 12").split()))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_function_gives_pythons_answer(seed, tmp_path):
    trial = fuzz.try_function(seed, tmp_path)
    assert trial.compared and not trial.wrong and not trial.needless


def test_random_classes_mean_what_they_mean_in_python(tmp_path):
    trials = [fuzz.try_classes(seed, tmp_path) for seed in range(60)]
    assert [wrong for trial in trials for wrong in trial.wrong] == []
    assert sum(trial.compared for trial in trials) > sum(len(trial.needless) for trial in trials)


def test_containers_that_change_while_they_are_read_do_so_as_in_python(tmp_path):
    trials = [fuzz.try_containers(seed, tmp_path) for seed in range(10)]
    assert [wrong for trial in trials for wrong in trial.wrong] == []
    assert sum(trial.compared for trial in trials) > sum(len(trial.needless) for trial in trials)
