"""Make a plan and carry it out. If it fails, make another.

Rules that do not compile are interpreted. With chance, fractions and floats back each other up.
"""

import math
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from zermelo.checks.witness import Witness
from zermelo.graphs.game import GraphGame
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.model.types import are_wins
from zermelo.runtime.work import CutShortError, Work
from zermelo.solvers.advice import if_out_of_memory
from zermelo.solvers.driver import drive
from zermelo.solvers.forecast import Forecaster
from zermelo.solvers.in_memory import InMemory, list_positions
from zermelo.solvers.methods.chance.strategy_iteration import TooHardError
from zermelo.solvers.methods.chance.value_iteration import TooSlowError
from zermelo.solvers.methods.scoring import ScoringCycleError
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import (
    FREE,
    GRUNDY,
    IN_FLOATS,
    IN_FRACTIONS,
    Plan,
    compiled_stepper,
    make_plan,
)
from zermelo.solvers.proving.unmoves import check_unmoves
from zermelo.solvers.size import SMALL_GAME, Size, record_if_small
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.graph import GraphStepper
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.steppers.recorder import Recorder
from zermelo.steppers.stepper import Stepper
from zermelo.store.solved import Solved
from zermelo.store.trust import methods_behind

if TYPE_CHECKING:
    from zermelo.solvers.external.workdir import Workdir

_UNASKED_EFFORT = 3e4  # operations on small fractions, where nobody has asked for fractions
_EFFORT_IF_SLOW = 2e5  # and where iteration in floats crawls
_NOT_ON_DISK = "It was solved in memory, since exact fractions do not use --workdir or --cluster."


class Request(NamedTuple):
    accuracy: Accuracy = Accuracy()
    workdir: "Workdir | None" = None
    plan: Plan = FREE
    layout: Layout | None = None  # which an earlier run came to, so the game is not small


def solve_rules(
    rules: Rules, work: Work, request: Request | None = None, witness: Witness | None = None
) -> Solved:
    """The solving alone, with no tests of the rules, and no proof of `canonical`."""
    request = request or Request()
    work.advice = work.advice or if_out_of_memory(rules, on_disk=False)
    with rules.watched(work.advance):
        try:
            solved = _Solve(rules, request, witness, work).run()
        except ScoringCycleError as error:
            raise error.worded(rules, request.plan.solver == GRUNDY.solver) from None
        if not rules.trust:
            check_unmoves(solved.table, rules, work)
    if rules.has_chance and rules.symmetric:  # with the sides swapped, only one payoff may be met
        solved.table.payoffs_are_wins |= are_wins(possible_payoffs(rules.given) or ())
    used = methods_behind(solved.table, rules)
    trusted = tuple(name for name in used if rules.trust or name == "canonical")
    return replace(solved, fractions=request.accuracy.exact, trusted=trusted)


class _Solve:
    def __init__(self, rules: Rules, request: Request, witness: Witness | None, work: Work) -> None:
        self._rules, self._request, self._witness, self._work = rules, request, witness, work
        self._recorder = Recorder(rules, work)  # whatever it has recorded serves every plan
        self._size = Size()

    def run(self) -> Solved:
        rules, (accuracy, workdir, given, layout) = self._rules, self._request
        if rules.has_chance and accuracy.exact:
            return self._attempt(IN_FRACTIONS, accuracy)
        is_compiled_anyway = given.stepper == "compiled" or (workdir and not rules.has_chance)
        if not (is_compiled_anyway or layout):
            self._size = record_if_small(rules, self._recorder)
        if not rules.has_chance:
            return self._attempt(given, accuracy)
        if given.solver:  # so no other will take over
            return self._with_note(self._attempt(given, accuracy._replace(may_give_up=False)))
        return self._with_chance(given, accuracy)

    def _with_chance(self, given: Plan, accuracy: Accuracy) -> Solved:
        """Floats take over if fractions grow too long, and fractions if floats are too slow."""
        patient = accuracy._replace(may_give_up=False)
        if self._request.workdir:  # another process may do the work
            accuracy = patient
        try:
            solved = self._attempt(given, accuracy._replace(effort=_UNASKED_EFFORT))
        except TooHardError:
            solved = self._attempt(given._replace(solver=IN_FLOATS.solver), patient)
        except TooSlowError:
            try:
                return self._attempt(IN_FRACTIONS, accuracy._replace(effort=_EFFORT_IF_SLOW))
            except TooHardError:
                solved = self._attempt(given._replace(solver=IN_FLOATS.solver), patient)
        if solved.table.widest_gap() <= accuracy.tolerance:
            return solved
        if len(solved.table) <= accuracy.most_in_fractions:
            with suppress(TooHardError):
                return self._attempt(IN_FRACTIONS, accuracy)
        return self._with_note(solved)

    def _attempt(self, given: Plan, accuracy: Accuracy) -> Solved:
        rules, work, workdir = self._rules, self._work, self._request.workdir
        plan = make_plan(rules, self._size, workdir is not None, given)
        if workdir and plan.stepper == "compiled":
            return workdir.solve(plan, rules, accuracy, work)
        try:
            stepper = self._stepper(plan, accuracy)
            table = drive(InMemory(plan, stepper, accuracy, work), rules, work)
        except NotCompiledError as error:
            work.note = str(error)
        else:
            if isinstance(game := rules.game, GraphGame) and game.graph.alternating:
                table.listed = len(game.graph.names)
            solved = Solved.by(stepper, rules, table)
            return solved.with_note(_NOT_ON_DISK) if workdir else solved
        return replace(
            self._attempt(plan._replace(stepper="interpreted"), accuracy), note=work.note
        )

    def _stepper(self, plan: Plan, accuracy: Accuracy) -> Stepper:
        rules, work, recorder = self._rules, self._work, self._recorder
        if plan.stepper == "compiled":
            return compiled_stepper(
                plan, rules, work, examples=recorder.examples(), least=self._request.layout
            )
        most = accuracy.most_in_fractions if plan.solver == IN_FRACTIONS.solver else math.inf
        if isinstance(rules.game, GraphGame):
            graph = GraphStepper.of(rules.game, work) if rules.game.size <= most else None
        elif most < math.inf:
            graph = None if self._has_more_than(most) else recorder.record(20 * most, most)
        else:
            if self._witness:
                self._witness.room = math.inf  # the recorder keeps every position anyway
            with Forecaster(plan, rules, None, work).watching():
                graph = recorder.record()
        if graph is None:
            raise TooHardError(f"it has more than {most:,} positions, or {20 * most:,} arcs")
        return graph

    def _has_more_than(self, positions: float) -> bool:
        """Compiled rules tell that far sooner. False if they cannot."""
        work, recorder = self._work, self._recorder
        if recorder.record(SMALL_GAME, positions):
            return False
        with suppress(NotCompiledError, CutShortError):
            if len(recorder.numbering) <= positions:
                stepper = CompiledStepper.for_examples(self._rules, recorder.examples(), work)
                with work.until(lambda: work.positions > positions):
                    list_positions(stepper, work)
        return work.positions > positions

    def _with_note(self, solved: Solved) -> Solved:
        tolerance = self._request.accuracy.tolerance
        if (gap := solved.table.widest_gap()) <= tolerance:
            return solved
        return solved.with_note(
            f"The tolerance of {tolerance:g} was not reached. The bounds are proved, but at some "
            f"positions they are {gap:.3g} apart. Either play can go round too long, or the "
            "payoffs are too large for floats to be that exact."
        )
