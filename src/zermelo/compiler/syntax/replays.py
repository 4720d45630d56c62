"""A recursive generator runs to its end at once, and its items are handed out afterwards.

That is the same as long as all that both sides can see is, at each yield, as it was at the start.
"""

import operator

from zermelo.compiler.core.context import Context, Frame
from zermelo.compiler.core.flow import cases, is_unchanged
from zermelo.compiler.core.values import NONE, List, Site, Tuple, Value, is_data, parts
from zermelo.compiler.operations import comparison, iteration, lists, sequences
from zermelo.compiler.operations.iteration import Body
from zermelo.compiler.operations.operators import truth
from zermelo.compiler.syntax.functions import Callee

Key = str | tuple[Frame, str]  # a parameter, or a shared variable


def record(
    c: Context, callee: Callee, bound: dict[str, Value], root: Site, passed: dict[Key, Value]
) -> Value:
    items = lists.in_memory(c, (root, "yields"), Tuple(()))
    check = _Watch(c, passed).check

    def keep(item: Value) -> None:
        check()
        lists.append(c, items, Tuple((item, _snapshot(c, item))))

    callee.inline(c, bound, root, keep)
    check()
    return lists.view(c, items)


def replay(c: Context, items: Value, passed: dict[Key, Value], on_yield: Body) -> None:
    watch = _Watch(c, passed)

    def each(entry: Value) -> None:
        item, snapshot = iteration.unpack(c, entry, 2)
        _demand_same(c, item, snapshot)
        on_yield(item)
        _demand_same(c, item, snapshot)
        watch.check()

    iteration.iterate(c, items, each)


class _Watch:
    def __init__(self, c: Context, passed: dict[Key, Value]) -> None:
        self._c, self._passed = c, passed
        self._whole = Tuple(tuple(filter(is_data, passed.values())))
        self._snapshot = _snapshot(c, self._whole)

    def check(self) -> None:
        c = self._c
        for key, value in self._passed.items():
            if isinstance(key, tuple) and not is_unchanged(c.variables.get(key), value):
                reason = f"{key[1]} changes while a recursive generator that shares it is running"
                raise c.bail_out(reason, "Pass it as an argument")
        _demand_same(c, self._whole, self._snapshot)


def _snapshot(c: Context, value: Value) -> Value:
    """A copy of the lists in it that change."""

    def plain(value: Value) -> Value:
        if isinstance(value, Tuple):
            return sequences.make(c, [_snapshot(c, item) for item in value.items])
        if _changes(items := sequences.contents(c, value)):
            reason = "a recursive generator shares lists within a list"
            raise c.bail_out(reason, "Make the inner ones tuples")
        return items

    return cases(c, [value], plain) if _changes(value) else NONE


def _changes(value: Value) -> bool:
    return any(isinstance(part, List) for part in parts(value))


def _demand_same(c: Context, value: Value, snapshot: Value) -> None:
    same = comparison.compare(c, operator.eq, _snapshot(c, value), snapshot)
    reason = "a list changes while a recursive generator that shares it is running"
    c.require(truth(c, same), reason, "Give each call its own copy, and yield tuples")
