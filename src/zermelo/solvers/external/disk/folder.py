"""Taking a work directory into use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import filelock

from zermelo.formats.files import explained
from zermelo.model.errors import ZermeloError
from zermelo.runtime.work import Work
from zermelo.solvers.external.disk.checkpoints import FOLDER, CheckpointStore, Stamp


@contextmanager
def claimed(
    directory: Path, stamp: Stamp, is_opaque: bool, trusts_slot: bool, work: Work
) -> Iterator[tuple[CheckpointStore, Any]]:
    """Its store, locked and with only sound pieces, and the layout that they were made with."""
    store = CheckpointStore(directory.resolve() / FOLDER, stamp, is_opaque, trusts_slot)
    with explained(store.folder):
        store.folder.mkdir(parents=True, exist_ok=True)
        lock = (store.folder / "lock").open("ab")
    with lock:
        if not _lock(lock):
            raise ZermeloError(
                f"{directory} is in use by another zermelo. Wait for it, or use another --workdir."
            )
        yield _tidy(store, work)


def _lock(file: IO[bytes]) -> bool:
    """The system lets go of it when the process ends, however that is."""
    try:
        return filelock.lock_descriptor(file.fileno(), blocking=False)
    except OSError as error:
        raise ZermeloError(f"Cannot lock {file.name}. {error.strerror}.") from None


def refusal(store: CheckpointStore, title: str, reason: str) -> ZermeloError:
    return ZermeloError(
        f"{store.folder.parent} holds the work on {title}, {reason} Use another --workdir, or "
        f"delete {store.folder}."
    )


def _tidy(store: CheckpointStore, work: Work) -> tuple[CheckpointStore, Any]:
    """Another hash may be of the same rules, and a proof will tell. Other parameters may not."""
    work.begin("checking the work so far")
    damaged, layout, others, in_doubt = [], None, set(), store.in_doubt
    for name, piece in store.sound_pieces():
        work.advance()
        if piece is None:
            damaged.append(name)
            continue
        if (theirs := Stamp(*piece.directory["stamp"])).job != store.stamp.job:
            if theirs.title.split()[1:] != store.stamp.title.split()[1:]:
                raise refusal(store, theirs.title, f"and this is {store.stamp.title}.")
            others.add(theirs)
        in_doubt |= bool(others or piece.directory.get("doubt"))
        in_doubt |= bool(piece.directory.get("trust")) and not store.trusts_slot
        if name == piece.directory.get("name") == "layout":
            layout = piece.directory["layout"]
    for name in damaged:
        store.discard(name)
    store.discard_drafts()
    return store._replace(in_doubt=in_doubt, others=tuple(sorted(others))), layout
