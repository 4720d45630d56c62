"""A tier that no move stays in: one pass of the values' own recurrence solves it."""

from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.tier import MoverCounts, Tier


class Sweep(TierSolver):
    def solve(self, tier: Tier) -> None:
        backward, values = self.backward, self.values
        longest = max((backward.table.tiers[n].longest + 1 for n in tier.leads_to), default=0)
        columns = values.new_columns(len(tier.index), longest, self.work)

        def back_up(rows: slice, batch: Batch, founds: list[Found]) -> MoverCounts:
            own = {name: column[rows] for name, column in columns.items()}
            values.back_up(batch, founds, backward.ends, own)
            self.work.advance(len(batch.turn))
            return values.counts(own, batch.turn)

        values.fill(tier, columns, backward.visit(tier, back_up))
