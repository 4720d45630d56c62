"""A walk through all the parts of a value that can change, to copy it or to freeze it.

Both must notice where one object is reached twice. Two can only be the same if their sites share
their facts, so most pairs need no test. The rest compare their addresses.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, cases, switch
from zermelo.compiler.core.values import (
    UNBOUND,
    Array,
    Const,
    Int,
    List,
    Pick,
    Scalar,
    Tuple,
    Union,
    Value,
    Vec,
    can_change,
    class_of,
    constants_of,
    describe,
    parts,
)
from zermelo.compiler.idioms.tools import give_up
from zermelo.compiler.operations import instances, iteration, lists, sequences
from zermelo.model import records
from zermelo.model.frozen import freezer
from zermelo.model.frozen.forms import Path

_DEEPEST = 8
_TWICE = "one object is held in two places", "Give each place an object of its own"


class Met(NamedTuple):
    value: Value
    path: Path
    result: Value | None  # None while the walk is still inside it


class Walk(ABC):
    what: str  # for a message

    def __init__(self, c: Context) -> None:
        self.c, self._site = c, c.site("walk")
        self._met: list[Met] = []
        self._maybe_met: list[Value] = []  # in a branch or a loop, so only their types are of use
        self._constants: dict[int, int] = {}
        self._is_sure, self._is_in_loop = True, False
        self._addresses: Value | None = None
        if self._site in c.facts.notes_addresses:
            self._addresses = lists.in_memory(c, c.site("addresses"), Tuple(()))

    @abstractmethod
    def made_from(self, value: Value, path: Path) -> Value:
        """The result for a list, a set, a dict, an array or an instance that is new to the walk."""

    @abstractmethod
    def again(self, earlier: Met, path: Path) -> Value:
        """The result for one that it has met."""

    def is_left_alone(self, value: Value) -> bool:
        constants = (one for part in parts(value) for one in constants_of(part))
        is_array = any(class_of(part) is np.ndarray for part in parts(value))
        changes = any(one is not UNBOUND.obj and freezer.can_change(one) for one in constants)
        return not (can_change(value) or is_array or changes)

    def counts_as_same(self, value: Value, path: Path, earlier: Met) -> bool:
        return True

    def visit(self, value: Value, path: Path = ()) -> Value:
        c = self.c
        if self.is_left_alone(value):
            return value
        if len(path) > _DEEPEST:
            raise c.bail_out(f"{self.what} objects that nest very deep", "Keep them in a flat list")
        if isinstance(value, Union | Pick):
            with self.perhaps():
                if isinstance(value, Union):
                    return cases(c, [value], lambda plain: self.visit(plain, path))
                options = map(Const, value.options.constants)
                return switch(c, value.ir, [partial(self.visit, one, path) for one in options])
        with c.apart(path):
            return self.plain(value, path)

    def plain(self, value: Value, path: Path) -> Value:
        cls = class_of(value) or object
        if not records.is_plain(cls):
            return self._meet(value, path)
        if not isinstance(row := static_types.opened(value), Tuple | Vec):
            raise self.cannot(value)
        return sequences.make(self.c, self.each(row, path), cls)

    def each(self, row: Tuple | Vec, path: Path) -> Tuple | Vec:
        return self.map(row, lambda place, item: self.visit(item, (*path, place)))

    def items(self, value: Value, path: Path) -> Tuple | Vec:
        """Of a list or a deque."""
        return self.each(sequences.contents(self.c, value), path)

    def pairs(self, mapping: List, path: Path) -> Tuple | Vec:
        def pair(place: int | None, entry: Value) -> Value:
            key, item = iteration.unpack(self.c, entry, 2)
            if not Walk.is_left_alone(self, key):
                raise self.cannot(key)
            step = key.obj if isinstance(key, Const) else None
            return sequences.make(self.c, [key, self.visit(item, (*path, step))])

        return self.map(sequences.contents(self.c, mapping), pair)

    def map(self, row: Tuple | Vec, function: Callable[[int | None, Value], Value]) -> Tuple | Vec:
        c = self.c
        if self.is_left_alone(plain := replace(row, cls=tuple, sites=frozenset())):
            return plain
        if isinstance(row, Tuple):
            return Tuple(tuple(function(*pair) for pair in enumerate(row.items)), home=c.b.block)
        results = lists.in_memory(c, c.site("items"), Tuple(()))
        with self.perhaps(is_in_loop=True):
            iteration.iterate(c, plain, lambda item: lists.append(c, results, function(None, item)))
        return lists.view(c, results)

    def attributes(self, value: Value) -> dict[str, Value]:
        """Of an instance, sorted. Some may be UNBOUND."""
        c, cls = self.c, class_of(value) or object
        if instances.is_instance(value, c):
            return {name: instances.own(c, value, name) for name in sorted(c.facts.attributes[cls])}
        if not (isinstance(value, Const) and instances.is_ordinary(cls)):
            raise self.cannot(value)
        return {name: Const(part) for name, part in sorted(records.attributes(value.obj).items())}

    def as_made_here(self, value: Value) -> Value:
        """A constant set, dict or deque as one that the rules might have made."""
        is_table = isinstance(value, Const) and type(value.obj) in (set, dict, deque)
        return self.c.call(Const(class_of(value)), [value]) if is_table else value

    def cannot(self, value: Value) -> DeadEnd:
        advice = "Keep to lists, tuples, sets, dicts, arrays and plain objects"
        return self.c.bail_out(f"{self.what} {describe(value)}, which is not compiled", advice)

    @contextmanager
    def perhaps(self, is_in_loop: bool = False) -> Iterator[None]:
        """Around code that may not run, or may run many times."""
        outer = self._is_sure, self._is_in_loop
        self._is_sure, self._is_in_loop = False, self._is_in_loop or is_in_loop
        try:
            yield
        finally:
            self._is_sure, self._is_in_loop = outer

    def _meet(self, value: Value, path: Path) -> Value:
        c, own = self.c, value.cells if isinstance(value, Array) else value
        rivals = [m for m in self._met if self._may_be(own, m.value)]
        rivals = [m for m in rivals if self.counts_as_same(value, path, m)]
        place, is_sure = len(self._met), self._is_sure

        def fresh() -> Value:
            is_in_doubt = self._is_in_loop or any(self._may_be(own, v) for v in self._maybe_met)
            if is_in_doubt:
                c.learn(c.facts.notes_addresses, self._site)
            if self._addresses and (is_in_doubt or not is_sure):
                c.call(Const(_note), [self._addresses, Int(self._address(own))])
            return self.made_from(value, path)

        def unless_met(rivals: list[Met]) -> Value:
            if not rivals:
                return fresh()
            earlier, *others = rivals
            is_it = c.b.icmp_signed("==", self._address(own), self._address(earlier.value))
            if getattr(own, "ir", own) is getattr(earlier.value, "ir", None):
                is_it = is_it.type(1)
            is_named = any(type(step) is str for step in (*path[-1:], *earlier.path[-1:]))
            is_known = earlier.result and None not in earlier.path and own is value
            if not (is_known and (is_named or is_it.known)):
                c.require(c.b.not_(is_it), *_TWICE)
                return unless_met(others)
            with self.perhaps():
                return branch(
                    c, is_it, partial(self.again, earlier, path), partial(unless_met, others)
                )

        if not is_sure:
            result = unless_met(rivals)
            self._maybe_met.append(own)
            return result
        self._met.append(Met(own, path, None))
        self._met[place] = Met(own, path, result := unless_met(rivals))
        return result

    def _may_be(self, a: Value, b: Value) -> bool:
        c = self.c
        if isinstance(a, List) and isinstance(b, List):
            are_apart = a.ir is not b.ir and lists.known_items(c, a) and lists.known_items(c, b)
            return c.facts.lists[a.site] is c.facts.lists[b.site] and not are_apart
        if isinstance(a, Const) and isinstance(b, Const):
            return a.obj is b.obj
        sites: list[Any] = [getattr(one, "sites", frozenset()) for one in (a, b)]
        return bool(sites[0] & sites[1])

    def _address(self, value: Value) -> Scalar:
        """A constant's is negative."""
        c = self.c
        if isinstance(value, Const):
            return c.integer(self._constants.setdefault(id(value.obj), ~len(self._constants)))
        return c.b.cast("ptrtoint", lists.header_of(c, lists.changeable(c, value)), c.int_type)


def _note(addresses: list[int], address: int) -> None:
    if address in addresses:
        give_up(*_TWICE)
    addresses.append(address)
