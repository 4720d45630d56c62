"""The driver: find the positions, then solve each tier, given the later ones."""

from typing import NamedTuple

from zermelo.keys.tickets import distinct_tickets
from zermelo.model.types import are_wins
from zermelo.runtime.work import Work
from zermelo.solvers.chance.tiers import ChanceTiers
from zermelo.solvers.listing import list_positions
from zermelo.solvers.minimax import MinimaxTiers
from zermelo.solvers.reach import Reached, reach
from zermelo.solvers.survey import Survey
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.graph import GraphStepper
from zermelo.store.index import Consecutive
from zermelo.store.table import Table, Tier

AnyStepper = CompiledStepper | DenseStepper | GraphStepper


class Accuracy(NamedTuple):
    """For a game with chance."""

    tolerance: float
    exact_limit: int  # with no more positions, give up early: fractions can take over


_HASTY, _PATIENT = 1e6, 5e10  # arcs to visit in one component; the latter is a minute or two


def solve_table(stepper: AnyStepper, work: Work, accuracy: Accuracy | None = None) -> Table:
    """Every position's value and distance; or, given an accuracy, its bounds."""
    backwards = stepper.backwards() if isinstance(stepper, DenseStepper) and not accuracy else None
    survey = Survey(stepper, _reached(stepper, backwards is not None, work), work)
    table = survey.table
    method: ChanceTiers | MinimaxTiers
    if accuracy:
        table.has_chance, table.payoffs_are_wins = True, are_wins(survey.payoffs)
        patience = _PATIENT if len(table) > accuracy.exact_limit else _HASTY * len(table) ** 0.7
        method = ChanceTiers(survey, accuracy.tolerance, patience, work)
    else:
        method = MinimaxTiers(survey, backwards, work)
    work.begin("solving", len(table))
    for tier in survey.lookup.backwards():
        method.solve(tier, has_cycles=any(table.tiers[number] is tier for number in tier.leads_to))
    if isinstance(backwards, DenseStepper):
        work.note = backwards.note
    return table


def _reached(stepper: AnyStepper, has_unmoves: bool, work: Work) -> Reached:
    if isinstance(stepper, DenseStepper):
        work.compile_kernels()
        return list_positions(stepper, has_unmoves, work)
    if isinstance(stepper, CompiledStepper):
        work.compile_kernels()
        return reach(stepper, work)
    if stepper.is_large:
        work.compile_kernels()
    tier = Tier(0, Consecutive(len(stepper.graph.turn)), leads_to={0})
    return Reached([tier], set(distinct_tickets(stepper.graph.payoff).tolist()))
