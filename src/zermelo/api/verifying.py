"""`verify`. With `interpreted`, it imports no compiler and no solver."""

import time
from contextlib import suppress
from dataclasses import replace

from zermelo.api.solution import Solution
from zermelo.checks.witness import witness_of
from zermelo.model.errors import VerificationError, ZermeloError
from zermelo.model.rules import Rules
from zermelo.proof.replay import Comparison, compare_engines, replay_all
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import CutShortError, Work, with_fewer_threads_if_need_be
from zermelo.store.sampling import spread_positions
from zermelo.store.table import Table

LEAST_REPLAY = 2.0  # seconds


def verify(
    solution: Solution,
    *,
    trust: bool = False,
    interpreted: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: ProgressOption = False,
) -> None:
    """Prove every value and distance from the rules, with no reliance on symmetry or hooks.

    `trust` takes `canonical` as given, which is quicker. `interpreted` uses no compiled code, which
    is much slower. Afterwards `solution.trusted` lists what this proof has left unproved.

    Raises VerificationError, naming a position, if the solution is wrong.
    """
    if not isinstance(solution, Solution):
        raise ZermeloError(f"verify() needs a Solution, not a {type(solution).__name__}.")
    table, rules = solution.core.table, solution.core.rules

    def job(work: Work) -> None:
        with witness_of(rules, work) as witness, rules.watched(work.advance):
            if interpreted:
                replay_all(table, rules, bool(trust), work.threads, work)
            else:
                _verify_compiled(table, rules, rules.symmetric and not trust, work)
            if witness:
                witness.check(spread_positions(table))
            trusted = ["canonical"] * bool(trust and rules.symmetric)
            trusted += witness.trusted if witness else []
            solution.core = replace(solution.core, trusted=tuple(trusted))

    with reporting(progress) as report:
        with_fewer_threads_if_need_be(job, threads, memory, report)


def _verify_compiled(table: Table, rules: Rules, with_symmetry: bool, work: Work) -> None:
    """Then Python replays as much of that proof as it can in the same time."""
    from zermelo.api import solving
    from zermelo.proof.certificate import UnprovedError, check_certificate
    from zermelo.solvers.proving.symmetry import SymmetryProof
    from zermelo.steppers.compiled import CompiledStepper
    from zermelo.steppers.dense import DenseStepper
    from zermelo.steppers.for_codec import stepper_for

    work.begin("preparing to verify")
    began, stepper = time.monotonic(), stepper_for(rules, table.codec, work)
    comparisons: list[Comparison] = []
    if isinstance(stepper, CompiledStepper | DenseStepper):
        comparisons.append(stepper.disagreements)
    try:
        check_certificate(table, rules, stepper, work)
    except UnprovedError as error:
        raise VerificationError(*error.args) from None
    symmetry = SymmetryProof(table, rules, solving.SMALL_GAME, work)
    if with_symmetry:
        symmetry.in_full()
    now = time.monotonic()
    deadline = now + max(now - began, LEAST_REPLAY)
    with suppress(CutShortError), work.until(lambda: time.monotonic() > deadline):
        if comparisons:
            compare_engines(table, rules, comparisons + symmetry.comparisons, work)
        if symmetry.ran_compiled:
            replay_all(table, rules, False, 1, work)
