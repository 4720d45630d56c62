"""A file that is held open, and reads the same bytes even if another is saved under its name."""

import os
import shutil
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO

_held: "weakref.WeakSet[HeldFile]" = weakref.WeakSet()


class HeldFile:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._hold(path.open("rb", buffering=0))
        self.size = self._file.seek(0, os.SEEK_END)
        _held.add(self)

    def read(self, offset: int, length: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return self._file.read(length)

    def let_go_of(self, path: Path) -> None:
        """If it holds that file, go on with a nameless copy."""
        with self._lock:
            if os.path.samestat(os.fstat(self._file.fileno()), path.stat()):
                copy = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
                self._file.seek(0)
                shutil.copyfileobj(self._file, copy)
                copy.flush()
                self._file.close()
                self._hold(copy)

    def _hold(self, file: IO[bytes]) -> None:
        self._file = file
        weakref.finalize(self, file.close)


def let_go_of(path: Path) -> None:
    """Close it wherever this process holds it."""
    for file in list(_held) if path.exists() else ():
        file.let_go_of(path)
