"""Solving a game in a work directory, from the start or from wherever it stopped."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from zermelo.formats.files import DiskFullError
from zermelo.formats.solution_file import codecs
from zermelo.keys.codec import NoKeyError
from zermelo.keys.layout import Layout
from zermelo.keys.widening import Rekey, with_room
from zermelo.model.errors import (
    DamageError,
    ResourceError,
    StaleError,
    UnsteadyRulesError,
    ZermeloError,
)
from zermelo.model.rules import Rules
from zermelo.proof.referee import missing
from zermelo.runtime.work import Work
from zermelo.solvers.driver import drive
from zermelo.solvers.external.disk.checkpoints import CheckpointStore, DamagedPieceError, Stamp
from zermelo.solvers.external.disk.folder import claimed, refusal
from zermelo.solvers.external.disk.on_disk import OnDisk
from zermelo.solvers.external.disk.tasks import DOUBT, digest
from zermelo.solvers.external.disk.worker import (
    Executor,
    JobSpec,
    LocalExecutor,
    OtherRulesError,
    Worker,
    WorkerError,
)
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan, compiled_stepper
from zermelo.solvers.proving import tables
from zermelo.store.solved import Solved

VERSION = 1  # of the pieces. Those of another are made again
_MOST_REMAKES = 3


class Job(NamedTuple):
    plan: Plan
    rules: Rules
    accuracy: Accuracy
    stamp: Stamp
    is_opaque: bool  # whether the rules can change while their hash does not


def solve_in_pieces(
    job: Job,
    directory: Path,
    new_executor: Callable[[], AbstractContextManager[Executor]],
    work: Work,
) -> Solved:
    """Raises NotCompiledError.

    Earlier work whose stamp does not settle that it is ours is finished, and then proved. If that
    fails, what was built on it is taken away again.
    """
    claim = claimed(directory, job.stamp, job.is_opaque, job.rules.dense and job.rules.trust, work)
    with claim as (bare, layout), new_executor() as executor:
        earlier = set(bare.names())
        inherits_doubt = bare.in_doubt and bool(earlier)
        try:
            solved, store = _run(job, bare, layout, executor, work)
            if inherits_doubt:
                tables.prove(solved.table, job.rules, work)
        except (WorkerError, DamageError, ResourceError):
            raise
        except (ZermeloError, codecs.UnknownClassError) as error:
            may_be_workers = isinstance(error, UnsteadyRulesError) and bare.has(DOUBT)
            if not inherits_doubt and (may_be_workers or isinstance(error, OtherRulesError)):
                raise _other_rules(job, error, bare, earlier) from error
            if not inherits_doubt and not isinstance(error, StaleError):
                raise
            _keep_only(earlier, bare)
            cause = f" {error}" if isinstance(error, ZermeloError) else ""
            title = (*bare.others, job.stamp)[0].title
            raise refusal(bare, title, f"with other rules.{cause}") from error
        if not inherits_doubt and not isinstance(executor, LocalExecutor) and store.has_doubts():
            try:
                tables.prove(solved.table, job.rules, work)
            except StaleError as error:
                raise _other_rules(job, error, bare, earlier) from error
        return solved


def _other_rules(
    job: Job, error: Exception, store: CheckpointStore, earlier: set[str]
) -> ZermeloError:
    _keep_only(earlier, store)
    return ZermeloError(
        f"The workers' rules are not those that {job.rules.name} has here. {error} Give every "
        "worker the same files and environment, or pass what the rules read as a parameter."
    )


def _keep_only(names: set[str], store: CheckpointStore) -> None:
    for name in set(store.names()) - names:
        store.discard(name)


def _run(
    job: Job, bare: CheckpointStore, stored_layout: Any, executor: Executor, work: Work
) -> tuple[Solved, CheckpointStore]:
    rules, remakes = job.rules, Counter[str]()
    work.begin("compiling")
    layout = None
    if stored_layout is not None and not rules.dense:
        layout = Layout(codecs.entry_shape(stored_layout, codecs.Classes(rules)))
    stepper = compiled_stepper(job.plan, rules, work, layout)

    def attempt() -> tuple[Solved, CheckpointStore]:
        layout = stepper.codec if isinstance(stepper.codec, Layout) else None
        is_shared = not isinstance(executor, LocalExecutor)
        store = _for_layout(bare, layout)._replace(is_shared=is_shared)
        spec = JobSpec(
            job.plan,
            rules.given,
            rules.symmetric,
            rules.trust,
            rules.start,
            layout,
            job.accuracy,
            store,
        )
        backend = OnDisk(Worker(spec, stepper, work), executor, rules, work)
        try:
            return Solved.by(stepper, rules, drive(backend, rules, work)), store
        except DiskFullError as error:
            raise ResourceError(f"{error} {backend.room_needed()}") from error
        except NoKeyError as error:
            if bare.in_doubt and store.has("table"):  # to begin again would lose another's work
                raise StaleError(str(missing(rules, error.positions[0]))) from None
            raise

    def note_restart(_: Rekey) -> None:
        work.note = (
            "A position needed more bits than expected, so the solve began again. "
            "Define limits() to avoid that."
        )

    while True:
        try:
            return with_room(stepper, attempt, note_restart)
        except DamagedPieceError as error:
            bare.discard(error.name)
            remakes[error.name] += 1
            if remakes[error.name] == _MOST_REMAKES:
                raise DamageError(
                    f"{bare.folder / error.name}.piece is damaged each time that it is made. "
                    "Is the disk sound, and does every worker see the same folder there?"
                ) from None


def _for_layout(bare: CheckpointStore, layout: Layout | None) -> CheckpointStore:
    """The store, with only the pieces whose keys are of this layout."""
    entry = layout and codecs.shape_entry(layout.shape)
    store = bare._replace(stamp=bare.stamp._replace(keys=digest(VERSION, entry)))
    for name in store.names():
        try:
            store.open(name)
        except DamagedPieceError:
            store.discard(name)
    if not store.has("layout"):
        store.note("layout", layout=entry)
    return store
