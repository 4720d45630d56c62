"""The loop over the tiers: find each one's positions, and then solve each, from the last.

It is the same in memory, on disk and on a cluster. A game without `tier` is one tier.
"""

import bisect
from collections.abc import Callable
from typing import NamedTuple, Protocol

from zermelo.model.rules import Rules
from zermelo.model.types import are_wins
from zermelo.runtime.work import Work
from zermelo.solvers.forecast import Forecaster
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.sweep import Sweep
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import ENUMERATORS, Plan, solver_of
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.joined import Part
from zermelo.store.table import Table
from zermelo.store.tier import Tier
from zermelo.store.values.ends import Ends
from zermelo.store.workspace import Workspace

_SMALL_TIER = 1 << 15  # after a tier smaller than this, take more tiers at once


class Group(NamedTuple):
    """One or more of the game's tiers, whose positions have been found."""

    size: int
    leads_to: set[int]


class Backend(Protocol):
    """Where the tiers are kept, and who does the work on them."""

    plan: Plan
    space: Workspace

    def find_roots(self) -> set[int]:
        """Gives the tiers of the positions that the solving begins from."""

    def find(self, low: int, high: int) -> Group | None:
        """None if these tiers are too large to be taken together."""

    def table(self) -> Table:
        """Once every position is found. It has no columns yet."""

    def solve(self, number: int) -> None:
        """One of the table's tiers, once all the later ones are solved."""


def drive(backend: Backend, rules: Rules, work: Work) -> Table:
    space = backend.space
    forecaster = Forecaster(backend.plan, rules, space.stepper, work, space.is_durable)
    if backend.plan.enumerator == "recorded":  # its positions have been found already
        find_tiers(backend, work)
    else:
        with forecaster.watching():
            find_tiers(backend, work, forecaster.add_tier)
    return solve_tiers(backend, work)


def find_tiers(
    backend: Backend, work: Work, after: Callable[[int, int, bool], None] = lambda *tier: None
) -> None:
    work.begin("finding positions")
    waiting, span, found = backend.find_roots(), 1, 0
    while waiting:
        low, work.positions = min(waiting), found
        high = min(low + span, 2**63) - 1
        if group := backend.find(low, high):
            waiting = {tier for tier in waiting | group.leads_to if tier > high}
            work.positions = found = found + group.size
            after(low, group.size, not waiting)
        if ENUMERATORS[backend.plan.enumerator].merges_tiers:
            span = 2 * span if group and group.size < _SMALL_TIER else max(span // 4, 1)


def solve_tiers(backend: Backend, work: Work) -> Table:
    table = backend.table()
    work.begin("solving", len(table))
    for number in reversed(range(len(table.tiers))):
        backend.solve(number)
    return table


def renumber(tiers: list[Tier]) -> list[Tier]:
    """Change their `leads_to` from the game's own numbers to places in this list."""
    lows = [tier.low for tier in tiers]
    for tier in tiers:
        tier.leads_to = {bisect.bisect_right(lows, reached) - 1 for reached in tier.leads_to}
    return tiers


class TierSolvers:
    """A table, and the plan's solvers for its tiers. Each process that does the work has one."""

    def __init__(
        self, plan: Plan, space: Workspace, tiers: list[Tier], boxes: set[int], accuracy: Accuracy
    ) -> None:
        stepper = space.stepper
        space.work.require(400 * len(boxes))
        solver = solver_of(plan, (ends := Ends(stepper.boxes, boxes)).has_rewards)
        self.table = table = Table(stepper.codec, solver.values_type(ends.payoffs), tiers)
        table.has_rewards = ends.has_rewards
        table.payoffs_are_wins = (
            table.has_chance and not ends.has_rewards and are_wins(ends.payoffs)
        )
        table.rules = stepper.rules if isinstance(stepper, CompiledStepper) else None
        self.backward = backward = BackwardPass(space, table, ends)
        self._sweep, self._for_cycles = Sweep(backward, accuracy), solver(backward, accuracy)

    def solve(self, number: int, rows: slice | None = None) -> Tier:
        """Of a tier that no move stays in, it may solve just some rows."""
        tier = self.table.tiers[number]
        self.table.values.make_room(self.table.tiers[later] for later in tier.leads_to)
        if rows is not None:
            tier = Tier(tier.low, Part(tier.index, rows), tier.leads_to)
        (self._for_cycles if number in tier.leads_to else self._sweep).solve(tier)
        return tier

    def forget(self, number: int) -> None:
        """A tier's columns have moved to a file."""
        self.backward.lookup.forget(number)
