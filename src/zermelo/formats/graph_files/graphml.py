"""GraphML, as networkx, yEd and Gephi write it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from zermelo.formats.graph_files.attributes import UNDIRECTED, AttributedGraph
from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.formats.reading import decoded, read_bytes
from zermelo.graphs.graph import Graph
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.runtime.work import Work

MAX_DEPTH = 100

_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.-]{1,40})["']""")
_CUSTOM_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[^\W\d][\w.-]*;")
_PARENTS = {"key": "graphml", "graph": "graphml", "node": "graph", "edge": "graph"}
_LABELS = ("NodeLabel", "EdgeLabel")  # yEd's
_STRUCTURE = ("id", "source", "target", "directed", "sourceport", "targetport", "move", "label")
_ENTITIES = "entities are not read. Write out the text that they stand for."


@dataclass(slots=True)
class _Item:
    """A node, an edge or the graph."""

    names: tuple[str, ...]
    line: int
    data: list[tuple[str, str]] = field(default_factory=list)  # by the key's id
    drawn_label: str = ""  # an editor's, outside the item's own data


def read(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    work.begin("reading")
    document = _Document(_text(path), str(path), work)
    game = AttributedGraph(str(path), legend)
    game.defaults(document.defaults("node"), document.defaults("edge"))
    for node in document.nodes:
        game.node(node.names[0], document.attributes(node), node.line)
        work.advance(1)
    for edge in document.edges:
        game.arc(edge.names[0], edge.names[1], document.attributes(edge), edge.line)
        work.advance()
    own = document.attributes(document.graph)
    given = {name.strip().lower() for name, value in own if value.strip()}
    own += [pair for pair in document.defaults("graph") if pair[0].strip().lower() not in given]
    return game.finish(own, document.graph.line)


def _text(path: Path) -> str:
    """An editor that saves in another Unicode form leaves the declaration as it was."""
    data = read_bytes(path)
    declared = _DECLARED.match(data)
    if not declared or (encoding := declared[1].decode()).lower().startswith("utf"):
        return decoded(data, path)
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        problem = f"it cannot be read as {quoted(encoding)}, which it declares. Save it as UTF-8."
        raise fault(str(path), 1, problem) from None


class _Document:
    def __init__(self, text: str, origin: str, work: Work) -> None:
        self.nodes: list[_Item] = []
        self.edges: list[_Item] = []
        self.graph = self._item = _Item((), 0)
        self._origin, self._work = origin, work
        self._key_names: dict[str, str] = {}
        self._defaults: list[tuple[str, str, str]] = []  # what it is for, name, value
        self._key = ("", "")  # of the open key: what it is for, and its name
        self._open: list[str] = []
        self._data_key = ""
        self._pieces: list[str] = []
        self._directed = True
        self._parse(text)

    def attributes(self, item: _Item) -> list[tuple[str, str]]:
        pairs = [(self._key_names.get(key, key), value) for key, value in item.data]
        if item.drawn_label and not any(v and name.lower() == "label" for name, v in pairs):
            pairs.append(("label", item.drawn_label))
        # Spaces round a value are layout, but the start's may be part of a node's id.
        return [(name, v if name.lower() == "start" else v.strip()) for name, v in pairs]

    def defaults(self, kind: str) -> list[tuple[str, str]]:
        return [(name, value) for domain, name, value in self._defaults if domain in (kind, "all")]

    def _parse(self, text: str) -> None:
        if not (body := text.lstrip()):
            raise fault(self._origin, 0, "it is empty, so there is no game.")
        self._blank_lines = text.count("\n", 0, len(text) - len(body))

        def refuse_entities(*_: object) -> None:
            raise self._fault(_ENTITIES)

        def check_doctype(*_: object) -> None:
            if _CUSTOM_ENTITY.search(body):  # with a DOCTYPE, expat would drop it silently
                refuse_entities()

        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._pieces.append
        parser.EntityDeclHandler, parser.StartDoctypeDeclHandler = refuse_entities, check_doctype
        data = memoryview(body.encode(errors="surrogatepass"))
        try:
            for start in range(0, len(data), step := 1 << 24):
                parser.Parse(data[start : start + step], False)
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            problem = f"{expat.ErrorString(error.code)}, at column {error.offset + 1}"
            line = error.lineno + self._blank_lines
            raise fault(self._origin, line, f"this is not XML: {problem}.") from None

    def _start(self, tag: str, xml: dict[str, str]) -> None:
        tag, parent = tag.rpartition(":")[2], self._open[-1] if self._open else ""
        foreign = "data" in self._open or "default" in self._open
        if len(self._open) == MAX_DEPTH:
            raise self._fault(f"the XML is nested deeper than the limit of {MAX_DEPTH}.")
        # What lies in <data> is another program's, and of that only yEd's labels matter.
        self._open.append(tag if not foreign or tag in _LABELS else "foreign")
        if parent in _LABELS:
            self._keep_drawn_label("".join(self._pieces))
        self._pieces.clear()
        if foreign:
            return
        if not parent and tag != "graphml":
            raise self._fault(f"this is not GraphML: it starts with {quoted(tag)}, not graphml.")
        if tag == "graph" and parent in ("node", "edge"):
            inside = quoted(self._item.names[0])
            raise self._fault(f"{inside} holds a nested graph. Ungroup its nodes.")
        if _PARENTS.get(tag, parent) != parent:
            raise self._fault(f"<{tag}> must lie directly in <{_PARENTS[tag]}>.")
        match tag:
            case "key":
                self._start_key(xml)
            case "graph":
                if self.graph.line:
                    raise self._fault("a second graph starts here. Keep one in each file.")
                self.graph.line = self._line()
                self.graph.data.append(("start", xml.get("start", "")))
                self._directed = xml.get("edgedefault", "directed").strip().lower() == "directed"
            case "node":
                self._item = _Item((self._required(xml, "node", "id"),), self._line())
                self.nodes.append(self._item)
            case "edge":
                self._start_edge(xml)
            case "data":
                self._data_key = self._required(xml, "data", "key")
            case "hyperedge":
                raise self._fault("a hyperedge is not a move. Write one edge for each move.")
            case "locator":
                raise self._fault("a locator points to another file. Put the graph in this one.")
        if tag in ("node", "edge"):
            self._keep_stray_attributes(tag, xml)

    def _start_key(self, xml: dict[str, str]) -> None:
        key = self._required(xml, "key", "id")
        name = xml.get("attr.name", key)
        name = "label" if name == "Edge Label" else name  # Gephi's
        if self._key_names.setdefault(key, name) != name:
            raise self._fault(f"two keys have the id {quoted(key)}. Rename one.")
        self._key = xml.get("for", "all").strip().lower(), name

    def _start_edge(self, xml: dict[str, str]) -> None:
        ends = self._required(xml, "edge", "source"), self._required(xml, "edge", "target")
        if xml.get("directed", str(self._directed)).strip().lower() not in ("true", "1"):
            edge = f"the edge between {quoted(ends[0])} and {quoted(ends[1])}"
            raise self._fault(f'{edge} {UNDIRECTED} Write edgedefault="directed" on the graph.')
        self._item = _Item(ends, self._line(), drawn_label=xml.get("move", xml.get("label", "")))
        self.edges.append(self._item)

    def _keep_stray_attributes(self, tag: str, xml: dict[str, str]) -> None:
        for name in xml:
            if (word := name.lower()) in ("player", "payoff", "probability", "reward"):
                raise self._fault(f'write the {word} inside the {tag}, as <data key="{word}">.')
            if name not in _STRUCTURE or (tag, name) == ("node", "label"):
                self._item.data.append((name, xml[name]))

    def _end(self, _: str) -> None:
        tag, text = self._open.pop(), "".join(self._pieces)
        parent = self._open[-1] if self._open else ""
        self._pieces.clear()
        if tag == "data" and parent in ("graphml", "graph", "node", "edge"):
            self._item.data.append((self._data_key, text))
        elif tag == "default" and parent == "key":
            self._defaults.append((*self._key, text.strip()))
        elif tag in _LABELS:
            self._keep_drawn_label(text)
        elif tag in ("node", "edge"):
            self._item = self.graph
            self._work.advance()

    def _keep_drawn_label(self, text: str) -> None:
        self._item.drawn_label = self._item.drawn_label or text.strip()

    def _required(self, xml: dict[str, str], tag: str, name: str) -> str:
        if name not in xml:
            raise self._fault(f"this <{tag}> has no {name}.")
        return xml[name]

    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._blank_lines

    def _fault(self, problem: str) -> ZermeloError:
        return fault(self._origin, self._line(), problem)
