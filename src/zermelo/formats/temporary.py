"""A temporary file, which takes its name only when it is whole."""

import glob
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_OPEN_FILES = "/proc/self/fd"
_STALE = 24 * 60 * 60  # seconds without a write, after which its writer is taken for dead

_unfinished: set[Path] = set()


class TemporaryFile:
    """Where the system allows, it has no name until `close`, so that a kill leaves nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._nameless = _nameless_in(path.parent)
        self.file = self._nameless or path.open("xb")

    def close(self) -> None:
        """Now it is at `path`."""
        self.file.flush()
        if self._nameless:
            number = self.file.fileno()
            # Given a descriptor, Python calls linkat, which can follow the link in /proc.
            os.link(f"{_OPEN_FILES}/{number}", self.path, src_dir_fd=number, follow_symlinks=True)
        self.file.close()


@contextmanager
def temporary_file(target: Path) -> Iterator[TemporaryFile]:
    """An empty file beside the target, removed at the end unless it has been renamed."""
    path = target.with_name(f"{_stem(target)}.{os.urandom(6).hex()}.tmp")
    _unfinished.add(path)
    try:
        with (temporary := TemporaryFile(path)).file:
            yield temporary
    finally:
        with suppress(OSError):
            path.unlink()
        _unfinished.discard(path)


def discard_unfinished() -> None:
    """Remove the files still being written, for a process that is about to stop abruptly."""
    for path in list(_unfinished):
        with suppress(OSError):
            path.unlink()


def discard_stale(target: Path) -> None:
    """Remove the temporary files that killed processes left for this target."""
    for path in target.parent.glob(f"{glob.escape(_stem(target))}.{'[0-9a-f]' * 12}.tmp"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _STALE:
                path.unlink()


def _stem(target: Path) -> str:
    return f".{target.name[:40]}"


def _nameless_in(folder: Path) -> BinaryIO | None:
    """Linux has such files, though not on every file system: NFS has none."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir(_OPEN_FILES):
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
