"""Small NumPy arrays."""

import numpy as np
import pytest
from tests.compiler.harness import BOARDS, check, check_bails_out

DTYPES = [int, float, np.int8, bool]


def square(cells, dtype=int):
    return np.array([cells[:2], cells[2:]], dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_reductions(dtype):
    def each(cells):
        m = square(cells, dtype)
        along = m.sum(axis=0), np.sum(m, 1), m.any(axis=0), np.all(m == 1, axis=1), m.max(0)
        return along, m.sum(), m.any(), m.all(), np.trace(m), np.count_nonzero(m), m.argmax()

    check(each, BOARDS)


@pytest.mark.parametrize("dtype", DTYPES)
def test_turning_and_slicing(dtype):
    def each(cells, n):
        m = square(cells, dtype)
        turned = np.rot90(m), np.rot90(m, n), np.fliplr(m), np.flipud(m), m.T, m.flatten()
        return turned, np.diag(m), np.diag(m[::-1]), m[:, n % 2], m[n:].tolist(), m[n - 2, 1]

    check(each, BOARDS, range(4))


def test_finding_cells():
    def each(cells):
        m = square(cells)
        pairs = [(int(r), int(c)) for r, c in zip(*np.where(m == 0))]
        return pairs, np.argwhere(m).tolist(), list(np.nonzero(m)[0]), np.where(m > 1, m, -1)

    check(each, BOARDS)


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_view_shares_its_cells_and_a_copy_does_not(dtype):
    def each(cells, n):
        m = square(cells, dtype)
        view, column, copy = np.fliplr(m), m[:, 0], m.copy()
        view[n, 0] = 5
        column[:] = n
        copy[copy == 0] = 7
        return m, view, column, copy

    check(each, BOARDS, range(3))


def test_making_arrays():
    def each(n):
        return np.zeros((2, 2)), np.ones(3, int) * n, np.full((1, 2), n), np.arange(3) - n

    check(each, range(3))


def test_small_ints_wrap_as_numpy_wraps_them():
    check(lambda cells: square(cells, np.int8) * 100, BOARDS)


def test_the_truth_of_a_whole_array_is_an_error():
    check(lambda cells, n: n and bool(square(cells) == 0), BOARDS, range(2))


def test_a_row_that_is_assigned_to_its_own_column_is_left_to_numpy():
    def each(cells):
        m = np.array([cells[:3], cells[1:], (7, 8, 9)])
        m[:, 2] = m[1]
        return m

    check_bails_out(each, BOARDS, saying="column of the same array")
