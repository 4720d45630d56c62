"""A note in the cache that a file has been proved for rules with another hash than its own.

It spares the next opening that proof. It is no use for opaque rules, which their hash does not fix.
"""

import hashlib
import json
from contextlib import suppress

from zermelo.runtime.cache import cache_folder


class Receipt:
    def __init__(self, file_digest: str, fingerprint: str) -> None:
        name = hashlib.sha256(f"{file_digest} {fingerprint}".encode()).hexdigest()
        self._path = cache_folder() / "proved" / f"{name}.json"

    def read(self) -> tuple[str, ...] | None:
        """The methods that the proof left on trust, or None if there was no proof."""
        with suppress(OSError, TypeError, ValueError):
            return tuple(map(str, json.loads(self._path.read_bytes())))
        return None

    def write(self, trusted: tuple[str, ...]) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.write_text(json.dumps(trusted))
