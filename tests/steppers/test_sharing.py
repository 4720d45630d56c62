"""The interpreter on several cores."""

import os

import numpy as np
import pytest

import zermelo
from tests.rules.styles import Aliases, Sets
from zermelo.checks.witness import witnessed
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers import sharing
from zermelo.steppers.recorder import Recorder

EMPTY = "".join(["no", "thing"])  # not interned, so a copy is not the same object


@pytest.fixture(autouse=True)
def small_waves(monkeypatch):
    monkeypatch.setattr(sharing, "_LEAST_WAVE", 0.001)
    monkeypatch.setattr(sharing, "_A_TASK", 0.001)


class Counting(zermelo.Game):
    """Slow enough to share out. Each process that runs it leaves a folder."""

    def __init__(self, folder):
        self.folder = str(folder)

    def start(self):
        return 1, EMPTY

    def turn(self, p):
        return p[0] % 2

    def payoff(self, p):
        assert p[1] is EMPTY
        return p[0] % 3 - 1 if p[0] >= 2048 else None

    def moves(self, p):
        os.makedirs(f"{self.folder}/{os.getpid()}", exist_ok=True)
        return [(digit, (2 * p[0] + digit, p[1])) for digit in (0, 1)]


def record(game, threads):
    with Work(threads) as work:
        with witnessed(rules := Rules(game), work):
            stepper = (recorder := Recorder(rules, work)).record()
        graph = stepper.step(np.arange(len(stepper.codec), dtype=np.uint64).reshape(-1, 1))
    return recorder.numbering.positions, [column.tolist() for column in graph[:5]]


def test_other_processes_do_the_work_and_constants_keep_their_identity(tmp_path):
    shared = record(Counting(tmp_path), 2)
    assert len(list(tmp_path.iterdir())) > 3  # more than one wave
    assert shared == record(Counting(tmp_path), 1)


@pytest.mark.parametrize("game", [Sets, Aliases])
def test_the_graph_is_that_of_one_core(game):
    assert record(game(), 2) == record(game(), 1)


def test_an_error_in_another_process_names_its_position(tmp_path):
    class Faulty(Counting):
        def turn(self, p):
            return p[0] % 2 + 0 // (p[0] - 3000)

    with pytest.raises(zermelo.ZermeloError, match=r"(?s)\(3000, .*ZeroDivisionError") as raised:
        record(Faulty(tmp_path), 2)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
