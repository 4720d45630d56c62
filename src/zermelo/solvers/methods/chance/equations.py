"""The linear equations of one policy, in floats, for where sweeps would take too long."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.methods.chance.network import Network

_LEAK = 2.0**-50  # on the diagonal, so that endless play does not make the matrix singular
_MOST_OPERATIONS = 3e10  # for an elimination, by the band of the matrix
_REFINEMENTS, _RESTARTS = 4, 100


def solve_equations(network: Network, policy: Array, margin: float, work: Work) -> bool:
    """Give the chance nodes the bounds that a sweep would leave as they are. False if it cannot."""
    graph, chance, bounds = network
    work.require(200 * len(policy))
    inner, shape = policy < 2 * chance, (chance, len(bounds))
    sides = [
        sparse.csr_array((graph.weights, policy ^ side, graph.first[: chance + 1]), shape)
        for side in (0, 1)
    ]
    # The two bounds of a node have a sum and a difference, whose equations are independent.
    modes, pairs = np.array([[1, 1], [1, -1]]), bounds[: 2 * chance].reshape(-1, 2)
    targets = np.where(inner, policy >> 1, 0)
    solvers = [
        _Solver(
            sparse.csr_array((weights * inner, targets, graph.first[: chance + 1]), (chance,) * 2),
            work,
        )
        for weights in (graph.weights, np.where(policy & 1, -graph.weights, graph.weights))
    ]
    for attempt in range(_REFINEMENTS + 1):
        residual = np.column_stack([side @ bounds for side in sides]) - margin - pairs
        if (change := np.abs(residual).max()) <= margin / 8 or attempt == _REFINEMENTS:
            break
        steps = [solver.solve(part) for solver, part in zip(solvers, (residual @ modes).T)]
        pairs += np.column_stack(steps) @ modes / 2
    return bool(change <= margin / 4)


class _Solver:
    """For x = b + steps @ x. It eliminates if the graph is narrow, or else uses GCROT."""

    def __init__(self, steps: sparse.csr_array, work: Work) -> None:
        self._matrix = (sparse.eye_array(steps.shape[0]) * (1 + _LEAK) - steps).tocsc()
        self._matrix.eliminate_zeros()
        self._work, self._factors, band = work, None, _band(self._matrix)
        if band @ band <= _MOST_OPERATIONS and 24 * band.sum() <= work.spare():
            self._factors = linalg.splu(self._matrix)

    def solve(self, constants: Array) -> Array:
        if self._factors:
            solution: Array = self._factors.solve(constants)
            return solution
        solution, _ = linalg.gcrotmk(
            self._matrix,
            constants,
            rtol=1e-7,
            maxiter=_RESTARTS,
            callback=lambda _: self._work.advance(),
        )
        return solution


def _band(matrix: sparse.csc_array) -> Array:
    """How far each row reaches from the diagonal, in a good order. A few hubs may go last."""
    linked = (abs(matrix) + abs(matrix.T)).tocsr()
    degrees = np.diff(linked.indptr)
    others = np.flatnonzero(degrees <= 10 * np.sqrt(len(degrees)))
    linked = linked[others][:, others]
    order = csgraph.reverse_cuthill_mckee(linked, symmetric_mode=True)
    linked = linked[order][:, order]
    leftmost = np.minimum.reduceat(linked.indices, linked.indptr[:-1])
    reach: Array = np.arange(len(order), dtype=float) - leftmost
    return np.append(reach, np.zeros(hubs := len(degrees) - len(others))) + hubs
