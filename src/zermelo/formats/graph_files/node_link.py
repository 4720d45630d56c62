"""Node-link JSON, as networkx and d3 write it. A file that holds a list is a nested list."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from zermelo.formats.graph_files import nested
from zermelo.formats.graph_files.attributes import UNDIRECTED, AttributedGraph
from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.formats.reading import read_text
from zermelo.graphs.graph import Graph
from zermelo.model.errors import fault, quoted
from zermelo.runtime.work import Work

MAX_DEPTH = 100

_UP_TO_MARK = re.compile(r'(?:[^"\[\]{}\n]++|"(?:[^"\\]++|\\.?)*+"?)*+([\[\]{}\n]?)')
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRUCTURAL = ("nodes", "edges", "graph", "source", "target", "node_default", "edge_default")
_SAME = {"links": "edges", "from": "source", "to": "target"}


@dataclass(frozen=True, slots=True)
class _Number:
    """A number as it is written, so that no digit is lost."""

    text: str


class _Object(NamedTuple):
    pairs: list[tuple[str, Any]]
    line: int


def read(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    work.begin("reading")
    text = read_text(path)
    if not re.match(r"\s*(\{|\[\s*\{)", text):
        legend.refuse_any("A nested list")
        return nested.from_text(text, str(path))
    return _Reader(str(path), work).graph(text, legend)


class _Reader:
    def __init__(self, origin: str, work: Work) -> None:
        self._origin, self._work = origin, work

    def graph(self, text: str, legend: Legend) -> Graph:
        top = self._parsed(text)
        if not isinstance(top, _Object) or self._field(top, "edges") is None:
            problem = 'node-link JSON is an object with "nodes", and "edges" or "links".'
            raise fault(self._origin, 1, f"there is no graph here: {problem}")
        if (directed := self._field(top, "directed")) is not None and directed is not True:
            problem = f'the graph {UNDIRECTED} Write "directed": true if it goes source to target.'
            raise fault(self._origin, top.line, problem)
        own, game = self._own_attributes(top), AttributedGraph(self._origin, legend)
        defaults = (self._field(own, key) for key in ("node_default", "edge_default"))
        game.defaults(*(self._attributes(d) if isinstance(d, _Object) else () for d in defaults))
        nodes, edges = self._objects(top, "nodes"), self._objects(top, "edges")
        ends = [(self._end(edge, "source"), self._end(edge, "target")) for edge in edges]
        ids = [self._id(node, index) for index, node in enumerate(nodes)]
        names = [self._name(its_id, node.line) for its_id, node in zip(ids, nodes)]
        for name, node in zip(names, nodes):
            game.node(name, self._attributes(node), node.line)
            self._work.advance(1)
        name_of = self._naming(ids, names, [end for pair in ends for end in pair])
        arcs = [(name_of(s, e.line), name_of(t, e.line), e) for (s, t), e in zip(ends, edges)]
        if not nodes:
            for name in dict.fromkeys(name for arc in arcs for name in arc[:2]):
                game.node(name, ())
        for source, target, edge in arcs:
            game.arc(source, target, self._attributes(edge), edge.line)
            self._work.advance()
        return game.finish([*self._attributes(own), *self._attributes(top)], own.line)

    def _parsed(self, text: str) -> Any:
        lines = iter(self._object_lines(text))

        def make(pairs: list[tuple[str, Any]]) -> _Object:
            self._work.advance()
            return _Object(pairs, next(lines, 0))

        try:
            return json.loads(
                text,
                object_pairs_hook=make,
                parse_float=_Number,
                parse_int=_Number,
                parse_constant=_Number,
            )
        except json.JSONDecodeError as error:
            problem = f"this is not JSON. {error.msg.removesuffix(' at')} at column {error.colno}."
            raise fault(self._origin, error.lineno, problem) from None

    def _object_lines(self, text: str) -> list[int]:
        """The line where each object opens, in the order that they close."""
        line, lines, opened = 1, list[int](), list[int]()
        for mark in filter(None, _UP_TO_MARK.findall(text)):
            if mark == "\n":
                line += 1
            elif mark in "[{":
                if len(opened) == MAX_DEPTH:
                    problem = f"the JSON is nested deeper than the limit of {MAX_DEPTH}."
                    raise fault(self._origin, line, problem)
                opened.append(line)
            elif opened:
                opening = opened.pop()
                if mark == "}":
                    lines.append(opening)
        return lines

    def _field(self, item: _Object, word: str) -> Any:
        values = [v for key, v in item.pairs if _word(key) == word]
        if len(values) > 1:
            spellings = " or ".join(map(quoted, [word, *(k for k in _SAME if _SAME[k] == word)]))
            raise fault(self._origin, item.line, f"{spellings} is given twice. Keep one.")
        return values[0] if values else None

    def _objects(self, top: _Object, word: str) -> list[_Object]:
        items = self._field(top, word)
        if not isinstance(items, list | None):
            raise fault(self._origin, top.line, f"the {word} must be a list of objects.")
        for index, item in enumerate(items or ()):
            if not isinstance(item, _Object):
                example = '{"id": "a"}' if word == "nodes" else '{"source": "a", "target": "b"}'
                problem = f"item {index + 1} of the {word} must be an object such as {example}."
                raise fault(self._origin, top.line, problem)
        return items or []

    def _own_attributes(self, top: _Object) -> _Object:
        match self._field(top, "graph"):
            case _Object() as own:
                return own
            case None:
                return _Object([], top.line)
            case list(pairs) if all(type(pair) is list and len(pair) == 2 for pair in pairs):
                return _Object([(str(key), value) for key, value in pairs], top.line)
        raise fault(self._origin, top.line, '"graph" must be an object such as {"start": "a"}.')

    def _attributes(self, item: _Object) -> Iterator[tuple[str, Any]]:
        for key, value in item.pairs:
            if value is None or _word(key) in _STRUCTURAL:
                continue
            if isinstance(value, _Number):
                yield key, value.text
            elif isinstance(value, _Object):
                yield key, dict(self._attributes(value))
            elif isinstance(value, list) and _holds_objects(value):
                yield key, [dict(self._attributes(v)) for v in value if isinstance(v, _Object)]
            else:
                yield key, self._name(value, item.line)

    def _id(self, node: _Object, index: int) -> Any:
        for word in ("id", "name"):
            if (found := self._field(node, word)) is not None:
                return found
        return _Number(str(index))

    def _end(self, edge: _Object, word: str) -> Any:
        end = self._field(edge, word)
        if isinstance(end, _Object):  # d3 replaces an id with the node itself
            end = self._field(end, "id")
        if end is None:
            raise fault(self._origin, edge.line, f'this edge has no "{word}".')
        return end

    def _naming(
        self, ids: list[Any], names: list[str], ends: list[Any]
    ) -> Callable[[Any, int], str]:
        """How to read an edge's ends: as ids or, in older files, as places in the list of nodes."""
        if any(isinstance(its_id, _Number) for its_id in ids):
            return self._name
        at = {_Number(str(index)): name for index, name in enumerate(names)}
        if not all(isinstance(end, _Number) and end in at for end in ends):
            return self._name
        if {end.text for end in ends} <= set(names) and any(at[end] != end.text for end in ends):
            problem = "the edges' numbers could be the nodes' ids, or places in the list of nodes"
            raise fault(self._origin, 0, f"{problem}. If they are ids, put them in quotes.")
        return lambda end, _: at[end]

    def _name(self, value: Any, line: int, inside: bool = False) -> str:
        """A list is named as Python shows a tuple. MAX_DEPTH has bounded its nesting."""
        if isinstance(value, _Number):
            return value.text
        if isinstance(value, _Object):
            raise fault(self._origin, line, "an object stands where text or a number belongs.")
        if isinstance(value, list):
            parts = [self._name(part, line, inside=True) for part in value]
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        if isinstance(value, str) and _SURROGATE.search(value):
            raise fault(self._origin, line, f"{value[:100]!a} holds half of a Unicode character.")
        return repr(value) if inside else str(value)


@lru_cache(1024)
def _word(key: str) -> str:
    return _SAME.get(word := key.strip().lower(), word)


def _holds_objects(items: list[Any]) -> bool:
    return any(
        isinstance(item, _Object) or (isinstance(item, list) and _holds_objects(item))
        for item in items
    )
