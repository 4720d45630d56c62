"""RANDOM_FUNCTIONS_SEEDS="100 2000" runs other seeds."""

import os

import pytest
from tests.compiler import fuzz, random_styles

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


@pytest.mark.parametrize(
    "style", range(len(random_styles.STYLES)), ids=["sets", "objects", "arrays", "text"]
)
def test_code_in_the_styles_that_people_bring_means_what_it_does_in_python(style, tmp_path):
    trials = [fuzz.try_styles(10 * style + seed, tmp_path) for seed in range(10)]
    assert [wrong for trial in trials for wrong in trial.wrong] == []
    refused = sum(len(trial.needless) for trial in trials)  # many loops do depend on their order
    assert sum(trial.compared for trial in trials) > refused / 2
