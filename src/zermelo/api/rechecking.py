"""Proving a solution file again, perhaps for rules that have been edited since it was saved."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zermelo.api.loading import open_solution
from zermelo.api.solution import Solution
from zermelo.api.verifying import verify, verify_proof
from zermelo.formats.outputs import SOLUTION
from zermelo.formats.solution_file.file import write_proof
from zermelo.model.errors import VerificationError
from zermelo.runtime.progress import working
from zermelo.store.proof import Proof


class Rechecked(NamedTuple):
    name: str
    parameters: Sequence[str]
    solution: Solution
    same_rules: bool  # whether the file has the hash of these rules
    stamped: bool  # whether it had not, and is now marked as theirs


class RecheckedProof(NamedTuple):
    name: str
    parameters: Sequence[str]
    proof: Proof
    same_rules: bool
    stamped: bool
    trusted: Sequence[str]


def recheck(
    path: Path,
    game: str | None,
    parameters: Sequence[str],
    stamp: bool,
    job: Mapping[str, Any],
    proof: Mapping[str, bool],
) -> Rechecked | RecheckedProof:
    """Raises VerificationError. `proof` and `job` hold keywords for `verify`."""
    opened = open_solution(path, game, parameters)
    opened.file.reader.check_every_byte()
    stamped = stamp and not opened.matches
    if opened.file.is_proof:
        found, trusted = verify_proof(
            opened.file.open_proof(opened.game), proof["interpreted"], job
        )
        if stamped:
            with working(**job) as work, SOLUTION.writing(path) as target:
                write_proof(target, found, opened.identity, work)
        name, parameters = opened.file.name, opened.file.parameters(parameters)
        return RecheckedProof(name, parameters, found, opened.matches, stamped, trusted)
    solution = opened.unchecked()
    try:
        verify(solution, **proof, **job)
    except VerificationError as error:
        if opened.matches and not opened.identity.opaque:
            raise
        raise VerificationError(
            f"{path} was made from other rules, and is not right for these. {error}"
        ) from error
    if stamped:
        solution.save(path, **job)
    file = opened.file
    return Rechecked(file.name, file.parameters(parameters), solution, opened.matches, stamped)
