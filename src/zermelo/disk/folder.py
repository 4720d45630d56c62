"""Taking a work directory into use."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from zermelo.disk.shelf import FOLDER, Shelf, Stamp
from zermelo.formats.files import explained
from zermelo.model.errors import ZermeloError
from zermelo.runtime.work import Work


@contextmanager
def claimed(directory: Path, stamp: Stamp, work: Work) -> Iterator[tuple[Shelf, Any]]:
    """Its shelf, locked and with only sound pieces, and the layout that they were made with."""
    shelf = Shelf(directory.resolve() / FOLDER, stamp)
    with explained(shelf.folder):
        shelf.folder.mkdir(parents=True, exist_ok=True)
        lock = (shelf.folder / "lock").open("ab")
    with lock:
        if not _lock(lock):
            raise ZermeloError(
                f"{directory} is in use by another zermelo. Wait for it, or use another --workdir."
            )
        yield shelf, _tidy(shelf, directory, work)


def _lock(file: IO[bytes]) -> bool:
    """The system lets go of it when the process ends, however that is."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in (errno.EAGAIN, errno.EACCES):
            raise ZermeloError(f"Cannot lock {file.name}. {error.strerror}.") from None
        return False
    return True


def _tidy(shelf: Shelf, directory: Path, work: Work) -> Any:
    work.begin("checking the work so far")
    damaged, layout = [], None
    for name, piece in shelf.sound_pieces():
        work.advance()
        if piece is None:
            damaged.append(name)
        elif (theirs := Stamp(*piece.directory["stamp"])).job != shelf.stamp.job:
            is_same = theirs.title == shelf.stamp.title
            other = "with other rules" if is_same else f"and this is {shelf.stamp.title}"
            raise ZermeloError(
                f"{directory} holds the work on {theirs.title}, {other}. Use another --workdir, "
                f"or delete {shelf.folder}."
            )
        elif name == piece.directory.get("name") == "layout":
            layout = piece.directory["layout"]
    for name in damaged:
        shelf.discard(name)
    shelf.discard_drafts()
    return layout
