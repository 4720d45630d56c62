import numpy as np
import pytest

from zermelo.solvers.enumerate.adjacency import AdjacencyBlock


def block_of(degrees, arcs):
    states = (2 * np.array(degrees) + 1).astype(np.uint32)
    return states, AdjacencyBlock.of(
        slice(0, len(states)), states, np.zeros(len(states), int), arcs
    )


@pytest.mark.parametrize("kind", [np.uint32, np.int64])
def test_a_strip_gives_back_its_arcs_whatever_the_gaps(kernels, kind):
    rng, degrees = np.random.default_rng(1), [0, 1, 200, 0, *[1] * 300, 3, 70, 0]
    edges = [0, 1, 2**15 - 1, 2**15, 2**15 + 1, 2**16, 2**32 - 1, np.iinfo(kind).max // 2]
    arcs = rng.choice(edges, sum(degrees)).astype(kind)
    states, block = block_of(degrees, arcs)
    assert [part.tolist() for part in block.opened()] == [states.tolist(), arcs.tolist()]


def test_arcs_that_follow_those_of_the_position_before_take_two_bytes(kernels):
    arcs = (np.arange(1000)[:, None] * 7 + [10**9, 5, 10**7]).reshape(-1).astype(np.uint32)
    _, block = block_of([3] * 1000, arcs)
    assert block.gaps.nbytes + block.far.nbytes < 2.01 * len(arcs)
