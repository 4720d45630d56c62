"""A solve as the user gets it: with tests of the rules, and a proof of their symmetry."""

import time
from dataclasses import replace

from zermelo.checks.growth import endless_field
from zermelo.checks.quick import check_quickly
from zermelo.checks.witness import Witness, witness_of
from zermelo.games import is_built_in
from zermelo.graphs.game import GraphGame
from zermelo.model.errors import ResourceError
from zermelo.model.rules import Rules
from zermelo.proof.lifting import NotStoredError
from zermelo.runtime.work import Work
from zermelo.solvers.advice import if_out_of_memory, other_ways
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.proving import tables
from zermelo.solvers.proving.symmetry import SymmetryProof
from zermelo.solvers.size import check_tables
from zermelo.solvers.solving import Request, solve_rules
from zermelo.store.sampling import spread_positions
from zermelo.store.solved import Solved


def solve_checked(rules: Rules, request: Request, work: Work) -> Solved:
    """Raises VerificationError for a fault in the rules that could make the answer wrong."""
    on_disk = request.workdir is not None
    may_spill = not on_disk and (rules.tiered or not rules.has_chance)
    work.advice = if_out_of_memory(rules, on_disk) + other_ways(rules, may_spill)
    work.begin("finding positions")
    work.advance()
    check_tables(rules, work, on_disk)  # what cannot fit is refused first
    with witness_of(rules, work) as witness:
        if not isinstance(rules.game, GraphGame):
            check_quickly(rules)
        if witness:
            witness.check(hurry=True)
            if message := endless_field(rules):
                raise ResourceError(message)
        began = time.monotonic()
        solved = solve_rules(rules, work, request, witness)
        seconds = time.monotonic() - began
        return _tested(solved, witness, rules.trust, seconds, work, request)


def proved(solved: Solved, work: Work) -> Solved:
    """A table that was stored earlier, proved as far as a new one would be. Raises StaleError."""
    rules, began = solved.rules, time.monotonic()
    with witness_of(rules, work) as witness:
        with rules.watched(work.advance):
            tables.prove(solved.table, rules, work)
        seconds = time.monotonic() - began
        solved = replace(solved, trusted=("canonical",) * rules.symmetric)
        return _tested(solved, witness, is_built_in(rules.game), seconds, work)


def _tested(
    solved: Solved,
    witness: Witness | None,
    trust: bool,
    seconds: float,
    work: Work,
    request: Request | None = None,
) -> Solved:
    """The checks after a solve. A large symmetry gets `seconds`. What is unproved is `trusted`."""
    if witness:
        witness.check(spread_positions(solved.table))
    if solved.rules.symmetric and not trust:
        solved = with_symmetry_proved(solved, seconds, work, request)
    if witness:
        witness.check()
        solved = replace(solved, trusted=(*solved.trusted, *witness.trusted))
    return solved


def with_symmetry_proved(
    solved: Solved, seconds: float, work: Work, request: Request | None = None
) -> Solved:
    """In full if the game is small, and else as far as it can be in so many seconds."""
    rules, proof = solved.rules, SymmetryProof(solved.table, solved.rules, work)
    try:
        with rules.watched(work.advance):
            if not proof.if_small():
                return replace(solved, start_is_proved=proof.in_part(seconds))
    except NotStoredError as error:
        again = (
            request._replace(workdir=None, layout=None)
            if request
            else Request(Accuracy(exact=solved.fractions))
        )
        return solve_rules(rules.unreduced(), work, again).with_note(
            f"{rules.at('canonical', error.position)} gives a representative that the solver had "
            "not met, so the game was solved again without symmetry. To save that, give all "
            "equivalent positions one representative."
        )
    return replace(solved, trusted=tuple(name for name in solved.trusted if name != "canonical"))
