"""`solve`."""

import math
import numbers
import time
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from os import PathLike
from typing import NamedTuple

from zermelo.api.solution import Solution
from zermelo.checks.quick import check_quickly
from zermelo.checks.witness import Witness, witness_of
from zermelo.formats.games import as_game
from zermelo.formats.solution_file.identity import Identity
from zermelo.games import is_built_in
from zermelo.graphs.game import GraphGame
from zermelo.keys.dense import DenseCodec
from zermelo.model.errors import ZermeloError
from zermelo.model.playouts import guess_arcs
from zermelo.model.rules import GAME_START, Rules
from zermelo.model.types import Position, are_wins
from zermelo.proof.lifting import NotStoredError
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import CutShortError, Work, with_fewer_threads_if_need_be
from zermelo.solvers.advice import other_ways
from zermelo.solvers.dense import check_tables
from zermelo.solvers.driver import Accuracy, solve_table
from zermelo.solvers.enumerate.sorting import reach
from zermelo.solvers.external.workdir import Spill
from zermelo.solvers.methods.chance.exact import TooHardError, solve_exactly
from zermelo.solvers.proving.symmetry import SymmetryProof
from zermelo.solvers.proving.unmoves import check_unmoves
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.dense import DenseStepper
from zermelo.steppers.graph import GraphStepper
from zermelo.steppers.payoffs import possible_payoffs
from zermelo.steppers.recorder import Recorder
from zermelo.store.sampling import spread_positions
from zermelo.store.solved import Engine, Solved
from zermelo.store.table import Table
from zermelo.store.trust import methods_behind

SMALL_GAME = 30_000  # with no more arcs than this, interpreting is quicker than compiling
TOLERANCE = 1e-9
# Games with chance, in positions.
EXACT_FIRST = 500  # so few that fractions are as quick as floats
EXACT_LIMIT = 100_000
_EFFORT_FIRST, _EFFORT_LIMIT = 3e4, 5e6  # in operations on small fractions


def solve(
    game: object,
    *,
    position: Position = GAME_START,
    symmetry: bool = True,
    hooks: bool = True,
    trust: bool = False,
    min_first: bool = False,
    exact: bool = False,
    tolerance: float = TOLERANCE,
    threads: int | None = None,
    memory: int | str | None = None,
    workdir: str | PathLike[str] | None = None,
    cluster: str | None = None,
    progress: ProgressOption = False,
) -> Solution:
    """Find the value of every position that can be reached.

    `game` is a Game, a graph file's path, a networkx graph, or a nested list, whose root is the
    second player's if `min_first`.

    With chance, the bounds at every position are at most `tolerance` apart, or else the solution's
    `note` says that they are not. `exact` gives fractions, if the game is small enough.

    `position` replaces the start. `symmetry=False` ignores `canonical`, and `hooks=False` the
    game's DenseTables. `threads` is every core by default. `memory`, in bytes or as text such as
    "4G", limits the whole process; by default it is most of what is free. `progress` is True, to
    show it on standard error, or a function to call.

    With `workdir`, a game that has `tier` is solved in pieces in that folder, and the same call
    goes on where an earlier one stopped. The solution reads from there. `cluster` has Dask make the
    pieces: it is a scheduler's address, or "local:N" for N processes here.

    The game's symmetry and hooks are proved, as far as that is quick, and the solution's `trusted`
    lists what is left. `trust` takes them as given, as it does for the built-in games by default.

    Raises VerificationError for a fault in the rules that can make the answer wrong.
    """
    if not isinstance(tolerance, numbers.Real) or not 0 < tolerance < math.inf:
        raise ZermeloError(f"The tolerance must be a number above 0, not {tolerance!r}.")

    def job(work: Work) -> Solution:
        work.advice = _advice(rules, spill) + other_ways(rules, spill is None and rules.tiered)
        work.begin("finding positions")
        work.advance()
        check_tables(rules, work, on_disk=spill is not None)  # what cannot fit is refused first
        stored = _checked(rules, spill, bool(exact), float(tolerance), work)
        return Solution(stored, identity)

    with reporting(progress) as report:
        with Work(threads, memory, report) as reading:
            found = as_game(game, "solve", reading, min_first)
        identity = Identity(found)
        rules = Rules(found, symmetry, position, hooks, bool(trust) or is_built_in(found))
        spill = Spill.of(rules, identity, workdir, cluster, threads)
        if isinstance(found, GraphGame) and found.key(rules.start) is None:
            raise ZermeloError(f"The graph has no node {rules.start!r}.")
        return with_fewer_threads_if_need_be(job, threads, memory, report)


def _checked(
    rules: Rules, spill: Spill | None, exact: bool, tolerance: float, work: Work
) -> Solved:
    """The solving, with the tests of the rules before and after it."""
    with witness_of(rules, work) as witness:
        if not isinstance(rules.game, GraphGame):
            check_quickly(rules)
        if witness:
            witness.check(hurry=True)
        began = time.monotonic()
        stored = _stored(_Job(rules, spill, work, witness), exact, tolerance)
        seconds = time.monotonic() - began
        return with_rules_tested(stored, witness, rules.trust, seconds, work, tolerance)


def with_rules_tested(
    stored: Solved,
    witness: Witness | None,
    trust: bool,
    seconds: float,
    work: Work,
    tolerance: float = TOLERANCE,
) -> Solved:
    """What follows a table that took so long to make, or to prove: `trusted` gets what is left."""
    if witness:
        witness.check(spread_positions(stored.table))
    if stored.rules.symmetric and not trust:
        stored = with_symmetry_proved(stored, seconds, work, tolerance)
    if witness:
        witness.check()
        stored = replace(stored, trusted=(*stored.trusted, *witness.trusted))
    return stored


def solve_rules(
    rules: Rules, work: Work, exact: bool = False, effort: float = _EFFORT_LIMIT
) -> Solved:
    """The solving alone, with no checks of the rules or of `canonical`. `effort` limits `exact`."""
    work.advice = _advice(rules, None)
    return _stored(_Job(rules, None, work), exact, TOLERANCE, effort)


def with_symmetry_proved(
    stored: Solved, seconds: float, work: Work, tolerance: float = TOLERANCE
) -> Solved:
    """In full if the game is small, and else as far as it can be in so many seconds."""
    rules, proof = stored.rules, SymmetryProof(stored.table, stored.rules, SMALL_GAME, work)
    try:
        with rules.watched(work.advance):
            if not proof.if_small():
                return replace(stored, start_is_proved=proof.in_part(seconds))
    except NotStoredError as error:
        whole = _stored(_Job(rules.unreduced(), None, work), stored.fractions, tolerance)
        note = (
            f"{rules.at('canonical', error.position)} gives a representative that the solver had "
            "not met, so the game was solved again without symmetry. To save that, give all "
            "equivalent positions one representative."
        )
        return replace(whole, note=f"{whole.note}\n{note}" if whole.note else note)
    return replace(stored, trusted=tuple(name for name in stored.trusted if name != "canonical"))


def _stored(job: "_Job", exact: bool, tolerance: float, effort: float = _EFFORT_LIMIT) -> Solved:
    rules, work = job.rules, job.work
    with rules.watched(work.advance):
        solved = job.with_chance(exact, tolerance, effort) if rules.has_chance else job.solve()
        if not rules.trust:
            check_unmoves(solved.table, rules, work)
    if rules.has_chance and rules.symmetric:  # with the sides swapped, only one payoff may be met
        solved.table.payoffs_are_wins |= are_wins(possible_payoffs(rules.game) or ())
    used = methods_behind(solved.table, rules)
    trusted = tuple(name for name in used if rules.trust or name == "canonical")
    return Solved(rules, *solved, exact, trusted)


class _Solved(NamedTuple):
    table: Table
    engine: Engine
    note: str | None


class _Job:
    """Chooses how the rules run, and with chance, whether to work in floats or in fractions."""

    def __init__(
        self, rules: Rules, spill: Spill | None, work: Work, witness: Witness | None = None
    ) -> None:
        self.spill, self._witness = spill, witness
        self.rules, self.work, self._recorder = rules, work, Recorder(rules, work)
        self._graph = rules.game if isinstance(rules.game, GraphGame) else None

    def solve(self, accuracy: Accuracy | None = None) -> _Solved:
        work, recorder = self.work, self._recorder
        if self.spill:
            table, note = self.spill.solve(accuracy, work)
            return _Solved(table, "compiled", note)
        if self._graph:
            graph = GraphStepper.of(self._graph, work)
            table = solve_table(graph, work, accuracy)
            table.listed = len(self._graph.graph.names) if self._graph.graph.alternating else None
            return _Solved(table, "compiled" if graph.is_large else "interpreted", None)
        codec = DenseCodec(self.rules) if self.rules.dense else None
        if (codec and sum(codec.sizes.values()) > 10 * SMALL_GAME) or self._is_large():
            try:
                stepper = DenseStepper(codec, work) if codec else self._compiled()
                table = solve_table(stepper, work, accuracy)
                engine: Engine = "compiled" if stepper.ran_compiled else "interpreted"
                return _Solved(table, engine, stepper.note)
            except NotCompiledError as error:
                work.note = str(error)
        if self._witness:
            self._witness.room = math.inf
        recorded = recorder.record()
        assert recorded is not None
        return _Solved(solve_table(recorded, work, accuracy), "interpreted", work.note)

    def _is_large(self) -> bool:
        """Where random play leaves little doubt, that saves recording much of the game."""
        if self._recorder.record(SMALL_GAME / 5, SMALL_GAME / 5):
            return False
        if guess_arcs(self.rules) > 1.5 * SMALL_GAME:
            return True
        return self._recorder.record(SMALL_GAME, SMALL_GAME) is None

    def _has_more_than(self, positions: int) -> bool:
        """Compiled rules tell that far sooner. False if they cannot."""
        work = self.work
        if self._recorder.record(SMALL_GAME, positions):
            return False
        with suppress(NotCompiledError, CutShortError):
            if len(self._recorder.numbering) <= positions:
                stepper = self._compiled()
                with work.until(lambda: work.positions > positions):
                    reach(stepper, work)
        return work.positions > positions

    def _compiled(self) -> CompiledStepper:
        known = self._recorder.numbering.positions
        examples = list(islice(known, 0, None, len(known) // 500 + 1))
        return CompiledStepper.for_examples(self.rules, examples, self.work)

    def with_chance(self, exact: bool, tolerance: float, effort: float) -> _Solved:
        if exact:
            return self._in_fractions(EXACT_LIMIT, effort)
        with suppress(TooHardError):
            return self._in_fractions(EXACT_FIRST, _EFFORT_FIRST)
        solved = self.solve(Accuracy(tolerance, EXACT_LIMIT))
        if (gap := solved.table.widest_gap()) <= tolerance:
            return solved
        if len(solved.table) <= EXACT_LIMIT:
            with suppress(TooHardError):
                return self._in_fractions(EXACT_LIMIT, _EFFORT_LIMIT)
        missed = (
            f"The tolerance of {tolerance:g} cannot be reached. The bounds are proved, but at some "
            f"positions they are {gap:.3g} apart. Either play can go round too long, or the "
            "payoffs are too large for floats to be that exact."
        )
        return solved._replace(note=f"{solved.note}\n{missed}" if solved.note else missed)

    def _in_fractions(self, limit: int, effort: float) -> _Solved:
        graph = None
        if self._graph is None:
            if limit and (limit <= EXACT_FIRST or not self._has_more_than(limit)):
                graph = self._recorder.record(20 * limit, limit)
        elif self._graph.size <= limit:
            graph = GraphStepper.of(self._graph, self.work)
        if graph is None:
            raise TooHardError(f"it has more than {limit:,} positions, or {20 * limit:,} arcs")
        return _Solved(solve_exactly(graph, effort, self.work), "interpreted", None)


def _advice(rules: Rules, spill: Spill | None) -> str:
    if isinstance(rules.game, GraphGame):
        return ""
    if spill:
        return " The work so far is kept. If a tier has cycles, it must fit in memory."
    advice = " If the game should be small, look for a field that grows without end."
    if not rules.tiered:
        advice += " A tier() method lets the solver hold far less."
    if not rules.symmetric:
        advice += " Symmetry, through canonical(), cuts the number of positions."
    return advice
