"""The `workdir` and `cluster` of `solve`."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from zermelo.formats.files import DiskFullError
from zermelo.formats.games import as_path
from zermelo.formats.solution_file.identity import Identity
from zermelo.graphs.game import GraphGame
from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.model.rules import Rules
from zermelo.proof.sample import replay
from zermelo.runtime.work import Work
from zermelo.solvers.driver import Accuracy
from zermelo.solvers.external.cluster.address import Address
from zermelo.steppers.compiled import NotCompiledError
from zermelo.store.table import Table

if TYPE_CHECKING:
    from zermelo.solvers.external.disk.worker import Executor


class Spill(NamedTuple):
    rules: Rules
    directory: Path | None
    cluster: Address | None
    threads: int | None
    title: str
    identity: Identity

    @classmethod
    def of(
        cls,
        rules: Rules,
        identity: Identity,
        workdir: str | PathLike[str] | None,
        cluster: object,
        threads: int | None,
    ) -> "Spill | None":
        if workdir is None and cluster is None:
            return None
        address = None if cluster is None else Address.read(cluster)
        if isinstance(rules.game, GraphGame):
            raise ZermeloError(
                "--workdir and --cluster are for rules. A graph is solved in memory."
            )
        if not rules.tiered:
            raise ZermeloError(
                f"{rules.name} has no tier(), so it cannot be solved in pieces. Add "
                "def tier(self, p), which returns an int that no move lowers and canonical() "
                "keeps: the number of stones placed, say, or minus the number of pieces left."
            )
        if workdir is None and address and not address.workers:
            raise ZermeloError("--cluster needs a --workdir, on storage that every worker sees.")
        directory = None if workdir is None else as_path(workdir, "solve")
        known = identity.entry
        words = [known["name"], *(f"{name}={text}" for name, text in known["parameters"].items())]
        return cls(rules, directory, address, threads, " ".join(words), identity)

    def solve(self, accuracy: Accuracy | None, work: Work) -> tuple[Table, str | None]:
        from zermelo.solvers.external.disk.checkpoints import Stamp
        from zermelo.solvers.external.disk.job import Job, solve_in_pieces
        from zermelo.solvers.external.disk.tasks import digest
        from zermelo.solvers.proving.stored import prove

        title = " ".join([self.title, *self._options(accuracy)])
        stamp = Stamp(title, digest(self.identity.fingerprint, self._options(accuracy)))
        directory = self.directory or Path(tempfile.mkdtemp(prefix="zermelo-"))
        remove = partial(shutil.rmtree, directory, ignore_errors=True)
        if self.directory is None:  # the solution reads from it, and holds the rules
            weakref.finalize(self.rules, remove)
        job = Job(self.rules, accuracy, stamp, self.identity.opaque is not None, replay, prove)
        try:
            return solve_in_pieces(job, directory, self._executor(work), work)
        except NotCompiledError as error:
            raise ZermeloError(f"Only compiled rules can be solved in pieces. {error}") from None
        except DiskFullError as error:  # once the work has begun, its schedule words this
            raise ResourceError(f"{error} It needs at least 1 MiB more to begin.") from None
        finally:
            work.detail = ""

    def _options(self, accuracy: Accuracy | None) -> list[str]:
        """Those that change what is stored."""
        rules, plain = self.rules, Rules(self.rules.game, self.rules.symmetric)
        options = ["--no-symmetry"] * (rules.defines("canonical") and not rules.symmetric)
        options += ["--no-hooks"] * (plain.dense and not rules.dense)
        if rules.start != plain.start:
            options.append(f"--position {rules.show(rules.start)!r}")
        return options + ([f"--tolerance {accuracy.tolerance!r}"] if accuracy else [])

    def _executor(self, work: Work) -> "Callable[[], AbstractContextManager[Executor]]":
        from zermelo.solvers.external.disk.worker import LocalExecutor

        if self.cluster is None:
            return lambda: nullcontext(LocalExecutor())
        from zermelo.solvers.external.cluster.connection import connected

        return partial(connected, self.cluster, self.threads, work)
