"""The `workdir` and `cluster` of `solve`."""

import shutil
import tempfile
import weakref
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.files import DiskFullError
from zermelo.formats.solution_file.identity import Identity
from zermelo.graphs.game import GraphGame
from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.model.game import Game
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.solvers.external.cluster.address import Address
from zermelo.solvers.external.disk.checkpoints import Stamp
from zermelo.solvers.external.disk.job import Job, solve_in_pieces
from zermelo.solvers.external.disk.tasks import digest
from zermelo.solvers.external.disk.worker import Executor, LocalExecutor
from zermelo.solvers.methods.tier_solver import Accuracy
from zermelo.solvers.plan import Plan
from zermelo.steppers.compiled import NotCompiledError
from zermelo.store.solved import Solved


class Workdir(NamedTuple):
    directory: Path | None  # None for a temporary one
    cluster: Address | None
    threads: int | None
    identity: Identity

    @classmethod
    def of(
        cls,
        game: Game,
        identity: Identity,
        directory: Path | None,
        cluster: object,
        threads: int | None,
    ) -> "Workdir":
        address = None if cluster is None else Address.read(cluster)
        if isinstance(game, GraphGame):
            raise ZermeloError(
                "--workdir and --cluster are for rules. A graph is solved in memory."
            )
        if directory is None and address and not address.workers:
            raise ZermeloError("--cluster needs a --workdir, on storage that every worker sees.")
        return cls(directory, address, threads, identity)

    def solve(self, plan: Plan, rules: Rules, accuracy: Accuracy, work: Work) -> Solved:
        known, options = self.identity.entry, _options(rules, accuracy)
        parameters = (f"{name}={text}" for name, text in known["parameters"].items())
        title = " ".join([known["name"], *parameters, *options])
        stamp = Stamp(title, digest(self.identity.fingerprint, options))
        directory = self.directory or Path(tempfile.mkdtemp(prefix="zermelo-"))
        if self.directory is None:  # the solution reads from it, and holds the rules
            weakref.finalize(rules, shutil.rmtree, directory, ignore_errors=True)
        job = Job(plan, rules, accuracy, stamp, self.identity.opaque is not None)
        try:
            return solve_in_pieces(job, directory, partial(self._executor, work), work)
        except NotCompiledError as error:
            raise ZermeloError(
                f"Only compiled rules can use --workdir or --cluster. {error}"
            ) from None
        except DiskFullError as error:  # once the work has begun, its backend words this
            raise ResourceError(f"{error} It needs at least 1 MiB more to begin.") from None
        finally:
            work.detail = ""

    def _executor(self, work: Work) -> AbstractContextManager[Executor]:
        if self.cluster is None:
            return nullcontext(LocalExecutor())
        from zermelo.solvers.external.cluster.connection import connected

        return connected(self.cluster, self.threads, work)


def _options(rules: Rules, accuracy: Accuracy) -> list[str]:
    """Those that change what is stored."""
    plain = Rules(rules.game, rules.symmetric)
    options = ["--no-symmetry"] * (rules.defines("canonical") and not rules.symmetric)
    options += ["--no-hooks"] * (plain.dense and not rules.dense)
    if rules.start != plain.start:
        options.append(f"--position {rules.show(rules.start)!r}")
    return options + [f"--tolerance {accuracy.tolerance!r}"] * rules.has_chance
