"""enumerate, reversed, map, filter, next and some of itertools."""

import itertools
import operator
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from types import MappingProxyType
from typing import Any

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import by_cases
from zermelo.compiler.core.values import Const, List, Value, class_of
from zermelo.compiler.idioms.tools import (
    MISSING,
    give_up,
    is_built_in,
    is_iterator,
    natural,
    while_unchanged,
)
from zermelo.compiler.operations import operators
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.inheritance import BUILT_IN, as_built_in
from zermelo.compiler.operations.rewrites import primitive, rewrite
from zermelo.compiler.operations.special import defines, special


@rewrite(iter)
def iter_(items: Any) -> Iterator[Any]:
    yield from items


@rewrite(next)
def next_(items: Any, default: Any = MISSING) -> Any:
    assert is_iterator(items)
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration
    return default


@rewrite(enumerate)
def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    start = operator.index(start)
    for item in iterable:
        yield start, item
        start += 1


@primitive(reversed)
@by_cases
def reversed_(c: Context, items: Value) -> Value:
    if method := special(items, "__reversed__"):
        return c.call(method, [items])
    if not defines(class_of(items), "__reversed__"):  # then Python indexes it
        if not defines(class_of(items), "__getitem__"):
            raise operators.not_compiled(c, "reversed()", items)
    elif class_of(items := as_built_in(c, items, "__reversed__")) not in BUILT_IN:
        if (found := fold(c, _last_first, [items])) is None:
            raise operators.not_compiled(c, "reversed()", items)
        return c.call(Const(iter), [found])
    backwards = c.call(Const(_reversed), [items])
    is_watched = isinstance(items, List) and items.cls is not list
    return c.call(Const(while_unchanged), [items, backwards]) if is_watched else backwards


def _last_first(constant: Any) -> list[Any]:
    return list(reversed(constant))


def _reversed(items: Any) -> Any:
    if isinstance(items, dict | KeysView | ValuesView | ItemsView | MappingProxyType):
        items = tuple(items)
    return _backwards(items, len(items))


def _backwards(items: Any, count: int) -> Iterator[Any]:
    for place in range(count - 1, -1, -1):
        yield items[place]


@rewrite(map)
def map_(function: Any, *rows: Any) -> Iterator[Any]:
    for items in zip(*rows):
        yield function(*items)


@rewrite(filter)
def filter_(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


@rewrite(itertools.chain)
def chain(*rows: Any) -> Iterator[Any]:
    for row in rows:
        yield from row


@rewrite(itertools.chain.from_iterable)
def chain_from_iterable(rows: Any) -> Iterator[Any]:
    for row in rows:
        yield from row


@rewrite(itertools.pairwise)
def pairwise(items: Any) -> Iterator[Any]:
    last: tuple[Any, ...] = ()
    for item in items:
        if last:
            yield last[0], item
        last = (item,)


@rewrite(itertools.accumulate)
def accumulate(items: Any, func: Any = operator.add, *, initial: Any = None) -> Iterator[Any]:
    if started := initial is not None:
        yield (total := initial)
    for item in items:
        total = func(total, item) if started else item
        started = True
        yield total


@rewrite(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    if not (is_built_in(start) and is_built_in(step)):
        give_up("count() is given a subclass of a number", "Put int(...) round it")
    start += 0
    while True:
        yield start
        start += step


@rewrite(itertools.takewhile)
def takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@rewrite(itertools.islice)
def islice(items: Any, stop: int) -> Iterator[Any]:
    stop = natural(stop)
    if stop:
        for taken, item in enumerate(items, 1):
            yield item
            if taken == stop:
                return


@rewrite(itertools.starmap)
def starmap(function: Any, rows: Any) -> Iterator[Any]:
    for row in rows:
        yield function(*row)
