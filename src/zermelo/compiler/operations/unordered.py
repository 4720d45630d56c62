"""A loop over a set. Python's order cannot be known, so the rounds must give the same in any order.

That holds if all that a round leaves behind is of these kinds. Anything else bails out.

    a move for the solver       only their order changes
    a sum, a maximum or a flag  of ints, in a variable that the loop uses in no other way
    other variables             these are spoilt: neither later rounds nor later code may read them
    items appended to a list    that list is shuffled from then on, and its order may not be used
    members added to a set, or taken from one
    items assigned in a list    if the loop does not read them, and no two values meet in one place
    any change that the round undoes again, as in make and unmake

A round that leaves the loop is only noted, and the other rounds still run. All that leave must do
so in the same way, and the loop must have changed nothing that lasts.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from zermelo.compiler.core import arena, static_types
from zermelo.compiler.core.bailouts import ORDER, DeadEnd
from zermelo.compiler.core.context import Context, Items, ListFacts, OrderFacts, Variables
from zermelo.compiler.core.flow import (
    Counter,
    JoinPoint,
    cases,
    counter,
    is_unchanged,
    name_of,
    switch,
)
from zermelo.compiler.core.ir import I1, I64, POINTER
from zermelo.compiler.core.values import (
    NONE,
    Cached,
    Const,
    List,
    Opaque,
    Scalar,
    Tuple,
    Value,
    can_change,
    children,
    classes_of,
    is_data,
)
from zermelo.compiler.operations import comparison, laws, lists, numbers
from zermelo.compiler.operations.operators import truth

Body = Callable[[Value], object]

_READS = {"length", "items", "walk"}
_MOST_LOGGED = 128  # cells


class _Exit(NamedTuple):
    target: JoinPoint
    constants: Variables  # as in `found = True` before `break`


def loop_over(c: Context, source: List, run: Callable[[Body], None], body: Body) -> None:
    """`run` gives the items of the source, in whatever order they are kept."""
    with counter(c, "leaving", NONE) as leaving:
        loop = _Loop(c, source, leaving)
        run(partial(loop.round, body))
        loop.finish()


def note_lasting_effect(c: Context) -> None:
    for loop in c.unordered:
        loop.has_effects = True


class _Log:
    """Cells of memory, each with what it held when it was first noted."""

    def __init__(self, c: Context) -> None:
        self._c, self._count = c, c.b.local(I64)
        self._addresses = c.b.local(POINTER, _MOST_LOGGED)
        self._words = c.b.local(c.int_type, _MOST_LOGGED)
        self.clear()

    def clear(self) -> None:
        self._c.b.store(I64(0), self._count)

    def add(self, first: Scalar, cells: Scalar) -> None:
        c = self._c

        def add(place: Scalar) -> None:
            address, count = c.address(first, place, c.cell), c.b.load(I64, self._count)
            is_new = c.b.local(I1)
            c.b.store(I1(1), is_new)

            def compare(i: Scalar) -> None:
                other = c.b.load(POINTER, c.address(self._addresses, i, 8))
                differs = c.b.icmp_unsigned("!=", other, address)
                c.b.store(c.b.and_(c.b.load(I1, is_new), differs), is_new)

            arena.repeat(c, count, compare)
            c.require(c.b.icmp_signed("<", count, I64(_MOST_LOGGED)), *ORDER)
            c.b.store(address, c.address(self._addresses, count, 8))
            c.b.store(c.b.load(c.int_type, address), c.address(self._words, count, c.cell))
            c.b.store(c.b.add(count, c.b.resize(c.b.load(I1, is_new), I64)), self._count)

        arena.repeat(c, cells, add)

    def demand_unchanged(self) -> None:
        c = self._c

        def check(i: Scalar) -> None:
            now = c.b.load(c.int_type, c.b.load(POINTER, c.address(self._addresses, i, 8)))
            before = c.b.load(c.int_type, c.address(self._words, i, c.cell))
            c.require(c.b.icmp_signed("==", now, before), *ORDER)

        arena.repeat(c, c.b.load(I64, self._count), check)


class _Loop:
    def __init__(self, c: Context, source: List, leaving: Counter) -> None:
        self._c, self._source, self._leaving = c, source, leaving
        self._facts = c.facts.orders.setdefault(c.site("unordered"), OrderFacts())
        self._spoilt, self._running = Opaque(*ORDER, c.place()), set(c.frames())
        self._roles: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._changed: set[Hashable] = set()
        self._exits: list[_Exit] = []
        self._overlooked: list[ListFacts] = []
        self._assigned, self._undone = _Log(c), _Log(c)
        self.has_effects = False

    def round(self, body: Body, item: Value) -> None:
        c, self._end = self._c, JoinPoint(self._c)
        self._spoil()
        self._top, self._made = dict(c.variables), len(c.lists_made)
        self._arena = c.b.load(POINTER, c.function.runtime.arena)
        c.unordered.append(self)
        try:
            body(item)
            self._end_round()
        except DeadEnd:
            pass
        finally:
            c.unordered.pop()
        self._end.open()
        if any(self._way(facts) == "undone" for facts in self._facts.uses):
            self._undone.demand_unchanged()
            self._undone.clear()

    def leave(self, target: JoinPoint, value: Value) -> DeadEnd:
        """The round wants to go on at a place outside the loop. Raise the result."""
        c = self._c
        if not is_data(value):
            return c.bail_out(*ORDER)
        changed = {key: c.variables[key] for key in self._changed_now()}
        way_out = _Exit(target, {k: v for k, v in changed.items() if isinstance(v, Const)})
        if way_out not in self._exits:
            self._exits.append(way_out)
            c.on_rollback(self._exits.pop)
        outcome = Tuple((Const(self._exits.index(way_out)), value))

        def demand_same(earlier: Value) -> None:
            if earlier != NONE:
                both = static_types.join(c, earlier, outcome)
                if can_change(both) or laws.may_mix_types(c, both):
                    raise c.bail_out(*ORDER)
                c.require(truth(c, comparison.compare(c, operator.eq, earlier, outcome)), *ORDER)

        try:
            cases(c, [self._leaving.value], demand_same)
        except DeadEnd as end:
            return end
        self._leaving.value = outcome
        return self._end_round()

    def finish(self) -> None:
        c = self._c

        def go(way_out: _Exit, value: Value) -> None:
            c.variables |= dict.fromkeys(self._changed & c.variables.keys(), self._spoilt)
            c.variables |= way_out.constants
            raise way_out.target.arrive(value)

        def plain(leaving: Value) -> None:
            if leaving != NONE:
                if self.has_effects:
                    raise c.bail_out(*ORDER)
                number, value = children(static_types.opened(leaving))
                paths = [partial(go, way_out, value) for way_out in self._exits]
                switch(c, numbers.as_index(c, number), paths)

        if self._exits:
            cases(c, [self._leaving.value], plain)

    def note_variable(self, key: Hashable, role: Hashable) -> None:
        """`role` names the sum or the flag that this use is part of, or is None."""
        self._roles[key].add(role)

    def note(self, items: List, use: str) -> None:
        c, facts = self._c, self._c.facts.lists[items.site]
        if facts in self._overlooked or isinstance(items.site, Cached):
            return
        if self.has_made(facts) and use != "walk":
            if use not in _READS and items.ir.name != "null":  # an older one may share its facts
                c.require(c.b.icmp_unsigned(">=", items.ir, self._arena), *ORDER)
            return
        before = self._way(facts)
        (uses := self._facts.uses.setdefault(facts, set())).add(use)
        c.facts.learnt |= (way := self._way(facts)) != before
        if use not in _READS:
            if "walk" in uses:
                raise c.bail_out(*ORDER)
            if facts is c.facts.lists[self._source.site]:  # as in `self.s = {x for x in self.s}`
                headers = lists.header_of(c, items), lists.header_of(c, self._source)
                c.require(c.b.icmp_unsigned("!=", *headers), *ORDER)
            self.has_effects |= way != "undone"
            if way in ("assigned", "undone"):
                lists.header_of(c, items)
            elif way == "append":
                lists.shuffle(c, facts)

    def has_made(self, facts: ListFacts) -> bool:
        c = self._c
        return any(c.facts.lists[site] is facts for site in c.lists_made[self._made :])

    @contextmanager
    def overlooking(self, items: List) -> Iterator[None]:
        self._overlooked.append(self._c.facts.lists[items.site])
        try:
            yield
        finally:
            self._overlooked.pop()

    @contextmanager
    def writing(self, items: List, address: Scalar, cells: Scalar) -> Iterator[None]:
        facts = self._c.facts.lists[items.site]
        way = None if self.has_made(facts) else self._way(facts)
        if way == "undone":
            self._undone.add(address, cells)
        yield
        if way == "assigned":
            self._assigned.add(address, cells)
            self._assigned.demand_unchanged()

    def _way(self, facts: ListFacts) -> str | None:
        """In which of the allowed ways the rounds change an older list."""
        uses = self._facts.uses.get(facts, set())
        if uses <= _READS:
            return None
        if uses - {"length"} == {"put"}:
            return "assigned"
        return min(uses) if uses in ({"append"}, {"add"}, {"discard"}) else "undone"

    def _changed_now(self) -> list[Hashable]:
        def counts(key: Hashable, value: Value) -> bool:
            if isinstance(key, Items) or key == self._leaving.key:
                return False
            if key in self._top:
                old = self._top[key]  # a list may just have been found to change, and so replaced
                is_stand_in = isinstance(value, List) and value.site in getattr(old, "sites", ())
                return not (is_unchanged(value, old) or is_stand_in)
            return isinstance(key, tuple) and key[0] in self._running

        return [key for key, value in self._c.variables.items() if counts(key, value)]

    def _end_round(self) -> DeadEnd:
        c = self._c
        for key in self._changed_now():
            self._changed.add(key)
            role, *others = self._roles[key] or [None]
            classes = {
                k for v in (c.variables[key], self._top.get(key, NONE)) for k in classes_of(v)
            }
            is_sum = classes == {int} or (classes == {bool} and role in ("|", "&"))
            if others or not (isinstance(role, Const) or (role and is_sum)):
                c.learn(self._facts.spoilt, name_of(key))
        self._spoil()
        inside, c.unordered = c.unordered, c.unordered[: c.unordered.index(self)]
        try:
            return self._end.arrive()
        finally:
            c.unordered = inside

    def _spoil(self) -> None:
        variables, spoilt = self._c.variables, self._facts.spoilt
        variables |= {key: self._spoilt for key in variables if name_of(key) in spoilt}
