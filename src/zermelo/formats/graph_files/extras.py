"""The columns and attributes of a graph that have none of our names."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.legend import ENDS, Legend
from zermelo.formats.reading import heading
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE
from zermelo.model.errors import ZermeloError
from zermelo.runtime.jit import Array


class Extra(NamedTuple):
    """One column or attribute. The arrays have an item for each cell that is not empty."""

    name: str
    values: Sequence[Any]
    cells: Array  # places in `values`
    nodes: Array  # the node that it is on, or its arc's source
    arcs: Array  # NONE if it is on a node
    lines: Array
    header_line: int = 0  # of a column

    @property
    def title(self) -> str:
        return f'the {"column" if self.header_line else "attribute"} "{self.name:.100}"'

    def heads(self, draft: Draft) -> Array:
        """The node that each item is on, or that its arc leads to."""
        on_arcs, heads = self.arcs != NONE, self.nodes.copy()
        heads[on_arcs] = draft.arcs.targets[self.arcs[on_arcs]]
        return heads


def is_wanted(name: str, legend: Legend) -> bool:
    """Whether a reader must keep it, either to be read or to be judged."""
    if name in legend.names.values():
        return True
    return name not in legend.ignored and not clues.is_layout(name)


class Extras:
    """Gathers them, for a format whose own `words` have a meaning unless they are to be ignored."""

    def __init__(self, legend: Legend, words: Iterable[str]) -> None:
        if ends := [end for end in ENDS if end in legend.names]:
            raise ZermeloError(
                f"{ends[0]} names a column of a CSV file, and this graph is not one."
            )
        self._legend = legend
        self._words = {word for word in words if word == "label" or word not in legend.ignored}
        self.of_graph: list[tuple[str, Any, int]] = []  # the name, the value and the line
        self._names: dict[str, str | None] = {}
        self._found: dict[tuple[str, bool], tuple[dict[tuple[type, Any], int], array[int]]] = {}

    def __contains__(self, key: object) -> bool:
        """Whether a reader must keep this attribute."""
        return key in self._words or self._name(str(key)) is not None

    def add(self, key: str, value: Any, line: int, node: int = NONE, arc: int = NONE) -> None:
        """With no node, it is the graph's own."""
        if (name := self._name(key)) is None or clues.is_missing(value):
            return
        if node == NONE:
            self.of_graph.append((name, value, line))
            return
        if (place := (name, arc == NONE)) not in self._found:
            self._found[place] = {}, array("q")
        values, items = self._found[place]
        try:
            cell = values.setdefault((type(value), value), len(values))
        except TypeError:
            cell = values.setdefault((str, str(value)), len(values))
        items.extend((cell, node, arc, line))

    def all(self) -> list[Extra]:
        """An attribute of nodes and one of arcs are two, though they have one name."""
        return [
            Extra(name, [value for _, value in values], *np.asarray(items).reshape(-1, 4).T)
            for (name, _), (values, items) in self._found.items()
        ]

    def _name(self, key: str) -> str | None:
        if key not in self._names:
            self._names[key] = name if is_wanted(name := heading(key), self._legend) else None
        return self._names[key]
