"""Interpreting the rules on every core.

The processes are forked afresh for each wave of positions, so they know every number given so far,
and send back only the positions that are new. Whatever goes wrong in one is done again here.
"""

import gc
import io
import pickle
import time
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from types import FunctionType
from typing import Any, NamedTuple

from zermelo.keys.codec import Numbering
from zermelo.model import records
from zermelo.model.frozen.forms import FrozenType
from zermelo.model.introspection import codes_in
from zermelo.model.rules import Rules
from zermelo.model.state import named_objects
from zermelo.model.types import Payoff, Position
from zermelo.runtime import memory
from zermelo.runtime.work import Work

_A_TASK, _LEAST_WAVE, _LONGEST_WAVE = 0.04, 0.3, 10.0  # seconds of one core


class Row(NamedTuple):
    """What the rules say of one position."""

    turn: int
    payoff: Payoff | None
    weights: tuple[Payoff, ...]
    rewards: tuple[Payoff | None, ...]
    targets: list[int]
    signs: list[int]


class Sharing:
    def __init__(self, rules: Rules, numbering: Numbering, work: Work) -> None:
        self._rules, self._numbering, self._work = rules, numbering, work
        self._is_possible = work.threads > 1
        self._known: dict[int, Any] = {}  # what is sent by its id, which a fork keeps

    def rows(self, first: int, seconds_each: float) -> Iterator[Row]:
        """Of the positions from `first` on, for as many as are worth sharing out, if any."""
        count = min(len(self._numbering) - first, int(_LONGEST_WAVE / seconds_each))
        if not (
            self._is_possible
            and count * seconds_each > _LEAST_WAVE
            and self._is_ready(seconds_each)
        ):
            return
        from zermelo.runtime.forks import in_forks

        size, observer = int(_A_TASK / seconds_each) + 1, self._rules.monitor.observer
        tasks = [
            range(at, min(at + size, first + count)) for at in range(first, first + count, size)
        ]
        with closing(in_forks(self._step, tasks, self._work.threads, self._prepare)) as results:
            for result in results:
                if result is None:
                    self._is_possible = False
                    return
                rows, new, left_some = self._loads(result)
                if observer:
                    observer.hear_from_fork(new, left_some)
                numbers = list(map(self._numbering.add, new))
                for *said, targets, signs in rows:
                    targets = [t if t >= 0 else numbers[~t] for t in targets]
                    yield Row._make((*said, targets, signs))

    def _is_ready(self, seconds_each: float) -> bool:
        """Rules that keep a cache stay in one process, as do positions that are slow to send."""
        from zermelo.runtime.forks import can_fork

        rules, sample = self._rules, self._numbering.positions[-20:]
        observer, processes = rules.monitor.observer, self._work.threads
        if observer and not observer.is_steady:
            self._is_possible = False
        if not self._known and self._is_possible:
            self._known = {id(one): one for one in _objects_of(rules, sample)}
            self._is_possible, began = False, time.perf_counter()
            with suppress(Exception):  # not everything can be pickled
                comes_back = self._loads(self._dumps(sample)) == sample
                is_quick = (time.perf_counter() - began) / len(sample) < seconds_each / 2
                self._is_possible = comes_back and is_quick and can_fork()
        return self._is_possible and self._work.spare() > processes * memory.resident() // 2

    def _prepare(self) -> None:
        (own := Work(1, self._work.limit)).begin("finding positions")
        self._rules.monitor.watch = own.advance

    def _step(self, numbers: range) -> bytes | None:
        """In a fork. A target that is new is written as the complement of its place among those."""
        rules, known, new, rows = self._rules, self._numbering, Numbering(), []
        observer = rules.monitor.observer

        def number(p: Position) -> int:
            return ~new.add(p) if (found := known.key(p)) is None else found

        with suppress(Exception):
            with observer.in_fork() if observer else nullcontext():
                for p in map(known.position, numbers):
                    arcs = rules.arcs(p, expansion := rules.expand(p))
                    targets = [number(arc.representative) for arc in arcs]
                    said = expansion.turn, expansion.payoff, expansion.weights, expansion.rewards
                    rows.append((*said, targets, [arc.sign for arc in arcs]))
            return self._dumps((rows, new.positions, bool(observer and observer.left_some)))
        return None

    def _dumps(self, value: Any) -> bytes:
        file, known = io.BytesIO(), self._known

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: Any) -> int | None:
                return id(part) if id(part) in known else None

        Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
        return file.getvalue()

    def _loads(self, data: bytes) -> Any:
        class Unpickler(pickle.Unpickler):
            persistent_load = self._known.__getitem__

        return Unpickler(io.BytesIO(data)).load()


def _objects_of(rules: Rules, sample: list[Position]) -> Iterator[Any]:
    """The rules' own classes and constants. A copy of one would not do, where they use `is`."""
    for cls in {cls for p in (rules.start, *sample) for cls in records.classes_in(p)}:
        yield from (cls, cls.form.cls) if isinstance(cls, FrozenType) else (cls,)
    for _, thing in named_objects(rules.given, apart_from=None):
        inside = gc.get_referents(getattr(thing, "__dict__", None), thing)
        if isinstance(thing, FunctionType):
            inside += [x for code in codes_in(thing.__code__) for x in code.co_consts]
            inside += thing.__globals__.values()
        elif isinstance(thing, type):
            inside += vars(thing).values()
        yield from (thing, *(one for one in inside if isinstance(one, str | tuple | frozenset)))
