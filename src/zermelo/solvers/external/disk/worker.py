"""Whoever makes pieces: this process, or a cluster's worker."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.solvers.external.disk.catalogue import Catalogue
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.finding import Finder
from zermelo.solvers.external.disk.tasks import Call, Find, Solve
from zermelo.solvers.external.disk.workspace import DiskWorkspace
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan, compiled_stepper
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper

Task = Find | Solve | Call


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


class OtherRulesError(ZermeloError):
    """The workers' rules, which their hash could not vouch for, disagree with those here."""


class Executor(Protocol):
    @property
    def size(self) -> int:
        """How many tasks it does at once."""

    def run(self, worker: "Worker", tasks: list[Task]) -> Iterator[tuple[Task, Any]]:
        """Each task and its result, as they end. It raises only once none is running."""


class Worker:
    def __init__(self, spec: JobSpec, stepper: CompiledStepper | DenseStepper, work: Work) -> None:
        self.spec, self.stepper, self._work = spec, stepper, work
        self.space = DiskWorkspace(stepper, work, spec.store)
        self._finder = Finder(spec.plan, self.space, spec.store)
        self._hosts: dict[Find | Solve, object] = {}  # of the last task that it had a Call for

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.spec.plan, self.space, self.spec.accuracy, self.spec.store)

    def make(self, task: Task) -> Any:
        """False if a Find must be cut up in another way."""
        if isinstance(task, Call):
            return self._call(task)
        self._hosts.clear()
        with self.space.doing(task):
            if isinstance(task, Find):
                return self._finder.find(task)
            self.catalogue.solve(task)
        return True

    def _call(self, call: Call) -> tuple[list[Any], int, bool]:
        """The jobs' results, how many positions they got through, and whether they are in doubt."""
        if (task := call.task) not in self._hosts:
            self._hosts.clear()
            self._hosts[task] = (
                self.space if isinstance(task, Find) else self.catalogue.passer(task)
            )
        results = self.space.map(call.function, self._hosts[task], call.jobs)
        return results, self._work.positions, self.spec.store.in_doubt


class LocalExecutor:
    """The executor that is this process's threads, all on one task at a time."""

    size = 1

    def run(self, worker: Worker, tasks: list[Task]) -> Iterator[tuple[Task, Any]]:
        for task in tasks:
            yield task, (is_done := worker.make(task))
            if not is_done:
                return
