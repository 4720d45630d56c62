"""A table whose arrays are in pieces."""

from typing import Any

from zermelo.formats.solution_file import series, tables
from zermelo.solvers.driver import TierSolvers, renumber
from zermelo.solvers.external.disk.checkpoints import CheckpointStore
from zermelo.solvers.external.disk.tasks import Solve, solving
from zermelo.solvers.methods.cycles.passer import Passer
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan
from zermelo.store.joined import JoinedColumn, JoinedKeys
from zermelo.store.tier import MoverCounts, Tier
from zermelo.store.workspace import Workspace


class Catalogue:
    """Once every position is found. It gives the solvers each tier's columns as they are needed."""

    def __init__(
        self, plan: Plan, space: Workspace, accuracy: Accuracy, store: CheckpointStore
    ) -> None:
        self._store, self._work, stepper = store, space.work, space.stepper
        listed = store.open("table").directory
        tiers = [found_tier(store, names, stepper.codec.words) for names in listed["tiers"]]
        boxes = {stepper.boxes.box(series.text_number(text)) for text in listed["payoffs"]}
        self._solvers = TierSolvers(plan, space, renumber(tiers), boxes, accuracy)
        self.table = self._solvers.table
        self.tasks = [solving(n, t.low, len(t.index), n in t.leads_to) for n, t in enumerate(tiers)]
        self._unread = len(tiers)  # the tiers before this one have no columns yet

    def solve(self, task: Solve) -> None:
        self.read_columns(task.number + 1)
        tier, work = self.table.tiers[task.number], self._work
        is_whole = task.stop - task.start == len(tier.index)
        solved = self._solvers.solve(
            task.number, None if is_whole else slice(task.start, task.stop)
        )
        with self._store.writing(task.name) as (writer, directory):
            directory.update(tables.write_columns(writer, solved, work))
            directory.update(counts=solved.counts, longest=solved.longest)
            directory.update(leads_to=sorted(solved.leads_to))
        tier.columns.clear()
        tier.stored = None
        self._solvers.forget(task.number)

    def passer(self, task: Solve) -> Passer:
        """For the jobs that another process has cut the task into."""
        self.read_columns(task.number + 1)
        self._solvers.backward.lookup.close()
        return Passer(self._solvers.backward, self.table.tiers[task.number])

    def read_columns(self, first: int) -> None:
        """Of this tier and all later ones, which must be solved."""
        for number in reversed(range(first, self._unread)):
            tier = self.table.tiers[number]
            pieces = [self._store.open(task.name) for task in self.tasks[number]]
            facts = [piece.directory for piece in pieces]
            for name in facts[0]["columns"]:
                parts = [series.StoredArray(p, p.directory["columns"][name]) for p in pieces]
                tier.columns[name] = JoinedColumn(parts) if len(parts) > 1 else parts[0]
            tier.stored = tables.read_stored(pieces[0], facts[0])
            tier.counts = MoverCounts(*map(sum, zip(*(fact["counts"] for fact in facts))))
            tier.longest = max(fact["longest"] for fact in facts)
            tier.leads_to.update(*(fact["leads_to"] for fact in facts))
            self._solvers.forget(number)
            self._unread = number


def found_tier(store: CheckpointStore, names: list[str], words: int) -> Tier:
    """A tier without its columns, from its pieces of keys."""
    pieces = map(store.open, names)
    parts = [tables.read_tier(piece, piece.directory["tier"], words) for piece in pieces]
    indexes: Any = [part.index for part in parts]
    index = JoinedKeys(indexes) if len(parts) > 1 else indexes[0]
    return Tier(parts[0].low, index, set().union(*(part.leads_to for part in parts)))
