"""Parts that have served are deleted soon, however quickly they are written."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.pieces import pieces_in
from zermelo.solvers.external.disk import workspace
from zermelo.solvers.external.disk.checkpoints import FOLDER, CheckpointStore, Stamp
from zermelo.solvers.external.disk.tasks import ROOTS

NOISE = np.random.default_rng(0).integers(0, 256, 1 << 16, np.uint8)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(workspace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def space(tmp_path, work, clock):
    (tmp_path / FOLDER).mkdir()
    store = CheckpointStore(tmp_path / FOLDER, Stamp("game", "job"))
    with (space := workspace.DiskWorkspace(None, work, store)).doing(ROOTS):
        yield space


def rewrite(space, parts):
    kept = [space.keep([NOISE]) for _ in range(parts)]
    space.save("method", lambda: kept)


def test_a_checkpoint_comes_early_once_the_parts_have_doubled(space, clock, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "_LITTLE_DISK", NOISE.nbytes)
    counts = []
    for _ in range(6):
        clock.now += 1
        rewrite(space, 5)
        counts.append(len(pieces_in(tmp_path, "part")))
    assert counts == [5, 10, 5, 10, 5, 10]
    assert all(np.array_equal(kept.read()[0], NOISE) for kept in space.restore("method"))


def test_slow_deleting_does_not_put_off_the_next_checkpoint(space, clock, tmp_path, monkeypatch):
    discard = CheckpointStore.discard

    def slowly(*args):
        clock.now += 1
        discard(*args)

    monkeypatch.setattr(CheckpointStore, "discard", slowly)
    for _ in range(4):
        clock.now += workspace.CHECKPOINT_SECONDS
        rewrite(space, 5)
        assert len(pieces_in(tmp_path, "part")) == 5
