"""The driver: find the positions, then solve each tier, given the later ones."""

from typing import NamedTuple

from zermelo.keys.boxing import distinct_boxes
from zermelo.model.types import are_wins
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate.dense import list_positions
from zermelo.solvers.enumerate.sorting import Reached, reach
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.chance.tiers import ChanceTiers
from zermelo.solvers.methods.minimax import MinimaxTiers
from zermelo.solvers.untiered import solve_untiered
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.graph import GraphStepper
from zermelo.store.index import Consecutive
from zermelo.store.joined import Part
from zermelo.store.table import Table, Tier

AnyStepper = CompiledStepper | DenseStepper | GraphStepper


class Accuracy(NamedTuple):
    """For a game with chance."""

    tolerance: float
    exact_limit: int  # with no more positions, give up early: fractions can take over


_HASTY, _PATIENT = 1e6, 5e10  # arcs to visit in one component; the latter is a minute or two


def solve_table(stepper: AnyStepper, work: Work, accuracy: Accuracy | None = None) -> Table:
    """Every position's value and distance; or, given an accuracy, its bounds."""
    if not isinstance(stepper, GraphStepper) or stepper.is_large:
        work.compile_kernels()
    if isinstance(stepper, CompiledStepper) and not stepper.rules.tiered and accuracy is None:
        return solve_untiered(stepper, work)
    return solve_tiers(stepper, find_positions(stepper, work), accuracy, work)


def solve_tiers(
    stepper: AnyStepper, reached: Reached, accuracy: Accuracy | None, work: Work
) -> Table:
    driver = Driver(stepper, reached, accuracy, work)
    work.begin("solving", len(driver.table))
    for number in reversed(range(len(driver.table.tiers))):
        driver.solve(number)
    return driver.table


class Driver:
    """The backward pass. The tiers' arrays may be in memory or in files."""

    def __init__(
        self, stepper: AnyStepper, reached: Reached, accuracy: Accuracy | None, work: Work
    ) -> None:
        self._backward = backward = BackwardPass(stepper, reached, work)
        self.table = table = backward.table
        self._method: ChanceTiers | MinimaxTiers
        if accuracy:
            table.has_chance, table.payoffs_are_wins = True, are_wins(backward.payoffs)
            patience = _PATIENT if len(table) > accuracy.exact_limit else _HASTY * len(table) ** 0.7
            self._method = ChanceTiers(backward, accuracy.tolerance, patience, work)
        else:
            self._method = MinimaxTiers(backward, work)

    def solve(self, number: int, rows: slice | None = None) -> Tier:
        """A tier, given the later ones. Of one that no move stays in, it may be just a part."""
        tier = self.table.tiers[number]
        self._backward.lookup.prepare(number)
        if rows is not None:
            tier = Tier(tier.low, Part(tier.index, rows), tier.leads_to)
        self._method.solve(tier, has_cycles=number in tier.leads_to)
        return tier

    def forget(self, number: int) -> None:
        """A tier's columns have moved to a file."""
        self._backward.lookup.forget(number)


def find_positions(stepper: AnyStepper, work: Work) -> Reached:
    if isinstance(stepper, DenseStepper):
        return list_positions(stepper, work)
    if isinstance(stepper, CompiledStepper):
        return reach(stepper, work)
    tier = Tier(0, Consecutive(len(stepper.graph.turn)), leads_to={0})
    return Reached([tier], set(distinct_boxes(stepper.graph.payoff).tolist()))
