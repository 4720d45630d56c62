"""The backend that keeps every tier in memory."""

from collections.abc import Iterable
from functools import cached_property

from zermelo.keys.arrays import Keys
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.driver import Group, TierSolvers, find_tiers, renumber
from zermelo.solvers.enumerate.sorting import Sorting
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import ENUMERATORS, SOLVERS, Plan, plan_for
from zermelo.steppers.stepper import Stepper
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.store.workspace import Workspace


class InMemory:
    def __init__(self, plan: Plan, stepper: Stepper, accuracy: Accuracy, work: Work) -> None:
        self.plan, self.space, self._accuracy = plan, Workspace(stepper, work), accuracy
        bytes_to_solve = SOLVERS[plan.solver][0].bytes_needed
        self.enumerator = ENUMERATORS[plan.enumerator](self.space, bytes_to_solve)
        self._found: list[Tier] = []

    def find_roots(self) -> set[int]:
        return self.enumerator.add_roots()

    def find(self, low: int, high: int) -> Group | None:
        if (tier := self.enumerator.find(low, high)) is None:
            return None
        if len(tier.index):
            self._found.append(tier)
        return Group(len(tier.index), tier.leads_to)

    @cached_property
    def tiers(self) -> list[Tier]:
        return renumber(self._found)

    def table(self) -> Table:
        boxes = self.enumerator.boxes
        self._solvers = TierSolvers(self.plan, self.space, self.tiers, boxes, self._accuracy)
        return self._solvers.table

    def solve(self, number: int) -> None:
        self._solvers.solve(number)


def list_positions(
    stepper: Stepper, work: Work, more: Iterable[tuple[Keys, Array]] = ()
) -> InMemory:
    """Find them, and no more. `more` has the keys and the tiers of others to begin from."""
    backend = InMemory(plan_for(stepper), stepper, Accuracy(), work)
    for keys, tiers in more:
        assert isinstance(backend.enumerator, Sorting)
        backend.enumerator.add(keys, tiers)
    find_tiers(backend, work)
    return backend
