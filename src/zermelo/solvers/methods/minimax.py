"""Values and distances for a tier of a game without chance, given those of the later tiers."""

from functools import partial

import numpy as np

from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.cycles.retrograde import Retrograde, bytes_needed
from zermelo.solvers.methods.cycles.unmoves import UnmovesError, Unmoving
from zermelo.solvers.methods.scores import UNKNOWN, longest_of, read_scores, score_of, write_scores
from zermelo.solvers.methods.sweep import best_exits
from zermelo.steppers.batch import Batch
from zermelo.steppers.dense import DenseStepper
from zermelo.store.found import Found
from zermelo.store.index import Finder
from zermelo.store.table import MoverCounts, Tier

STORED_ARCS = 1 << 26  # Storing arcs is quicker than `unmoves`, which saves the room for more

_Solved = tuple[Array, Array, list[MoverCounts]]  # the codes, the distances, and counts to add up


class MinimaxTiers:
    def __init__(self, backward: BackwardPass, work: Work) -> None:
        self._backward, self._table, self._work = backward, backward.table, work
        codes = (backward.table.values.code(payoff) or 0 for payoff in backward.payoffs)
        self._end_scores = np.array([score_of(code, 0) for code in codes], np.int64)

    def solve(self, tier: Tier, has_cycles: bool) -> None:
        stepper = self._backward.stepper
        if not has_cycles:
            codes, distances, counts = self._by_sweep(tier)
        elif isinstance(stepper, DenseStepper) and stepper.has_unmoves and self._is_large(tier):
            codes, distances, counts = self._by_unmoves(tier, stepper)
        else:
            codes, distances, counts = self._by_retrograde(tier)
        tier.columns.update(codes=codes, distances=distances)
        tier.counts = MoverCounts(*map(sum, zip(*counts)))
        tier.longest = int(distances.max())

    def _is_large(self, tier: Tier) -> bool:
        size = len(tier.index)
        sample = tier.index.open(self._work).keys_at(np.arange(0, size, size // 1000 + 1))
        arcs = size * len(self._backward.stepper.step(sample).keys) // len(sample)
        return arcs > STORED_ARCS or 4 * bytes_needed(size, arcs) > self._work.spare()

    def _by_sweep(self, tier: Tier) -> _Solved:
        longest = max((self._table.tiers[n].longest + 1 for n in tier.leads_to), default=0)
        codes, distances = self._columns(tier, longest)

        def solve(rows: slice, batch: Batch, founds: list[Found]) -> MoverCounts:
            scores = self._best(batch, _scores(tier, founds, len(batch.keys)))
            write_scores(scores, codes[rows], distances[rows])
            return MoverCounts.of(codes[rows], batch.turn)

        return codes, distances, self._backward.visit(tier, solve)

    def _by_retrograde(self, tier: Tier) -> _Solved:
        work, analysis = self._work, Retrograde(len(tier.index), self._work)
        self._feed(tier, analysis)
        if tier is self._table.tiers[0]:
            self._backward.lookup.close()
        solved = analysis.solve()
        codes, distances = self._columns(tier, longest_of(solved.step_sizes))
        solved.write(codes, distances, work)
        return codes, distances, [MoverCounts.of(codes, solved.turns)]

    def _by_unmoves(self, tier: Tier, stepper: DenseStepper) -> _Solved:
        finder = tier.index.open(self._work)
        analysis = Unmoving(len(tier.index), finder, self._table.values.dtype, self._work)
        self._feed(tier, analysis)
        try:
            codes, distances, turns = analysis.solve(stepper.backwards)
        except UnmovesError as error:
            key = int(finder.keys_at(np.array(error.args))[0, 0])
            raise stepper.false_unmoves(key) from None
        return codes, distances, [MoverCounts.of(codes, turns)]

    def _feed(self, tier: Tier, analysis: Retrograde | Unmoving) -> None:
        """Give it each batch, with the row of each arc that stays, and the best of the others."""
        backward = self._backward

        def add(rows: slice, batch: Batch, founds: list[Found]) -> None:
            targets = np.full(len(batch.keys), -1)
            for found in founds:
                if found.tier is tier:
                    targets[found.places] = found.rows
            best = self._best(batch, _scores(tier, founds, len(targets)))
            analysis.add(rows, batch, targets, best)

        def add_dense(finder: Finder, rows: slice) -> None:
            """Most arcs stay, and a dense table finds them at once."""
            batch = backward.step(tier, rows)
            targets = finder.rows(batch.keys)
            exits, scores = np.flatnonzero(targets < 0), np.full(len(targets), UNKNOWN)
            scores[exits] = _scores(tier, backward.find(tier, rows, batch, exits), len(exits))
            analysis.add(rows, batch, targets, self._best(batch, scores))

        if isinstance(backward.stepper, DenseStepper):
            batches = pieces(len(tier.index), backward.stepper.batch_size)
            self._work.map(partial(add_dense, tier.index.open(self._work)), batches)
        else:
            backward.visit(tier, add)

    def _best(self, batch: Batch, arc_scores: Array) -> Array:
        """Each position's payoff, or its best way out of the tier, or UNKNOWN."""
        best = np.empty(len(batch.turn), np.int64)
        ends, places = self._backward.ends(batch)
        best[ends] = self._end_scores[places]
        best_exits(batch, arc_scores, best)
        self._work.advance(len(best))
        return best

    def _columns(self, tier: Tier, longest: int) -> tuple[Array, Array]:
        code_type, distance_type = self._table.values.dtype, np.min_scalar_type(longest)
        self._work.require(len(tier.index) * (code_type.itemsize + distance_type.itemsize))
        return np.zeros(len(tier.index), code_type), np.zeros(len(tier.index), distance_type)


def _scores(tier: Tier, founds: list[Found], arcs: int) -> Array:
    scores = np.empty(arcs, np.int64)
    for found in founds:
        if found.tier is tier:
            scores[found.places] = UNKNOWN
        else:  # the rows are no longer needed, so the scores take their place
            columns = found.columns["codes"], found.columns["distances"]
            read_scores(*columns, found.rows, found.rows)
            if len(found.rows) == arcs and isinstance(found.places, slice):
                return found.rows
            scores[found.places] = found.rows
    return scores
