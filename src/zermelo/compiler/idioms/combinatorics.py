"""product, combinations and permutations. Each item that they choose gets a loop of its own."""

import itertools
from collections.abc import Iterator
from typing import Any

from zermelo.compiler.idioms.tools import natural
from zermelo.compiler.operations.rewrites import rewrite


@rewrite(itertools.product)
def product(*rows: Any, repeat: int = 1) -> Any:
    return _product(tuple([tuple(row) for row in rows]) * natural(repeat))


def _product(rows: tuple[Any, ...]) -> Iterator[Any]:
    if not rows:
        yield ()
        return
    for item in rows[0]:
        for rest in _product(rows[1:]):
            yield (item, *rest)


@rewrite(itertools.combinations)
def combinations(items: Any, r: int) -> Any:
    return _combinations(tuple(items), natural(r), 0, 1)


@rewrite(itertools.combinations_with_replacement)
def combinations_with_replacement(items: Any, r: int) -> Any:
    return _combinations(tuple(items), natural(r), 0, 0)


def _combinations(row: tuple[Any, ...], count: int, start: int, gap: int) -> Iterator[Any]:
    if count == 0:
        yield ()
        return
    for place in range(start, len(row)):
        for rest in _combinations(row, count - 1, place + gap, gap):
            yield (row[place], *rest)


@rewrite(itertools.permutations)
def permutations(items: Any, r: int | None = None) -> Any:
    row = tuple(items)
    return _permutations(row, len(row) if r is None else natural(r), ())


def _permutations(row: tuple[Any, ...], count: int, used: tuple[int, ...]) -> Iterator[Any]:
    if count == 0:
        yield tuple([row[place] for place in used])
        return
    for place in range(len(row)):
        if place not in used:
            yield from _permutations(row, count - 1, (*used, place))
