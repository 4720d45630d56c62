"""Walking through the items of a value, and collecting them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from zermelo.compiler.core import static_types, tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch, by_cases, cases, counter, loop
from zermelo.compiler.core.values import (
    Const,
    Int,
    List,
    Site,
    Stream,
    Tuple,
    Union,
    Value,
    can_change,
    children,
    class_of,
    classes_of,
    constants_of,
    describe,
    is_data,
)
from zermelo.compiler.operations import lists, masks, sequences, unordered
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import as_built_in, inherits
from zermelo.compiler.operations.numbers import as_index
from zermelo.compiler.operations.operators import length, truth
from zermelo.compiler.operations.rewrites import Builtin, idiom_for
from zermelo.compiler.operations.special import defines, special

Body = Callable[[Value], object]

_MOST_UNROLLED_ROUNDS = 300
_MOST_UNROLLED_INSTRUCTIONS = 1600
_MOST_FREE_ROUNDS = 1 << 10  # a range that may be longer burns fuel
_STALE = "a container changes before its iterator is used", "Make the iterator where it is used"
_USED = "it takes from one iterator in two places", "Make a list of it first"


class _NotInLine(Exception):
    """The items do not come one after the other on a single path."""


def new_stream(c: Context, stream: Stream) -> Stream:
    c.variables[stream.run] = Const(True)  # for as long as nothing has been taken from it
    return stream


def watching(c: Context, stream: Stream) -> Stream:
    """Python's iterators raise if their set, dict or deque has changed since they were made."""
    sources = Tuple(stream.captured)
    if not _is_watched(sources):
        return stream

    def run(body: Body, *values: Value) -> None:
        *captured, before = values
        now = _stamp(c, Tuple(tuple(captured)))
        c.require(c.b.icmp_signed("==", as_index(c, before), as_index(c, now)), *_STALE)
        stream.run(body, *captured)

    return replace(stream, captured=(*stream.captured, _stamp(c, sources)), run=run)


def is_steady(value: Value) -> bool:
    """Whether it gives the same items whenever it is walked through, and changes nothing."""
    return value.pure if isinstance(value, Stream) else not can_change(value)


def iterate(c: Context, value: Value, body: Body) -> None:
    """Compile `body` for each item. It may end its path, as `break` does."""

    def iterator(given: Value) -> None:
        if not isinstance(given, Stream) or given.view:
            raise c.bail_out(f"__iter__ gives {describe(given)}", "Write it with yield")
        plain(given)

    def plain(value: Value) -> None:
        if method := _iter_method(value):
            cases(c, [c.call(method, [value])], iterator)
        elif isinstance(value, Stream):
            c.require(truth(c, c.variables.pop(value.run, Const(False))), *_USED)
            value.run(body, *value.captured)
        elif isinstance(value, List) and not is_ordered(c, value):
            unordered.loop_over(c, value, partial(iterate, c, members(c, value)), body)
        else:
            _iterate_sequence(c, indexable(c, value), body)

    cases(c, [value], plain)


def members(c: Context, value: Value) -> Value:
    """For a use to which the order of the items does not matter, and which may stop early."""

    def plain(value: Value) -> Value:
        if not isinstance(value, List) or is_ordered(c, value):
            return value
        if mask := masks.mask_of(c, value):
            return masks.members(c, mask)
        if issubclass(value.cls, dict):
            return value
        return sequences.contents(c, replace(value, in_any_order=True))

    return value if is_ordered(c, value) else cases(c, [value], plain)


def in_any_order(c: Context, value: Value) -> Value:
    """The same for a use that takes them all."""

    def plain(value: Value) -> Value:
        is_direct = isinstance(value, List) and not issubclass(value.cls, dict)
        return members(c, value if is_direct else gather(c, value))

    return value if is_ordered(c, value) else cases(c, [value], plain)


def is_ordered(c: Context, value: Value) -> bool:
    if isinstance(value, Union):
        return all(is_ordered(c, variant) for variant in value.variants)
    if isinstance(value, Stream):
        return value.ordered
    if not isinstance(value, List) or value.in_any_order:
        return True
    return not (_is_set(value) or c.facts.lists[value.site].is_shuffled)


def _is_set(value: Value) -> bool:
    return isinstance(value, List) and value.cls in masks.SETS


def indexable(c: Context, value: Value, site: Site = None) -> Value:
    """A sequence of the items that iterating a plain value gives."""
    if isinstance(value, Stream) or _iter_method(value) or _is_set(value):
        return collect(c, value, site)
    if sequences.is_sequence(row := as_built_in(c, value, "__iter__")):
        return row
    kinds = classes_of(value) if constants_of(value) else []
    if (
        kinds
        and all(defines(kind, "__len__") for kind in kinds)
        and (found := fold(c, _items, [value]))
    ):
        return found
    raise c.bail_out(f"it loops over {describe(value)}", "Make a tuple of the items in __init__")


def collect(c: Context, value: Value, site: Site = None) -> Value:
    """All the items, as a Tuple or a Vec, or a Union of those."""

    def plain(found: Value) -> Value:
        return lists.view(c, found) if isinstance(found, List) else found

    return cases(c, [gather(c, value, site)], plain)


def gather(c: Context, value: Value, site: Site = None) -> Value:
    """The same, except that items whose order is not known come in a new list that says so."""

    def plain(value: Value) -> Value:
        if isinstance(value, Tuple) and not inherits(value.cls, "__len__"):
            length(c, value)  # Python asks for it as a hint, and that may raise
        if is_ordered(c, value):
            if not isinstance(value, Stream) and not _iter_method(value):
                return sequences.contents(c, indexable(c, value))
            mark = c.mark()
            with suppress(_NotInLine):
                return _collect_in_line(c, value)
            c.rollback(mark)
        items = lists.in_memory(c, site or c.site("collect"), Tuple(()))
        iterate(c, value, lambda item: lists.append(c, items, item))
        return lists.view(c, items) if is_ordered(c, items) else items

    return cases(c, [value], plain)


def unpack(c: Context, value: Value, before: int, after: int | None = None) -> list[Value]:
    """Exactly `before` items; or that many, a list of the middle, and `after` more."""

    def plain(items: Value) -> Value:
        count, wanted = sequences.length(c, items), before + (after or 0)
        most = wanted if after is None else 1 << 62
        c.require(c.b.within(count, wanted, most), "it unpacks the wrong number of items")
        found = [sequences.item(c, items, c.integer(place)) for place in range(before)]
        if after is not None:
            middle = sequences.sliced(c, items, Const(before), Const(-after or None), Const(None))
            found.append(cases(c, [collect(c, middle)], lambda x: sequences.make(c, x, list)))
            for back in range(-after, 0):
                found.append(
                    sequences.item(c, items, sequences.checked_index(c, items, Const(back)))
                )
        return Tuple(tuple(found), home=c.b.block)

    def any_iterable(value: Value) -> Value:
        row = as_built_in(c, value, "__iter__")
        return cases(c, [row if sequences.kind_of(row) else collect(c, value)], plain)

    found = static_types.opened(cases(c, [value], any_iterable))
    assert isinstance(found, Tuple)
    return list(found.items)


def _is_watched(value: Value) -> bool:
    if isinstance(value, Tuple | Union):
        return any(map(_is_watched, children(value)))
    return isinstance(value, List) and issubclass(value.cls, set | dict | deque)


@by_cases
def _stamp(c: Context, value: Value) -> Value:
    if isinstance(value, List) and _is_watched(value):
        return length(c, value) if value.cls is set else Int(lists.stamp(c, value))
    stamps = [as_index(c, _stamp(c, part)) for part in children(value) if _is_watched(part)]
    return Int(reduce(c.b.add, stamps, c.integer(0)))


def _items(constant: Any) -> list[Any]:
    return [item for item in constant]  # noqa: C416  (list() would ask for its length as well)


def _iter_method(value: Value) -> Value | None:
    if isinstance(value, List) and (key := idiom_for(value.cls, "__iter__")):
        return Const(Builtin(key))
    return special(value, "__iter__")


def _collect_in_line(c: Context, value: Value) -> Tuple:
    items: list[Value] = []
    depth = len(c.unordered)
    with counter(c, "collected", Const(0)) as count:

        def keep(item: Value) -> None:
            if count.value != Const(len(items)) or len(c.unordered) > depth:
                raise _NotInLine
            items.append(item)
            c.on_rollback(items.pop)
            count.value = Const(len(items))

        iterate(c, value, keep)
        if count.value != Const(len(items)):
            raise _NotInLine
    return Tuple(tuple(items), home=c.b.block)


def _iterate_sequence(c: Context, value: Value, body: Body) -> None:
    rounds = sequences.length(c, value).known
    if rounds is not None and _unroll(c, value, rounds, body):
        return
    done = JoinPoint(c)
    with counter(c, "round", Int(c.integer(0))) as place:

        def leave() -> None:
            raise done.arrive()

        def once() -> None:
            index, count = as_index(c, place.value), sequences.length(c, value)
            branch(c, c.b.icmp_signed(">=", index, count), leave)
            index = index.narrowed(0, count.high - 1)
            place.value = Int(c.b.add(index, c.integer(1)))
            if class_of(value) is range and (rounds is None or rounds > _MOST_FREE_ROUNDS):
                c.burn_fuel()
            body(sequences.item(c, value, index))

        loop(c, once, place)
        done.open()


def _unroll(c: Context, value: Value, rounds: int, body: Body) -> bool:
    """Write the rounds out one by one, so that constants stay constant, if that is short enough."""
    site, forced = c.site("unroll", rounds), rounds < 2 or not is_data(value)
    if not forced and (rounds > _MOST_UNROLLED_ROUNDS or site in c.facts.not_unrolled):
        return False
    if isinstance(value, Const):
        tables.interleave(c, value.obj)
    mark = c.mark()
    for place in range(rounds):
        body(sequences.item(c, value, c.integer(place)))
        expected = c.size_since(mark) * min(rounds / (place + 1), 4)
        if not forced and expected > _MOST_UNROLLED_INSTRUCTIONS and place < rounds - 1:
            c.rollback(mark)
            c.facts.not_unrolled.add(site)
            return False
    return True
