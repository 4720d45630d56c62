"""Taking a work directory into use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import filelock

from zermelo.disk.shelf import FOLDER, Shelf, Stamp
from zermelo.formats.files import explained
from zermelo.model.errors import ZermeloError
from zermelo.runtime.work import Work


@contextmanager
def claimed(
    directory: Path, stamp: Stamp, is_opaque: bool, trusts_slot: bool, work: Work
) -> Iterator[tuple[Shelf, Any]]:
    """Its shelf, locked and with only sound pieces, and the layout that they were made with."""
    shelf = Shelf(directory.resolve() / FOLDER, stamp, is_opaque, trusts_slot)
    with explained(shelf.folder):
        shelf.folder.mkdir(parents=True, exist_ok=True)
        lock = (shelf.folder / "lock").open("ab")
    with lock:
        if not _lock(lock):
            raise ZermeloError(
                f"{directory} is in use by another zermelo. Wait for it, or use another --workdir."
            )
        yield _tidy(shelf, work)


def _lock(file: IO[bytes]) -> bool:
    """The system lets go of it when the process ends, however that is."""
    try:
        return filelock.lock_descriptor(file.fileno(), blocking=False)
    except OSError as error:
        raise ZermeloError(f"Cannot lock {file.name}. {error.strerror}.") from None


def refusal(shelf: Shelf, title: str, reason: str) -> ZermeloError:
    return ZermeloError(
        f"{shelf.folder.parent} holds the work on {title}, {reason} Use another --workdir, or "
        f"delete {shelf.folder}."
    )


def _tidy(shelf: Shelf, work: Work) -> tuple[Shelf, Any]:
    """Another hash may be of the same rules, and a proof will tell. Other parameters may not."""
    work.begin("checking the work so far")
    damaged, layout, others, in_doubt = [], None, set(), shelf.in_doubt
    for name, piece in shelf.sound_pieces():
        work.advance()
        if piece is None:
            damaged.append(name)
            continue
        if (theirs := Stamp(*piece.directory["stamp"])).job != shelf.stamp.job:
            if theirs.title.split()[1:] != shelf.stamp.title.split()[1:]:
                raise refusal(shelf, theirs.title, f"and this is {shelf.stamp.title}.")
            others.add(theirs)
        in_doubt |= bool(others or piece.directory.get("doubt"))
        in_doubt |= bool(piece.directory.get("trust")) and not shelf.trusts_slot
        if name == piece.directory.get("name") == "layout":
            layout = piece.directory["layout"]
    for name in damaged:
        shelf.discard(name)
    shelf.discard_drafts()
    return shelf._replace(in_doubt=in_doubt, others=tuple(sorted(others))), layout
