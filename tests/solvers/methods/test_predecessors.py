"""Turning arcs round, against a sort."""

import numpy as np
import pytest

from zermelo.runtime.work import pieces
from zermelo.solvers.methods.cycles import predecessors


@pytest.mark.parametrize("is_wide", [False, True])
@pytest.mark.parametrize("size", [1, 700, 2**16, 2**16 + 1, 2_200_000])
def test_each_arc_that_stays_comes_back_at_its_target(monkeypatch, work, size, is_wide):
    monkeypatch.setattr(predecessors, "_MOST_NARROW", 0 if is_wide else size)
    rng, inner, given = np.random.default_rng(size), predecessors.InnerArcs(size, work), []
    for at in pieces(size, 100_000)[::-1]:
        degrees = rng.integers(0, 3, at.stop - at.start)
        targets = rng.choice([-1, 0, size - 1, *rng.integers(0, size, 5000)], degrees.sum())
        sign = rng.choice([1, -1], len(targets)).astype(np.int8)
        sources, stays = np.arange(at.start, at.stop).repeat(degrees), targets >= 0
        counts = np.bincount(sources[stays] - at.start, minlength=len(degrees))
        assert np.array_equal(inner.add(at.start, np.cumsum([0, *degrees]), sign, targets), counts)
        given.append((targets << 32 | 2 * sources + (sign < 0))[stays])
    first, back = inner.reversed()
    found = np.arange(size).repeat(np.diff(first)) << 32 | back
    assert np.array_equal(np.sort(found), np.sort(np.concatenate(given)))
