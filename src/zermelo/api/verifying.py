"""`verify`. With `interpreted`, it imports no compiler and no solver."""

from dataclasses import replace

from zermelo.api.solution import Solution
from zermelo.checks.witness import witness_of
from zermelo.model.errors import ZermeloError
from zermelo.proof.replay import replay_all
from zermelo.runtime.progress import ProgressOption, reporting
from zermelo.runtime.work import Work, with_fewer_threads_if_need_be
from zermelo.store.sampling import spread_positions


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
                from zermelo.solvers.proving.verifying import verify_table

                verify_table(table, rules, rules.symmetric and not trust, work)
            if witness:
                witness.check(spread_positions(table))
            trusted = ["canonical"] * bool(trust and rules.symmetric)
            trusted += witness.trusted if witness else []
            solution.core = replace(solution.core, trusted=tuple(trusted))

    with reporting(progress) as report:
        with_fewer_threads_if_need_be(job, threads, memory, report)
