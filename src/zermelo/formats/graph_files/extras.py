"""The columns and attributes of a graph that have none of our names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.legend import ENDS, Legend
from zermelo.formats.reading import heading
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array

EXAMPLES = 20  # distinct values whose place is noted
_EARLY = 200  # values, among which there are often that many
_DEPTH = 4  # of attributes inside attributes

Kept: TypeAlias = list[Any]  # a node or an arc, a line and a value; and so on, flat for speed


class Values(Protocol):
    def __getitem__(self, cell: int, /) -> Any: ...


class Extra(NamedTuple):
    """One column or attribute. The arrays have an item for each cell."""

    name: str
    values: Values
    cells: Array  # places in `values`
    nodes: Array  # the node that it is on, or its arc's source
    arcs: Array  # NONE if it is on a node
    lines: Array
    examples: Array  # items that hold different values, so that a sample need not miss a rare one
    header_line: int = 0  # of a column

    @property
    def title(self) -> str:
        return f'the {"column" if self.header_line else "attribute"} "{self.name:.100}"'

    def heads(self, draft: Draft) -> Array:
        """The node that each item is on, or that its arc leads to."""
        on_arcs, heads = self.arcs != NONE, self.nodes.copy()
        heads[on_arcs] = draft.arcs.targets[self.arcs[on_arcs]]
        return heads

    def only(self, items: Array) -> "Extra":
        cells, nodes, arcs, lines = (array[items] for array in self[2:6])
        return Extra(self.name, self.values, cells, nodes, arcs, lines, cells[:0], self.header_line)

    def tidied(self) -> "Extra":
        """Without the missing values, and with one cell for all that are equal."""
        first: dict[tuple[type, Any], int] = {}
        cells = self.cells.tolist()
        for item, value in enumerate(map(self.values.__getitem__, cells)):
            key = type(value), value if isinstance(value, str) else str(value)
            cells[item] = first.setdefault(key, cells[item])
        values = {cell: self.values[cell] for cell in first.values()}
        values = {cell: value for cell, value in values.items() if not clues.is_missing(value)}
        tidy = self._replace(values=values, cells=np.array(cells, np.int64))
        return tidy.only(np.isin(tidy.cells, list(values)))

    def each(self, function: Callable[[Any], Any]) -> Array:
        """The function of each item's value."""
        cells, places = np.unique(self.cells, return_inverse=True)
        return np.array([function(self.values[cell]) for cell in cells.tolist()])[places]


def is_wanted(name: str, legend: Legend) -> bool:
    """Whether a reader must keep it, either to be read or to be judged."""
    if any(f"{named}.".startswith(f"{name}.") for named in legend.names.values()):
        return True
    return name not in legend.ignored and not clues.is_layout(name)


class Extras:
    """Gathers the attributes of nodes and of arcs. Those that share a name are still two."""

    def __init__(self, legend: Legend) -> None:
        if ends := [end for end in ENDS if end in legend.names]:
            raise ZermeloError(
                f"{ends[0]} names a column of a CSV file, and this graph is not one."
            )
        self._legend = legend
        self._kept: dict[tuple[str, bool], Kept] = {}

    def list_for(self, key: object, of_arcs: bool) -> Kept | None:
        """Where a reader puts this attribute, if it is wanted."""
        if is_wanted(name := heading(str(key)), self._legend):
            return self._kept.setdefault((name, of_arcs), [])
        return None

    def all(self, draft: Draft) -> list[Extra]:
        for _ in range(_DEPTH):
            if not self._flatten():
                break
        return [_extra(*key, kept, draft) for key, kept in self._kept.items() if kept]

    def _flatten(self) -> bool:
        """One level. Gives whether there was any."""
        nested = [key for key, kept in self._kept.items() if _may_nest(kept[2::3])]
        for name, of_arcs in nested:
            kept = self._kept.pop((name, of_arcs))
            lists: dict[str, Kept | None] = {}
            for place, line, value in zip(*[iter(kept)] * 3):
                for key, inner in flattened(name, value, 1):
                    if key not in lists:
                        lists[key] = self.list_for(key, of_arcs)
                    if (found := lists[key]) is not None:
                        found += place, line, inner
        return bool(nested)


def flattened(name: str, value: Any, depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    """Some programs nest attributes. The payoff in data is called data.payoff."""
    if not (depth and _may_nest([value])):
        yield name, value
        return
    for part in value if isinstance(value, list) else [value]:
        for key, inner in part.items() if isinstance(part, Mapping) else ():
            yield from flattened(f"{name}.{key}", inner, depth - 1)


def _may_nest(values: list[Any]) -> bool:
    kinds = set(map(type, values))
    if list in kinds:
        kinds.update(type(value[0]) for value in values if type(value) is list and value)
    return any(issubclass(kind, Mapping) for kind in kinds)


def _extra(name: str, of_arcs: bool, kept: Kept, draft: Draft) -> Extra:
    values = kept[2::3]
    places, lines = (np.fromiter(kept[i::3], np.int64, len(values)) for i in (0, 1))
    examples: list[int] = []
    with suppress(TypeError):  # a list cannot be hashed
        enough = values[:_EARLY] if len(set(values[:_EARLY])) >= EXAMPLES else values
        examples += islice(dict(zip(enough, count())).values(), EXAMPLES)
    nodes = draft.arcs.sources[places] if of_arcs else places
    arcs = places if of_arcs else np.full_like(places, NONE)
    return Extra(name, values, np.arange(len(values)), nodes, arcs, lines, np.array(examples, int))
