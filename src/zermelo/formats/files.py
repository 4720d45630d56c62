"""Writing a file so that it is either whole or as it was before."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from zermelo.formats import held
from zermelo.model.errors import ResourceError, ZermeloError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_unfinished: set[Path] = set()


class DiskFullError(ResourceError):
    """There was no room for a file."""


@contextmanager
def replacing(path: Path, is_precious: bool = True) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error."""
    with explained(path):
        if _is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))  # a link stays a link
        with _draft(target) as draft:
            with draft.open("wb") as file:
                yield file
                file.flush()
                if is_precious:  # or else a power cut may leave it damaged
                    os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            try:
                draft.replace(target)
            except PermissionError:  # Windows will not replace a file that is open
                held.let_go_of(target)
                draft.replace(target)


def check_writable(path: Path) -> None:
    """Raise now what `replacing` would raise at its start, and change nothing."""
    with explained(path):
        if not _is_stream(path):
            with _draft(Path(os.path.realpath(path))):
                pass


def discard_unfinished() -> None:
    """Remove the files still being written, for a process that is about to stop abruptly."""
    for draft in list(_unfinished):
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written to, never replaced."""
    return path.is_fifo() or path.is_char_device()


def _is_imported(path: Path) -> bool:
    """Whether it is the source of a module that has run, such as one that the rules import."""
    if path.suffix.lower() != ".py" or not path.exists():
        return False
    for module in list(sys.modules.values()):
        with suppress(OSError, TypeError, KeyError):  # not every module has a file
            if path.samefile(vars(module)["__file__"]):
                return True
    return False


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """An empty file beside the target, removed at the end unless it has been renamed."""
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "It is not a file that may be changed")
    if _is_imported(target):
        problem = "That would overwrite the game or a module that is in use. Give it another name"
        raise PermissionError(errno.EACCES, problem)
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"There is no folder {target.parent}")
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    _unfinished.add(draft)
    try:
        draft.touch(exist_ok=False)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _unfinished.discard(draft)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in _NO_ROOM else ZermeloError
        raise kind(f"Cannot write {path}. {error.strerror or error}.") from error
