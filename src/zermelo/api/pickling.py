"""A solution is pickled as its game and the bytes of its file, and is opened as that file is."""

import io
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from zermelo.api.loading import Opened
from zermelo.api.solution import Solution
from zermelo.formats.rules_file import files_imported, import_file
from zermelo.formats.solution_file.file import SolutionFile, write_solution
from zermelo.formats.solution_file.identity import Identity
from zermelo.runtime.progress import working
from zermelo.store.solved import Solved


def pickled(solved: Solved, identity: Identity) -> tuple[Any, ...]:
    with working(None, None, False) as work:
        write_solution(data := io.BytesIO(), solved, identity, work)
    game = b"" if identity.entry["kind"] == "graph" else pickle.dumps(solved.rules.given)
    files = {name: path for name, path in files_imported().items() if name.encode() in game}
    return _unpickled, (data.getvalue(), game, files, solved.note)


def _unpickled(data: bytes, game: bytes, files: dict[str, Path], note: str | None) -> Solution:
    """`files` are rules files, whose modules another process cannot find by their names."""
    for name, path in files.items():
        if name not in sys.modules:
            import_file(path)
    file = SolutionFile(Path("The pickled solution"), data)
    solution = Opened.of(file, pickle.loads(game) if game else file.own_game()).solution()
    solution.core, solution.note = replace(solution.core, note=note), note
    return solution
