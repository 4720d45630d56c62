"""Solving a game in a work directory, from the start or from wherever it stopped."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from zermelo.formats.solution_file import codecs
from zermelo.keys.codec import NoKeyError
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import DamageError, ResourceError, StaleError, ZermeloError
from zermelo.model.rules import Rules
from zermelo.proof.referee import missing
from zermelo.runtime.work import Work
from zermelo.solvers.driver import Accuracy
from zermelo.solvers.external.disk.checkpoints import CheckpointStore, DamagedPieceError, Stamp
from zermelo.solvers.external.disk.folder import claimed, refusal
from zermelo.solvers.external.disk.schedule import Schedule
from zermelo.solvers.external.disk.tasks import digest
from zermelo.solvers.external.disk.worker import (
    Executor,
    JobSpec,
    LocalExecutor,
    Worker,
    WorkerError,
)
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.table import Table

VERSION = 1  # of the pieces. Those of another are made again
_MOST_MENDS = 3


class Job(NamedTuple):
    rules: Rules
    accuracy: Accuracy | None
    stamp: Stamp
    is_opaque: bool  # whether the rules can change while their hash does not
    # These raise StaleError if a table is not right for the rules.
    replay: Callable[[Table, Rules, bool, float, float], None]
    prove: Callable[[Table, Rules, Work], None]


def solve_in_pieces(
    job: Job,
    directory: Path,
    new_executor: Callable[[], AbstractContextManager[Executor]],
    work: Work,
) -> tuple[Table, str | None]:
    """The table, and the stepper's note. Raises NotCompiledError.

    Earlier work whose stamp does not settle that it is ours is finished, and then proved. If that
    fails, what was built on it is taken away again.
    """
    claim = claimed(directory, job.stamp, job.is_opaque, job.rules.dense and job.rules.trust, work)
    with claim as (bare, layout), new_executor() as executor:
        earlier = set(bare.names())
        inherits_doubt = bare.in_doubt and bool(earlier)
        try:
            table, note, store = _run(job, bare, layout, executor, work)
            if inherits_doubt:
                job.prove(table, job.rules, work)
        except (WorkerError, DamageError, ResourceError):
            raise
        except (ZermeloError, codecs.UnknownClassError) as error:
            if not inherits_doubt and not isinstance(error, StaleError):
                raise
            _keep_only(earlier, bare)
            cause = f" {error}" if isinstance(error, ZermeloError) else ""
            title = (*bare.others, job.stamp)[0].title
            raise refusal(bare, title, f"with other rules.{cause}") from error
        if not inherits_doubt and not isinstance(executor, LocalExecutor) and store.has_doubts():
            _prove_workers(job, table, bare, earlier, work)
        return table, note


def _prove_workers(
    job: Job, table: Table, store: CheckpointStore, earlier: set[str], work: Work
) -> None:
    try:
        job.prove(table, job.rules, work)
    except StaleError as error:
        _keep_only(earlier, store)
        raise ZermeloError(
            f"The workers' rules are not those that {job.rules.name} has here. {error} Give every "
            "worker the same files and environment, or pass what the rules read as a parameter."
        ) from error


def _keep_only(names: set[str], store: CheckpointStore) -> None:
    for name in set(store.names()) - names:
        store.discard(name)


def _run(
    job: Job, bare: CheckpointStore, stored_layout: Any, executor: Executor, work: Work
) -> tuple[Table, str | None, CheckpointStore]:
    def replay(table: Table, low: float, high: float) -> None:
        job.replay(table, job.rules, bare.in_doubt, low, high)

    rules = job.rules
    stepper, mends = _stepper(rules, stored_layout, work), Counter[str]()
    while True:
        layout = stepper.codec if isinstance(stepper.codec, Layout) else None
        store = _for_layout(bare, layout)._replace(
            is_shared=not isinstance(executor, LocalExecutor)
        )
        spec = JobSpec(
            rules.game, rules.symmetric, rules.trust, rules.start, layout, job.accuracy, store
        )
        try:
            table = Schedule(Worker(spec, stepper, work), executor, replay, work).run()
            return table, stepper.note, store
        except NoKeyError as error:
            assert isinstance(stepper, CompiledStepper)
            if bare.in_doubt and store.has("table"):  # to begin again would lose another's work
                raise StaleError(str(missing(rules, error.positions[0]))) from None
            stepper.relayout(error.positions)
            work.note = "A position outgrew its key, so the work began again. limits() saves that."
        except DamagedPieceError as error:
            store.discard(error.name)
            mends[error.name] += 1
            if mends[error.name] == _MOST_MENDS:
                raise DamageError(
                    f"{store.folder / error.name}.piece is damaged each time that it is made. "
                    "Is the disk sound, and does every worker see the same folder there?"
                ) from None


def _stepper(rules: Rules, stored_layout: Any, work: Work) -> CompiledStepper | DenseStepper:
    work.begin("compiling")
    work.compile_kernels()
    if rules.dense:
        return DenseStepper(DenseCodec(rules), work)
    if stored_layout is None:
        return CompiledStepper.for_examples(rules, [], work)
    classes: Mapping[str, type] = codecs.Classes(rules)
    return CompiledStepper(rules, Layout(codecs.entry_shape(stored_layout, classes)), work)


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
