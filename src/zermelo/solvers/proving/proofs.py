"""A search's proof that was stored: checking it, and solving the game that its strategy leaves."""

from contextlib import suppress
from functools import partial

from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.playouts import sample_positions
from zermelo.model.types import PLAYER_NAMES
from zermelo.proof.claims import check_proof, follow_in_python
from zermelo.proof.following import follow_in_batches
from zermelo.runtime.work import Work
from zermelo.solvers.driver import drive
from zermelo.solvers.in_memory import InMemory
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan, make_plan
from zermelo.solvers.size import SMALL_GAME, Size
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.recorder import Recorder
from zermelo.steppers.stepper import Stepper
from zermelo.store.following import FollowingStepper, following
from zermelo.store.proof import Proof
from zermelo.store.solved import Solved


def check_quickly(proof: Proof, work: Work) -> int:
    """With compiled rules, if it is large. Returns the number of nodes."""
    stepper = _compiled(proof, work)
    follow = partial(follow_in_batches, stepper) if stepper else follow_in_python
    return check_proof(proof, follow, work)


def solve_following(proof: Proof, player: int, work: Work) -> Solved:
    """With this player's strategy if it has one that plays to the end, or else with the other's."""
    whole = [strategy for strategy in proof.strategies if strategy.horizon is None]
    if not whole:
        raise ZermeloError("The proof has no strategy that plays to the end.")
    strategy = max(whole, key=lambda one: one.player == player)
    rules, compiled = following(proof, strategy), _compiled(proof, work)
    stepper: Stepper | None = compiled and FollowingStepper(compiled, rules, strategy, work)
    plan = make_plan(rules, Size(), given=Plan("compiled" if stepper else "interpreted"))
    stepper = stepper or Recorder(rules, work).record()
    assert stepper
    table = drive(InMemory(plan, stepper, Accuracy(), work), rules, work)
    note = (
        f"This is a proof. The {PLAYER_NAMES[strategy.player]} player has only its moves, and the "
        "values are those that they guarantee."
    )
    return Solved(
        rules, table, "compiled" if compiled else "interpreted", note, prover=strategy.player
    )


def _compiled(proof: Proof, work: Work) -> CompiledStepper | None:
    rules, codec = proof.rules, proof.codec
    with suppress(NotCompiledError):
        if isinstance(codec, Layout) and proof.nodes > SMALL_GAME // 4:
            whole = [following(proof, one) for one in proof.strategies if one.horizon is None]
            tried = sample_positions(whole[0], 300) if whole else [rules.start]
            stepper = CompiledStepper.tried(rules, codec, tried, work)
            return stepper if stepper.codec == codec else None
    return None
