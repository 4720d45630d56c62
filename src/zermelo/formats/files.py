"""Writing a file so that it is either whole or as it was before."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from zermelo.formats.temporary import discard_stale, temporary_file
from zermelo.model.errors import ResourceError, ZermeloError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_SYNC = (errno.EACCES, errno.EBADF, errno.EINVAL, errno.ENOTSUP)  # of a folder, as on Windows


class DiskFullError(ResourceError):
    """There was no room for a file."""


@contextmanager
def replacing(path: Path, is_precious: bool = True) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `path` if the block ends without an error.

    If it `is_precious`, it is then on the disk, and a power cut cannot undo it.
    """
    with explained(path):
        if is_stream(path):
            number = _descriptor(path)
            with open(path if number is None else os.dup(number), "wb") as file:
                yield file
            return
        target = _target(path)
        if is_precious:
            discard_stale(target)
        with temporary_file(target) as temporary:
            yield temporary.file
            if is_precious:
                temporary.file.flush()
                os.fsync(temporary.file.fileno())
            temporary.close()
            with suppress(OSError):
                shutil.copymode(target, temporary.path)
            temporary.path.replace(target)
        if is_precious:
            _sync_folder(target.parent)


def check_writable(path: Path) -> None:
    """Raise now what `replacing` would raise at its start, and change nothing."""
    with explained(path):
        if not is_stream(path):
            with temporary_file(_target(path)):
                pass


def is_stream(path: Path) -> bool:
    """A pipe, a device or a file that the shell opened for us is written to, never replaced."""
    return path.is_fifo() or path.is_char_device() or _descriptor(path) is not None


def _descriptor(path: Path) -> int | None:
    """1 for /dev/stdout, and so on. To open such a name anew would empty the file behind it."""
    while os.path.exists(path):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _target(path: Path) -> Path:
    """The file to replace: a link stays a link."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "It is a folder")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "It is not a file that may be changed")
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"There is no folder {target.parent}")
    return target


def _sync_folder(folder: Path) -> None:
    """A file's name is in its folder, and reaches the disk with that."""
    try:
        number = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(number)
        finally:
            os.close(number)
    except OSError as error:
        if error.errno not in _NO_SYNC:
            raise


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = DiskFullError if error.errno in _NO_ROOM else ZermeloError
        raise kind(f"Cannot write {path}. {error.strerror or error}.") from error
