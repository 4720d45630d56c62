"""Whoever makes pieces: this process, or a cluster's worker."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.solvers.external.disk.catalogue import Catalogue
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.finding import Finder
from zermelo.solvers.external.disk.tasks import Find, Solve
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan, compiled_stepper
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper

Task = Find | Solve


class JobSpec(NamedTuple):
    """All that another process needs, to make the same pieces."""

    plan: Plan
    game: Game
    symmetry: bool
    trust: bool
    start: Position
    layout: Layout | None  # None for dense tables
    accuracy: Accuracy
    store: CheckpointStore

    def stepper(self, work: Work) -> CompiledStepper | DenseStepper:
        rules = Rules(self.game, self.symmetry, self.start, self.layout is None, self.trust)
        return compiled_stepper(self.plan, rules, work, self.layout)


class WorkerError(ZermeloError):
    """The executor failed, through no fault of the rules or of the pieces."""


class Executor(Protocol):
    @property
    def size(self) -> int:
        """How many tasks it does at once."""

    def run(self, worker: "Worker", tasks: list[Task]) -> Iterator[tuple[Task, bool]]:
        """Each task and its result, as they end. It raises only once none is running."""


class Worker:
    def __init__(self, spec: JobSpec, stepper: CompiledStepper | DenseStepper, work: Work) -> None:
        self.spec, self.stepper, self._work = spec, stepper, work
        self._finder = Finder(spec.plan, stepper, spec.store, work)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(
            self.spec.plan, self.stepper, self.spec.accuracy, self.spec.store, self._work
        )

    def make(self, task: Task) -> bool:
        """False if a Find must be cut up in another way."""
        if isinstance(task, Find):
            return self._finder.find(task)
        self.catalogue.solve(task)
        return True


class LocalExecutor:
    """The executor that is this process's threads, all on one task at a time."""

    size = 1

    def run(self, worker: Worker, tasks: list[Task]) -> Iterator[tuple[Task, bool]]:
        for task in tasks:
            yield task, (is_done := worker.make(task))
            if not is_done:
                return
