"""Noticing that a game has been changed since it was solved.

A solution calls the rules again, to list moves and to find keys. So before it answers, it reads
again all that the hash has read. After a change it answers only if the rules still prove its table.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from operator import call

from zermelo.formats.solution_file.fingerprint import Reading
from zermelo.formats.solution_file.identity import Identity
from zermelo.model.errors import ResourceError, ZermeloError
from zermelo.model.types import Position
from zermelo.proof.sample import check_position, replay
from zermelo.runtime.progress import working
from zermelo.store.solved import Solved

# Tables that take over _QUICK seconds to read get _ALLOWANCE seconds, then a _SHARE of the time.
_QUICK, _ALLOWANCE, _SHARE = 2e-4, 1.0, 0.2


class Readings:
    def __init__(self, readings: list[Reading]) -> None:
        self._reads = [reading.read for reading in readings]
        self._values = [reading.value for reading in readings]

    def hold(self) -> bool:
        try:
            return list(map(call, self._reads)) == self._values
        except Exception:  # what is there now cannot even be read or compared, as arrays cannot
            return False


class Watch:
    """Make it as soon as the solve is over: whatever has changed by then, the rules changed."""

    def __init__(self, solved: Solved, identity: Identity) -> None:
        self._solved, self._rules, self._table = solved, solved.rules, solved.table
        self._lock, self._is_entered = threading.RLock(), False
        self._scratch: set[tuple[int, str]] = set()  # caches and counters, which are not watched
        self._credit, self._last_read, self._is_slow = _ALLOWANCE, time.monotonic(), False
        self._take(identity)
        if not (self._names.hold() and self._contents.hold()):
            self._allow_own_changes()

    @contextmanager
    def over(self, *positions: Position) -> Iterator[None]:
        """Around whatever calls the rules, at these positions or at all of them."""
        with self._lock:
            if self._is_entered:
                yield
                return
            if not (self._names.hold() and self._contents_hold()):
                self._confirm()
            self._is_entered = True
            try:
                yield
                if self._identity.opaque or self._scratch or self._is_slow:
                    with self._refusing():
                        for position in positions:
                            check_position(self._table, self._rules, position)
            finally:
                self._is_entered = False
                if not (self._names.hold() and (self._is_slow or self._contents.hold())):
                    self._allow_own_changes()

    def _contents_hold(self) -> bool:
        now = time.monotonic()
        self._credit = min(self._credit + _SHARE * (now - self._last_read), _ALLOWANCE)
        self._last_read = now
        if self._is_slow and self._credit < 0:
            return True
        hold = self._contents.hold()
        self._is_slow = (seconds := time.monotonic() - now) > _QUICK
        self._credit -= seconds * self._is_slow
        return hold

    def _confirm(self) -> None:
        identity = Identity(self._rules.given)
        if not identity.is_surely(self._identity):
            from zermelo.solvers.checked import proved

            with self._refusing(), working(None, None, False) as work:
                replay(self._table, self._rules, in_doubt=True)
                if proved(self._solved, work).table is not self._table:
                    raise ZermeloError("Its canonical() gives positions that are not stored.")
        self._take(identity)
        self._allow_own_changes()

    def _allow_own_changes(self) -> None:
        """A name that is bound for the first time is watched from then on."""
        readings = self._identity.readings
        changed = [key for key in readings.keys() - self._scratch if _has_changed(readings[key])]
        if changed:
            self._scratch.update(
                k for k in changed if k[1] != "len" and readings[k].value is not None
            )
            self._take(Identity(self._rules.given))

    def _take(self, identity: Identity) -> None:
        watched = [r for key, r in identity.readings.items() if key not in self._scratch]
        self._identity = identity
        self._names = Readings([reading for reading in watched if reading.is_name])
        self._contents = Readings([reading for reading in watched if not reading.is_name])

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except ResourceError:
            raise
        except ZermeloError as error:
            raise ZermeloError(
                f"{self._rules.name}, or something that its rules read, has changed since it was "
                f"solved. {error} Undo the change, or solve it again."
            ) from error


def _has_changed(reading: Reading) -> bool:
    return not Readings([reading]).hold()
