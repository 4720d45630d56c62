"""Answers for many of the user's positions at once.

Compiled code answers for all that it can. What is left, down to each error, goes one at a time.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import numpy as np

from zermelo.compiler.core.bailouts import CompilerError
from zermelo.keys.arrays import Keys
from zermelo.keys.codec import NoKeyError
from zermelo.keys.columns import objects, packed, packed_rows
from zermelo.keys.dense import DenseCodec
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout
from zermelo.keys.rows import Rows, from_rows
from zermelo.model.blame import brief
from zermelo.model.errors import ZermeloError
from zermelo.model.playouts import sample_positions
from zermelo.model.types import Move, Position
from zermelo.runtime import jit
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.compiled import CompiledStepper, NotCompiledError
from zermelo.steppers.labels import Labels
from zermelo.steppers.locating import CompiledLocator, Located
from zermelo.store.appraisal import Appraisal
from zermelo.store.found import Found
from zermelo.store.lookup import Lookup, gathered
from zermelo.store.solved import Solved, best_of, narrowest
from zermelo.store.tier import Columns
from zermelo.store.values.base import Entry

_BATCH = 1 << 14
_WORTH_COMPILING = 3000  # look-ups, in all calls so far
_ROWS_A_LOOK_UP = 2000  # as many rows of a table can be opened in the time of one
_MOST_LAYOUTS = 20

Answer = Callable[[Keys], tuple[Array, Array]]  # gives the places that it can answer, and answers


class Bulk:
    def __init__(self, solved: Solved) -> None:
        self._solved, self._asked, self._layouts = solved, 0, 0
        self._lock = threading.RLock()
        self._machine: _Machine | None = None

    def values(self, given: Iterable[Position]) -> Array:
        solved = self._solved

        def answer(keys: Keys) -> tuple[Array, Array]:
            places, columns = self._running.columns(keys)
            return places, solved.values_of(*map(columns.__getitem__, solved.table.values.bounds))

        parts = self._answers(self._batches(given), answer, solved.value, solved.value_type)
        return np.concatenate([np.zeros(0, solved.value_type), *parts])

    def best_moves(self, given: Iterable[Position]) -> Array:
        def one(p: Position) -> Move | None:
            return best_of(self._solved.moves(p))

        parts = self._answers(self._batches(given), lambda k: self._running.best_moves(k), one)
        return np.concatenate([np.zeros(0, object), *parts])

    def entries(self, own: Sequence[Position], must_hold: bool = True) -> list[Entry]:
        """For positions in the rules' own form. Unless it `must_hold` them, one may be None."""
        values = self._solved.table.values

        def answer(keys: Keys) -> tuple[Array, Array]:
            places, columns = self._running.columns(keys)
            pairs = zip(*(columns[name].tolist() for name in values.columns))
            entry = cache(lambda pair: values.entry(pair[0], pair[1], 1))
            return places, objects(list(map(entry, pairs)))

        one = self._solved.look_up if must_hold else self._solved.find
        batches = (own[at] for at in pieces(len(own), _BATCH))
        return [entry for part in self._answers(batches, answer, one) for entry in part]

    def _batches(self, given: Any) -> Iterator[Sequence[Position]]:
        solved, rules = self._solved, self._solved.rules
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise ZermeloError(f"Give a list of positions, or an array, and not {brief(given)}.")
        given = given if isinstance(given, np.ndarray | list) else list(given)
        for part in (given[at] for at in pieces(len(given), _BATCH)):
            if isinstance(part, np.ndarray):
                rows = part.reshape(len(part), -1)
                are_rows = from_rows(rows[:1], solved.example) is not None
                yield Rows(rows, solved.example) if are_rows else list(map(solved.own, part))
            else:
                yield part if rules.takes_as_given else list(map(rules.own, part))

    def _answers(
        self,
        batches: Iterable[Sequence[Position]],
        answer: Answer,
        one: Callable[[Position], Any],
        kind: type = object,
    ) -> Iterator[Array]:
        known: dict[Position, Any] = {}

        def remembered(p: Position) -> Any:
            try:
                return known[p] if p in known else known.setdefault(p, one(p))
            except TypeError:
                return one(p)

        for positions in batches:
            with self._lock:
                places, found = self._natively(positions, answer)
            if len(places) < len(positions):
                left = np.setdiff1d(np.arange(len(positions)), places)
                rest = objects([remembered(positions[place]) for place in left.tolist()])
                rest = rest if kind is object else narrowest(rest, kind)
                found = np.append(found, rest) if len(places) else rest
                found = found[np.append(places, left).argsort()]
            yield found

    def _natively(self, positions: Sequence[Position], answer: Answer) -> tuple[Array, Array]:
        table, needed = self._solved.table, list[Position]()
        self._asked += len(positions)
        is_compiled = isinstance(table.codec, Layout | DenseCodec)
        is_worth_it = self._asked > max(_WORTH_COMPILING, len(table) // _ROWS_A_LOOK_UP)
        while is_compiled and is_worth_it and self._layouts <= _MOST_LAYOUTS:
            try:
                with self._machine_for(needed) as layout:
                    keys, fits = _packed(layout, positions)
                    if 50 * len(misfits := np.flatnonzero(~fits)) > len(fits):
                        tried = (positions[at] for at in misfits[:: len(misfits) // 50 + 1])
                        if needed := [p for p in tried if self._is_solved(p)]:
                            continue
                    places, found = answer(keys[fits])
                    return np.flatnonzero(fits)[places], found
            except NoKeyError as error:
                needed = error.positions[:1000]
            except (CompilerError, NotCompiledError, UnpackableError):
                self._layouts = _MOST_LAYOUTS + 1
            except (ZermeloError, TypeError):  # some position is at fault
                break
        return np.zeros(0, np.int64), np.zeros(0)

    def _is_solved(self, p: Position) -> bool:
        """As it is, so that only the layout lacks room for it."""
        return self._solved.own(p) is p and bool(self._solved.find(p))

    @contextmanager
    def _machine_for(self, needed: list[Position]) -> Iterator[Layout]:
        before = jit.follow(self._work.policy)
        try:
            if needed or self._machine is None:
                self._layouts += 1
                layout = (self._machine.layout if self._machine else self._layout()).holding(needed)
                self._machine = _Machine(self._solved, layout, self._lookup, self._work)
            yield self._running.layout
        finally:
            jit.follow(before)

    def _layout(self) -> Layout:
        rules, codec = self._solved.rules, self._solved.table.codec
        if isinstance(codec, Layout):
            return codec
        return Layout().holding([*rules.limits(), *sample_positions(rules, 1000)])

    @property
    def _running(self) -> "_Machine":
        assert self._machine
        return self._machine

    @cached_property
    def _work(self) -> Work:
        """It outlives a call, so it has no threads, which a fork would lose."""
        (work := Work(1)).compile_kernels()
        return work

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._solved.table, self._work)


def _packed(layout: Layout, positions: Sequence[Position]) -> tuple[Keys, Array]:
    if not isinstance(positions, Rows):
        return packed(layout.shape, positions, layout.words)
    found = packed_rows(layout.shape, positions.array, layout.words)
    return found or packed(layout.shape, positions.positions, layout.words)


def _are_there(founds: list[Found], count: int) -> Array:
    is_there = np.ones(count, bool)
    for found in founds:
        is_there[found.places] = found.rows >= 0
    return is_there


class _Machine:
    """The compiled code for one layout, which holds positions that need not be representatives."""

    def __init__(self, solved: Solved, layout: Layout, lookup: Lookup, work: Work) -> None:
        self.layout, self._table, self._lookup, self._work = layout, solved.table, lookup, work
        codec = solved.table.codec
        assert isinstance(codec, Layout | DenseCodec)
        self._locator = CompiledLocator(solved.rules, layout, codec, work)
        unreduced = solved.rules.unreduced().without_tiers()
        self._labels = Labels(unreduced, layout, work)

    def columns(self, keys: Keys) -> tuple[Array, Columns]:
        """The places of the keys that are solved, and what they have in each column."""
        places, located, founds = self._find(keys)
        is_there = _are_there(founds, len(places))
        columns = gathered(founds, len(places), self._table)
        columns = self._table.values.signed(columns, located.sign[places])
        return places[is_there], {name: column[is_there] for name, column in columns.items()}

    def best_moves(self, keys: Keys) -> tuple[Array, Array]:
        places, _, founds = self._find(keys)
        places = places[_are_there(founds, len(places))]
        batch = self._stepper.step(keys := keys[places])
        arcs, located, founds = self._find(batch.keys)
        if self._stepper.shuffles_arcs or len(arcs) < len(batch.keys):
            return places[:0], np.zeros(0, object)
        batch = batch._replace(sign=located.sign)
        rows, best = Appraisal(self._table, batch, founds, self._stepper.boxes).choices
        moves = np.full(len(keys), None)
        moves[rows] = self._labels.at(keys, rows, best, lambda move: move)
        return places, moves

    def _find(self, keys: Keys) -> tuple[Array, Located, list[Found]]:
        located = self._locator.locate(keys)
        places = np.flatnonzero(located.has_key)
        return places, located, list(self._lookup.find(located.keys[places], located.tier[places]))

    @cached_property
    def _stepper(self) -> CompiledStepper:
        self._labels.may_compile = True
        return CompiledStepper(self._labels.rules, self.layout, self._work)
