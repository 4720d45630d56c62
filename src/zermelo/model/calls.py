"""Calls to a game's methods. Whatever goes wrong is told by the method and the position."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from types import GeneratorType
from typing import Any, Protocol

from zermelo.model import notation
from zermelo.model.blame import brief, clipped, explain
from zermelo.model.errors import ResourceError, TurnError, VerificationError, ZermeloError
from zermelo.model.game import Game
from zermelo.model.types import Expansion, Position

ANSWERS_A_WATCH = 4096
MOST_ANSWERS = 10_000_000  # for one position
_COUNTED_FROM, _COUNTING_SECONDS = 8 * ANSWERS_A_WATCH, 5
WHOLE_POSITION = (
    "Give win() and loss() a whole position of this game. If a subclass wraps the position, the "
    "methods of its parent call the subclass's turn(), so keep the parent game in an attribute, "
    "and call that."
)


class Observer(Protocol):
    is_packed: bool
    left_some: bool

    @property
    def is_steady(self) -> bool: ...

    def in_fork(self) -> AbstractContextManager[None]: ...

    def hear_from_fork(self, positions: Iterable[Position], left_some: bool) -> None: ...

    def hear(self, p: Position, expansion: Expansion) -> None: ...


@dataclass
class Monitor:
    """What a job attaches to the rules while it runs. All variants of the rules share it."""

    watch: Callable[[], None] = lambda: None
    observer: Observer | None = None
    piling_since: float = 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Calls:
    game: Game
    name: str
    start: Position = None  # until it is known
    patience: float = math.inf  # seconds, for one position's answers
    monitor: Monitor = field(default_factory=Monitor)

    @contextmanager
    def watched(self, watch: Callable[[], None]) -> Iterator[None]:
        """Call `watch` now and then while one position's moves pile up: they may never end."""
        outer, self.monitor.watch = self.monitor.watch, watch
        try:
            yield
        finally:
            self.monitor.watch = outer

    def call(self, method: str, *position: Position) -> Any:
        try:
            return getattr(self.game, method)(*position)
        except Exception as error:
            fault = self._raised(self._place(f"{method}()", *position), error)
            if position and type(fault) is ZermeloError and _is_unlike(position[0], self.start):
                hint = (
                    "That position is unlike the start. Does moves() give (move, position) pairs?"
                )
                fault = ZermeloError(f"{fault}\n{hint}")
            raise fault from error

    def stream(self, method: str, *position: Position) -> Iterator[Any]:
        """The answers of a method that yields them, or returns a list."""
        answers = self.call(method, *position)
        if answers is None and method == "outcomes":  # "nothing", from a function with no yield
            return
        # A dict of moves would be read by its keys, and a move such as (0, 1) taken for a pair.
        if type(answers) not in (GeneratorType, list) and (
            not isinstance(answers, Iterable) or (position and isinstance(answers, Mapping))
        ):
            raise ZermeloError(
                f"{self.at(method, *position)} gave {brief(answers)}. "
                "It must yield its answers, or return a list of them."
            )
        try:
            yield from answers
        except Exception as error:
            raise self._raised(self._place(f"{method}()", *position), error) from error

    def call_hooks(self, function: Callable[..., Any], *position: Position) -> Any:
        """Call something that runs the game's dense hooks."""
        try:
            return function(*position)
        except Exception as error:
            at = f" at {brief(position[0])}" if position else ""
            raise self._raised(f"DenseTables{at}", error) from error

    def call_other(self, method: str, call: Callable[[], Any], p: Position) -> Any:
        """Make a call to a method that the user wrote, but that the game does not pass on."""
        try:
            return call()
        except Exception as error:
            raise self._raised(self._place(f"{method}()", p), error) from error

    def describe(self, p: Position) -> str:
        """The position for a message, even if it is malformed or `show` is at fault."""
        try:
            text = self.game.show(p)
        except Exception:
            text = None
        return clipped(text if isinstance(text, str) else notation.show(p))

    def at(self, method: str, *position: Position) -> str:
        """How a message about one call begins."""
        return f"{self.name}.{self._place(f'{method}()', *position)}"

    def _piling_up(self, method: str, p: Position, count: int) -> None:
        """To be called after every ANSWERS_A_WATCH answers for one position."""
        if count == ANSWERS_A_WATCH:
            self.monitor.piling_since = time.monotonic()
        if time.monotonic() > self.monitor.piling_since + self.patience:
            raise self._fault(
                method, p, f"had given {count:,} answers when the time ran out. Does it end?"
            )
        if count == _COUNTED_FROM and self._is_endless(method, p):
            raise self._fault(
                method, p, f"gives more than the limit of {MOST_ANSWERS:,} answers. Does it end?"
            )
        try:
            self.monitor.watch()
        except ResourceError as error:
            raise ResourceError(
                f"{error} {self.at(method, p)} had given {count:,} answers by then. Does it end?"
            ) from error

    def _is_endless(self, method: str, p: Position) -> bool:
        """To count the answers is far quicker than to keep them, and takes no memory."""
        deadline = time.monotonic() + min(self.patience, _COUNTING_SECONDS)
        with suppress(Exception):  # the caller will meet it too, and word it
            answers = iter(getattr(self.game, method)(p))
            for _ in range(0, MOST_ANSWERS, 1000):
                if not [*islice(answers, 999, 1000)] or time.monotonic() > deadline:
                    return False
            return bool([*islice(answers, 1)])
        return False

    def _raised(self, place: str, error: Exception) -> BaseException:
        """The error for an exception in the rules: the user's own lines, and none of ours."""
        if isinstance(error, ZermeloError | MemoryError):
            return type(error)(*error.args)
        if isinstance(error, TurnError):
            return VerificationError(
                f"{self.name}.{place} calls win() or loss() {error}. {WHOLE_POSITION}"
            )
        return ZermeloError(f"{self.name}.{place} raised {explain(error)}")

    def _place(self, call: str, *position: Position) -> str:
        return f"{call} at position {self.describe(position[0])}" if position else call

    def _fault(self, method: str, p: Position, problem: str) -> ZermeloError:
        return ZermeloError(f"{self.at(method, p)} {problem}")

    def _check_hashable(self, given: Position, call: str | None, *position: Position) -> None:
        try:
            hash(given)
        except TypeError as error:
            giver = f"{self.name}.{self._place(call, *position)}" if call else "You"
            raise ZermeloError(
                f"{giver} gave the position {brief(given)}, "
                f"which cannot be hashed ({error}). Build it as the start is built. Only if that "
                "holds a list, a dict, a set, an array or a plain object may others."
            ) from None


def _is_unlike(position: Position, start: Position) -> bool:
    return isinstance(start, tuple) and not isinstance(position, tuple)
