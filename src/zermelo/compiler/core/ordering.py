"""Two rows of small integers are in the same order as the words that they make side by side."""

from collections.abc import Iterator, Sequence

from zermelo.compiler.core import bounds
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.ir import Scalar
from zermelo.compiler.core.origins import Merge
from zermelo.compiler.core.words import Cell, side_by_side

Pair = tuple[Scalar, Scalar]

_WORD_BITS = 63  # without the sign


def fewer_pairs(c: Context, pairs: Sequence[Pair]) -> list[Pair]:
    """The first of these that differs is in the same order as the first of those."""
    pairs = [(a, b) for a, b in pairs if a is not b]
    return _on_each_path(c, pairs) or list(_in_words(c, pairs))[::-1]


def _on_each_path(c: Context, pairs: Sequence[Pair]) -> list[Pair] | None:
    """Where both rows come from one join point, their bounds were closer before it."""
    origins = [scalar.origin for pair in pairs for scalar in pair]
    if len(pairs) < 2 or not all(isinstance(origin, Merge) for origin in origins):
        return None
    if len({origin.group for origin in origins}) > 1:
        return None
    (block, sources, _), found = origins[0], []
    for way, source in enumerate(sources):
        before = [(a.origin.options[way], b.origin.options[way]) for a, b in pairs]
        with c.b.inside(source):
            found.append(list(_in_words(c, before))[::-1])
    if len(set(map(len, found))) > 1:
        return None
    with c.b.inside(block):
        sides = (zip(*options) for options in zip(*found))
        return [(c.b.merge(a, sources), c.b.merge(b, sources)) for a, b in sides]


def _in_words(c: Context, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """The last first."""
    columns: list[tuple[Cell, Cell]] = []
    offset = 0

    def finished() -> Pair:
        if len(columns) == 1:
            return columns[0][0].scalar, columns[0][1].scalar
        a, b = (side_by_side(c, c.int_type, row[::-1]).scalar for row in zip(*columns))
        return a, b

    for a, b in reversed(pairs):
        low, high = bounds.of_either(a, b)
        bits = (high - low).bit_length()
        if columns and offset + bits > _WORD_BITS:
            yield finished()
            columns, offset = [], 0
        columns.append(
            (Cell(a, offset, high - low + 1, -low), Cell(b, offset, high - low + 1, -low))
        )
        offset += bits
    if columns:
        yield finished()
